#include <meltemi/core/core.hpp>
#include <meltemi/models/atmosphere/config/elevation/map.hpp>
#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/atmosphere/domain.hpp>
#include <meltemi/models/atmosphere/state.hpp>
#include <meltemi/models/atmosphere/topography.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
using Heights = SurfaceField<Real, HorizontalGrid<Real>>;

template <class Real>
HorizontalGrid<Real> make_horizontal_grid(const Context& context, const Settings& s) {
  const Interval x{s.x_max, s.x_elem};
  if (s.geometry == Geometry::plane) return {context, Line(x), s.nh_poly};
  if (s.geometry == Geometry::box) return {context, Rectangle(x, {s.y_max, s.y_elem}), s.nh_poly};
  return {context, CubedSphere(s.parameters.planet_radius, s.h_elem), s.nh_poly,
          s.bubble ? Bubble::on : Bubble::off};
}

template <class Real, class Function>
Heights<Real> sample(const HorizontalGrid<Real>& grid, const Function& height_at) {
  std::vector<Real> heights;
  for (const auto& place : evaluate(grid.surface(), east_north(site_longitude<HorizontalGrid<Real>>(),
                                                               site_latitude<HorizontalGrid<Real>>()))
                               .values()) {
    heights.push_back(static_cast<Real>(height_at(place[0], place[1])));
  }
  const auto ground = make_field(grid.surface(), "ground");
  ground.set_values(heights);
  dss(ground);
  return ground;
}

/// Diffuses by passes of this size, each split as far as the grid needs to keep it stable.
template <class Real>
void smooth(const Heights<Real>& ground, const Settings& settings, long passes, double square_metres) {
  const double parts =
      std::ceil(square_metres * std::pow(horizontal_wavenumbers(settings).of_laplacian, 2) / 1.9);
  for (long part = 0; part < passes * std::lround(parts); ++part) {
    assign(ground, ground + square_metres / parts * laplacian(ground));
    dss(ground);
  }
}

template <class Real>
void damp(const Heights<Real>& ground, const Settings& settings, double factor) {
  constexpr double share = Terrain::stable_smoothing;
  smooth(ground, settings, std::lround(std::log(factor) / share),
         share * std::pow(node_spacing(settings), 2));
}

/// Diffusion alone would also flatten whole ranges. Giving back the smooth part of what it took, twice, makes
/// a filter of sixth order.
template <class Real>
void remove_shortest_waves(const Heights<Real>& ground, const Settings& settings) {
  const auto lost = evaluate(ground.space(), ground);
  const auto smooth_part = make_field(ground.space());
  assign(ground, 0);
  for (int round = 0; round < 3; ++round) {
    assign(smooth_part, lost);
    damp(smooth_part, settings, 5);
    assign(ground, ground + smooth_part);
    assign(lost, lost - smooth_part);
  }
}

/// Empty unless there is a checkpoint of this grid.
template <class Real>
Heights<Real> stored_ground(const HorizontalGrid<Real>& grid, const std::string& checkpoint) {
  if (checkpoint.empty()) return {};
  const std::size_t nodes = grid.surface().extents().nodes;
  const driver::impl::Portion own{nodes * grid.mesh().elements(), nodes * grid.share().first,
                                  nodes * grid.share().count};
  const auto heights = driver::impl::stored_ground(checkpoint, grid.context().communicator(), own);
  if (!heights) return {};
  const auto ground = make_field(grid.surface(), "ground");
  ground.set_values(std::vector<Real>(heights->begin(), heights->end()));
  return ground;
}

template <class Real>
Heights<Real> make_ground(const HorizontalGrid<Real>& grid, const Settings& settings) {
  const Terrain& terrain = settings.terrain;
  if (terrain.shape != Topography::earth) {
    const auto ground = sample(
        grid, [&](double x, double y) { return analytic_ground(terrain.shape, settings.parameters, x, y); });
    if (terrain.smoothing) smooth(ground, settings, 100, Terrain::smoothing_per_pass);
    return ground;
  }
  if (const auto ground = stored_ground(grid, terrain.checkpoint); !ground.empty()) return ground;
  const ElevationMap map(terrain.file, terrain.variable);
  const double spacing = node_spacing(settings);
  const auto ground = sample(grid, [&](double lon, double lat) {
    return map.mean_around(lon, lat, spacing / 2 / grid.mesh().radius());
  });
  if (terrain.damping_factor) {
    damp(ground, settings, *terrain.damping_factor);
  } else {
    remove_shortest_waves(ground, settings);
  }
  assign(ground, max(ground, 0));
  return ground;
}

Levels levels_from_zero(const Settings& s) {
  if (s.stretching == Stretching::uniform) return Levels::uniform(s.z_elem, s.z_max);
  if (s.stretching == Stretching::tanh) return Levels::tanh(s.z_elem, s.z_max, s.dz_bottom);
  return Levels::generalized_exponential(s.z_elem, s.z_max, s.dz_bottom, s.dz_top);
}

}  // namespace

Levels make_levels(const Settings& settings) {
  std::vector<double> faces = levels_from_zero(settings).faces();
  for (double& face : faces) face += settings.flat_ground;
  return Levels(faces);
}

template <class Grid>
Grid make_grid(const Context& context, const Settings& settings) {
  const Levels levels = make_levels(settings);
  if constexpr (Grid::GridShape::has_nodes) {
    const auto horizontal = make_horizontal_grid<typename Grid::Real>(context, settings);
    const Depth depth = settings.deep_atmosphere ? Depth::deep : Depth::shallow;
    if constexpr (over_terrain<Grid>) {
      const Terrain& terrain = settings.terrain;
      const Warp warp = terrain.sleve ? Warp::sleve(terrain.sleve_eta, terrain.sleve_s) : Warp::linear();
      return Grid(make_ground(horizontal, settings), levels, warp, depth);
    } else {
      return Grid(horizontal, levels, depth);
    }
  } else {
    return Grid(context, levels, settings.members);
  }
}

#define MELTEMI_INSTANTIATE(Grid) template Grid make_grid<Grid>(const Context&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
