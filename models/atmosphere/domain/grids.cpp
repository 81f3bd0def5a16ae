#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/models/atmosphere/domain/elevation/map.hpp>
#include <meltemi/models/atmosphere/domain/grids.hpp>
#include <meltemi/models/atmosphere/domain/mesh.hpp>
#include <meltemi/models/atmosphere/domain/topography.hpp>
#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
using Heights = SurfaceField<Real, HorizontalGrid<Real>>;

template <class Real>
HorizontalGrid<Real> make_horizontal_grid(const Context& context, const Domain& s) {
  return visit_mesh(s, [&](const auto& mesh) {
    return HorizontalGrid<Real>(context, mesh, s.nh_poly, s.bubble ? Bubble::on : Bubble::off);
  });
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
void smooth(const Heights<Real>& ground, const Domain& domain, long passes, double square_metres) {
  const double parts = std::ceil(square_metres * greatest_laplacian(domain) / 1.9);
  for (long part = 0; part < passes * std::lround(parts); ++part) {
    assign(ground, ground + square_metres / parts * laplacian(ground));
    dss(ground);
  }
}

template <class Real>
void damp(const Heights<Real>& ground, const Domain& domain, double factor) {
  constexpr double share = Terrain::damping_per_pass;
  smooth(ground, domain, std::lround(std::log(factor) / share), share * std::pow(domain.node_spacing(), 2));
}

/// Diffusion alone would also flatten whole ranges. Giving back the smooth part of what it took, twice, makes
/// a filter of sixth order.
template <class Real>
void remove_shortest_waves(const Heights<Real>& ground, const Domain& domain) {
  const auto lost = evaluate(ground.space(), ground);
  const auto smooth_part = make_field(ground.space());
  assign(ground, 0);
  for (int round = 0; round < 3; ++round) {
    assign(smooth_part, lost);
    damp(smooth_part, domain, 5);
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
Heights<Real> make_ground(const HorizontalGrid<Real>& grid, const Domain& domain,
                          const Constants& constants) {
  const Terrain& terrain = domain.terrain;
  if (terrain.shape != Topography::earth) {
    const auto ground =
        sample(grid, [&](double x, double y) { return analytic_ground(terrain.shape, constants, x, y); });
    if (terrain.smoothing) smooth(ground, domain, 100, Terrain::smoothing_per_pass);
    return ground;
  }
  if (const auto ground = stored_ground(grid, terrain.checkpoint); !ground.empty()) return ground;
  const ElevationMap map(terrain.file, terrain.variable);
  const double spacing = domain.node_spacing();
  const auto ground = sample(grid, [&](double lon, double lat) {
    return map.mean_around(lon, lat, spacing / 2 / grid.mesh().radius());
  });
  if (terrain.damping_factor) {
    damp(ground, domain, *terrain.damping_factor);
  } else {
    remove_shortest_waves(ground, domain);
  }
  assign(ground, max(ground, 0));
  return ground;
}

}  // namespace

template <class Grid>
Grid make_grid(const Context& context, const Domain& domain, const Constants& constants) {
  const Levels levels = domain.levels();
  if constexpr (Grid::GridShape::has_nodes) {
    const auto horizontal = make_horizontal_grid<typename Grid::Real>(context, domain);
    const Depth depth = domain.deep_atmosphere ? Depth::deep : Depth::shallow;
    if constexpr (over_terrain<Grid>) {
      return Grid(make_ground(horizontal, domain, constants), levels, warp_of(domain.terrain), depth);
    } else {
      return Grid(horizontal, levels, depth);
    }
  } else {
    return Grid(context, levels, domain.members);
  }
}

#define MELTEMI_INSTANTIATE(Grid) \
  template Grid make_grid<Grid>(const Context&, const Domain&, const Constants&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
