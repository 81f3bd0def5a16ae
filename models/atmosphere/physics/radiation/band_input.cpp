#include <numbers>

#include <meltemi/models/atmosphere/physics/radiation/band_input.hpp>
#include <meltemi/models/atmosphere/thermodynamics/on_faces.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/models/radiation/ozone.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using radiation::Boundaries, radiation::Interface, radiation::Layer;

struct Gas {
  const char *name, *in_tables;
  double fraction;
};

// Of about 2014.
constexpr Gas well_mixed[] = {{"CO2", "co2", 397.547e-6},
                              {"CH4", "ch4", 1831.5e-9},
                              {"N2O", "n2o", 326.99e-9},
                              {"CO", "co", 120e-9},
                              {"O2", "o2", 0.209},
                              {"N2", "n2", 0.781},
                              {"NO2", "no2", 0},
                              {"CCL4", "ccl4", 83.07e-12},
                              {"CFC11", "cfc11", 233.08e-12},
                              {"CFC12", "cfc12", 520.58e-12},
                              {"CFC22", "cfc22", 229.54e-12},
                              {"CF4", "cf4", 81.092e-12},
                              {"HFC143A", "hfc143a", 15.253e-12},
                              {"HFC125", "hfc125", 15.355e-12},
                              {"HFC23", "hfc23", 26.89e-12},
                              {"HFC32", "hfc32", 8.337e-12},
                              {"HFC134A", "hfc134a", 80.516e-12}};

std::string parameter_of(const Gas& gas) { return std::string(gas.name) + "_fixed_value"; }

struct Least {
  template <class Real>
  MELTEMI_INLINE Real operator()(Real so_far, Real here) const {
    return min(so_far, here);
  }
};

template <class Grid>
struct AirOfLayers {
  using Real = typename Grid::Real;
  CenterField<Layer<Real>, Grid> layers;
  FaceField<Interface<Real>, Grid> faces;
  CenterField<Real, Grid> vapor;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Cloud<Real>, Grid> cloud;
  ParameterValue<Grid> droplets, ice_radius;
  Real relative_humidity;  ///< Negative for the model's own.
  bool has_idealized_clouds;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Water<Real>& water = thermo.water;
    const auto& T = thermo.temperature;
    const auto p = column[thermo.air.pressure(y.rho, thermo.virtual_temperature)];
    const auto on_faces = air_on_faces(column, T, p);
    const auto interface = []<class Number>(const Number& pressure, const Number& temperature) {
      return Interface<Number>{pressure, temperature};
    };
    column.store(faces, packwise(interface, on_faces.pressure, on_faces.temperature));

    if (relative_humidity < 0) {
      column.store(vapor,
                   water.vapor_per_dry * (humidity(y) - or_zero(thermo.condensate)) / (1 - humidity(y)));
    } else {
      const auto saturation = [&water]<class Number>(const Number& temperature, const Number& rho) {
        return water.saturation(temperature, rho,
                                min(max(Real(5) * (temperature - Real(272.95)), Real(0)), Real(1)));
      };
      const auto q = column[scan_up(Least{}, 0.5, relative_humidity * packwise(saturation, T, y.rho))];
      column.store(vapor, face_above(water.vapor_per_dry * q / (1 - q)));
    }

    const auto layer = [this]<class Number>(const Number& pressure, const Number& temperature,
                                            const Number& rho, const Number& z, const Number& dz,
                                            const Cloud<Number>& mean, const Number& count,
                                            const Number& of_ice) {
      const Number zero(0);
      if (has_idealized_clouds) {
        const auto is_low = z > Real(1000) && z < Real(1500);
        const auto is_high = z > Real(4000) && z < Real(5000);
        return Layer<Number>{pressure,
                             temperature,
                             where(is_low || is_high, Number(1), zero),
                             where(is_low, Real(2e-6) * dz, zero),
                             Number(Real(12e-6)),
                             where(is_high, Real(1e-6) * dz, zero),
                             Number(Real(25e-6))};
      }
      const Number within = rho / max(mean.fraction, Real(1e-6));
      constexpr Real of_droplet =
          4 * std::numbers::pi / 3 * 1000 * 0.8;  // its mass, over the cube of the effective radius
      return Layer<Number>{pressure,
                           temperature,
                           mean.fraction,
                           within * mean.liquid * dz,
                           cbrt(within * mean.liquid / (of_droplet * count)),
                           within * mean.ice * dz,
                           of_ice};
    };
    column.store(layers,
                 packwise(layer, p, T, y.rho, height(), thickness(), or_zero(cloud), droplets, ice_radius));
  }
};

