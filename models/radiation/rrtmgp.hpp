#pragma once

#include <functional>
#include <map>

#include <meltemi/core/kernels/column_teams.hpp>
#include <meltemi/models/radiation/tables.hpp>

/// Band radiation on the columns of any grid. All units are SI.
namespace meltemi::radiation {

/// The air and the cloud of one cell.
template <class Real>
struct Layer {
  Real pressure, temperature;
  Real cloud_fraction = 0;
  Real liquid_path = 0, liquid_radius = 0;  ///< Paths are within the cloud, and radii are effective ones.
  Real ice_path = 0, ice_radius = 0;
};

/// The air on one face.
template <class Real>
struct Interface {
  Real pressure, temperature;
};

/// The ground and the sun.
template <class Real>
struct Boundaries {
  Real ground_temperature, emissivity = 1, direct_albedo = 0, diffuse_albedo = 0;
  Real irradiance = 0;  ///< Normal to the beam.
  Real cos_zenith = 0;
  Real seed = 0;  ///< A whole number below 2²⁴. Columns that differ in it draw their clouds independently.
};

/// What lies above the highest face.
enum class Above : std::uint8_t {
  nothing,
  isothermal_layer,  ///< With the gases of the top cell, but for a standard ozone.
  standard_air       ///< For a low lid. It cools and dries upwards as the troposphere does.
};

/// Of one call.
struct Options {
  bool with_clouds = true;
  std::uint32_t seed = 0;  ///< Calls that differ in it draw their clouds independently.
  Above above = Above::nothing;
  double gravity = 9.80665;
  double dry_molar_mass = 0.028964;
  double water_molar_mass = 0.018016;
};

namespace impl {

using meltemi::impl::ColumnArray;

/// A mole fraction: the field, or without one `factor`.
template <class Real>
struct Amount {
  ColumnArray<Real> field{};
  Real factor = 0;
};

template <class Real>
struct Arrays {
  ColumnArray<Real> layers, faces, boundaries;
  ColumnArray<Real> longwave_up, longwave_down, shortwave_up, shortwave_down, shortwave_direct, absorbed;
};

}  // namespace impl

/// The input. Fill its three fields, and set the gases.
template <class Grid>
class Columns {
 public:
  using Real = typename Grid::Real;  ///< float or double.

  CenterField<Layer<Real>, Grid> layers;            ///< From the ground up.
  FaceField<Interface<Real>, Grid> faces;           ///< Likewise.
  SurfaceField<Boundaries<Real>, Grid> boundaries;  ///< One for each column.

  /// Gives a gas, such as "h2o" or "co2", its moles per mole of dry air. A gas that is not set is absent.
  void set_gas(const std::string& name, double fraction) {
    gases_[name] = [fraction] { return impl::Amount<Real>{{}, Real(fraction)}; };
  }
  /// The same from a field on centres or on the surface, which each call then reads.
  template <class Space>
  void set_gas(const std::string& name, const Field<Real, Space>& fraction) {
    static_assert(Space::position != Position::face, "A gas lies on centres or on the surface.");
    const Extents all = layers.space().extents(), own = fraction.space().extents();
    const bool is_shared =
        !Space::has_nodes && fraction.array().strided().element_bytes == 0 && own.elements == 1;
    if ((Space::has_levels && own.levels != all.levels) ||
        (!is_shared && (own.nodes != all.nodes || own.elements != all.elements)))
      throw InputError("The gas '" + name +
                       "' must lie on the grid of the layers, or on one of its columns.");
    gases_[name] = [fraction] { return impl::Amount<Real>{impl::ColumnArray<Real>(fraction), 1}; };
  }

  /// The library's.
  [[nodiscard]] const auto& gases() const { return gases_; }

 private:
  std::map<std::string, std::function<impl::Amount<Real>()>> gases_;
};

/// Allocates that input.
template <class Grid>
Columns<Grid> make_columns(const Grid& grid) {
  using Real = typename Grid::Real;
  Columns<Grid> columns;
  columns.layers = make_field<Layer<Real>>(grid.centers(), "layers");
  columns.faces = make_field<Interface<Real>>(grid.faces(), "interfaces");
  columns.boundaries = make_field<Boundaries<Real>>(grid.surface(), "boundaries");
  return columns;
}

/// The results, in W/m². Leave empty those that you do not want.
template <class Grid>
struct Fluxes {
  using Real = typename Grid::Real;
  FaceField<Real, Grid> longwave_up{}, longwave_down{}, shortwave_up{};
  FaceField<Real, Grid> shortwave_down{};  ///< With the direct beam.
  FaceField<Real, Grid> shortwave_direct{};
  CenterField<Real, Grid>
      absorbed{};  ///< Less what is emitted. In thin air it is more exact than the fluxes' differences.
};

/// RRTMGP's gas and cloud optics, with two streams and maximum-random overlap. It is a handle to the tables.
template <class Real>
class Rrtmgp {
 public:
  /// Reads the tables from the folder that find_tables() gives.
  explicit Rrtmgp(Tables tables = Tables::reduced, const std::filesystem::path& folder = {});

  /// Throws InputError for a gas that the tables lack.
  template <class Grid>
  void solve(const Fluxes<Grid>& fluxes, const Columns<Grid>& columns, const Options& options = {}) const {
    const Grid& grid = columns.layers.space().grid();
    const auto array = [&]<class Value, class Space>(const Field<Value, Space>& field, const Space& space) {
      if (!field.empty() && field.space().extents() != space.extents())
        throw InputError("'" + field.name() + "' does not lie on the grid of the layers.");
      return impl::ColumnArray<Real>(field);
    };
    if (columns.faces.empty() || columns.boundaries.empty())
      throw InputError("Make the columns with make_columns().");
    const auto faces = grid.faces();
    launch(grid.context(), grid.centers().extents(),
           {array(columns.layers, grid.centers()), array(columns.faces, faces),
            array(columns.boundaries, grid.surface()), array(fluxes.longwave_up, faces),
            array(fluxes.longwave_down, faces), array(fluxes.shortwave_up, faces),
            array(fluxes.shortwave_down, faces), array(fluxes.shortwave_direct, faces),
            array(fluxes.absorbed, grid.centers())},
           columns.gases(), options);
  }

 private:
  void launch(const Context& context, const Extents& extents, const impl::Arrays<Real>& arrays,
              const std::map<std::string, std::function<impl::Amount<Real>()>>& gases,
              const Options& options) const;

  struct OnDevice;
  std::shared_ptr<const OnDevice> tables_;
};

}  // namespace meltemi::radiation