template <class Real>
struct EndsOfColumn {
  MELTEMI_INLINE Boundaries<Real> operator()(Real T, const Sun<Real>& sun, Real seed) const {
    return {T, 1, sun.direct_albedo, sun.diffuse_albedo, sun.irradiance, sun.cos_zenith, seed};
  }
};

}  // namespace

void add_band_input(Process& process) {
  using namespace driver::impl::key_rows;
  process.keys.insert(
      process.keys.end(),
      {
          // clang-format off
        built("idealized_h2o", "false", "C", flag, "Radiation sees a relative humidity that rises to 60% in 30 days"),
        built("idealized_clouds", "false", "C", flag, "Radiation sees two thin clouds, at 1 and at 4 km"),
          // clang-format on
      });
  for (const Gas& gas : well_mixed)
    process.parameters.push_back({parameter_of(gas), gas.fraction, fraction, "1",
                                  std::string("Mole fraction of ") + gas.name + " in dry air"});
  process.parameters.insert(
      process.parameters.end(),
      {{"prescribed_cloud_droplet_number_concentration", 1e8, non_negative, "m-3",
        "Droplets in a cloud, which sets their radius"},
       {"ice_cloud_effective_radius", 25e-6, positive, "m", "Effective radius of cloud ice"}});
  process.fields.insert(
      process.fields.end(),
      {derived("layers", On::centers, 7), derived("interfaces", On::faces, 2), derived("vapour", On::centers),
       derived("ozone", On::centers), derived("boundaries", On::surface, 7), derived("seeds", On::surface)});
}

template <class Grid>
BandInput<Grid>::BandInput(Setup<Grid>& setup)
    : vapor_(setup.field(setup.grid.centers(), "vapour")),
      seeds_(setup.field(setup.grid.surface(), "seeds")),
      droplets_(setup.parameter("prescribed_cloud_droplet_number_concentration")),
      ice_radius_(setup.parameter("ice_cloud_effective_radius")),
      has_idealized_vapor_(setup.config.flag("idealized_h2o")),
      has_idealized_clouds_(setup.config.flag("idealized_clouds")) {
  const Grid& grid = setup.grid;
  columns_.layers = setup.template field<Layer<Real>>(grid.centers(), "layers");
  columns_.faces = setup.template field<Interface<Real>>(grid.faces(), "interfaces");
  columns_.boundaries = setup.template field<Boundaries<Real>>(grid.surface(), "boundaries");
  columns_.set_gas("h2o", vapor_);
  const auto ozone = setup.field(grid.centers(), "ozone");
  assign(ozone, radiation::standard_ozone<Real>(1e5 * exp(-height() / 7000)));
  columns_.set_gas("o3", ozone);
  for (const Gas& gas : well_mixed) {
    if constexpr (Grid::GridShape::has_nodes) {
      columns_.set_gas(gas.in_tables, setup.settings.parameters[parameter_of(gas)]);
    } else {
      columns_.set_gas(gas.in_tables, setup.parameter(parameter_of(gas)));
    }
  }
  // The members of an ensemble all keep the seed 0, so that each has the bits of its lone run.
  if constexpr (Grid::GridShape::has_nodes) {
    const auto horizontal = grid.surface().grid();
    const int degree = horizontal.degree(), nodes = grid.surface().extents().nodes;
    std::vector<Real> seeds;
    for (int k = 0; k < nodes * grid.share().count; ++k) {
      // The copies of a node draw the same clouds.
      const auto node = horizontal.mesh().node_id(grid.share().first + k / nodes, k % nodes % (degree + 1),
                                                  k % nodes / (degree + 1), degree);
      seeds.push_back(Real(static_cast<std::uint64_t>(node) * 0x9E3779B97F4A7C15U >> 40));
    }
    seeds_.set_values(seeds);
  }
}

template <class Grid>
void BandInput<Grid>::set_air(const Air<Grid>& air) const {
  const double relative_humidity =
      has_idealized_vapor_ ? 0.6 * std::clamp(air.time / (30 * 86400), 0.0, 1.0) : -1;
  for_each_column(
      "air for radiation", air.y.rho.space().grid(),
      AirOfLayers<Grid>{columns_.layers, columns_.faces, vapor_, air.y, air.thermo, air.slots.cloud,
                        droplets_, ice_radius_, Real(relative_humidity), has_idealized_clouds_});
}

template <class Grid>
void BandInput<Grid>::set_ends(const Air<Grid>& air, const SurfaceField<Sun<Real>, Grid>& sun) const {
  assign(columns_.boundaries, pointwise(EndsOfColumn<Real>{}, air.slots.ground.temperature, sun, seeds_));
}

#define MELTEMI_INSTANTIATE(Grid) template class BandInput<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
