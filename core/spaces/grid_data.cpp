#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <string_view>

#include <meltemi/core/comm/halo_exchange.hpp>
#include <meltemi/core/spaces/grid_data.hpp>
#include <meltemi/core/values/accumulators.hpp>
#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/layouts/storage/strided.hpp>

namespace meltemi::impl {
namespace {

constexpr double flat = std::numeric_limits<double>::infinity();

template <class Real, class T>
std::span<const T> keep_on_device(GridData<Real>& grid, const std::string& name,
                                  const std::vector<T>& table) {
  const auto copy = upload<T>(name, table);
  grid.memory.push_back(copy);
  return {copy.get(), table.size()};
}

template <class Real>
const Real* keep_in_precision(GridData<Real>& grid, const std::string& name,
                              const std::vector<double>& table) {
  return keep_on_device(grid, name, std::vector<Real>(table.begin(), table.end())).data();
}

std::size_t hash_of_numbers(const std::vector<double>& numbers) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
}

Extremes<double> extremes_of(const std::vector<double>& numbers, const Communicator& ranks) {
  Extremes<double> extremes;
  for (const double number : numbers) extremes.add(number);
  return joined_over(ranks, extremes);
}

/// A step in the ground would leak mass through the DSS. Differences of rounding are removed.
template <class Real>
std::vector<double> continuous_ground(const GridData<Real>& surface, const std::vector<Real>& ground) {
  std::vector<double> heights(ground.begin(), ground.end());
  const auto [lowest, highest, any_nan] = extremes_of(heights, surface.ranks);
  if (any_nan != 0 || !std::isfinite(highest - lowest))
    throw InputError("The height of the ground must be finite everywhere.");
  const double rounding = 1000 * std::numeric_limits<Real>::epsilon() * std::max(-lowest, highest);
  add_halo(heights, 1, *surface.halo, surface.ranks);
  Extremes<double> steps;
  for_each_point(*surface.mesh, *surface.halo, surface.tables.nq, [&](std::span<const std::size_t> copies) {
    for (const std::size_t copy : copies) {
      steps.add(std::abs(heights[copy] - heights[copies[0]]));
      heights[copy] = heights[copies[0]];
    }
  });
  // All ranks throw, or those without the step would wait for the others for ever.
  if (const double step = joined_over(surface.ranks, steps).greatest; step > rounding) {
    throw InputError("Call dss() on the height of the ground first: it steps by " + std::to_string(step) +
                     " m between two elements.");
  }
  heights.resize(ground.size());
  return heights;
}

/// `shape` tells the grid from others of its kind.
template <class Real>
void divide(GridData<Real>& grid, int elements, std::size_t shape, const Communicator& ranks) {
  grid.ranks = ranks;
  grid.total_elements = elements;
  grid.share = share_of(elements, ranks.size(), ranks.rank());
  grid.tables.elements = grid.identity.elements = grid.share.count;
  grid.identity.horizontal = shape + (static_cast<std::size_t>(ranks.size()) << 32U);
  // An array of one element would stand for the same values in every element.
  grid.stored_elements = std::max(grid.share.count, std::min(elements, 2));
}

template <class Real>
void add_levels(GridData<Real>& grid, const Levels& levels, double radius,
                const Warp& warp = Warp::linear()) {
  grid.levels = levels;
  grid.tables.height =
      keep_in_precision(grid, "height table", height_table(levels, radius, warp)) + height_margin;
  grid.tables.height_pitch = height_pitch(levels);
  grid.tables.cells = grid.identity.cells = levels.cells();
  grid.tables.center_stride = padded_levels(levels.cells());
  grid.tables.face_stride = padded_levels(levels.cells() + 1);

  const std::vector<double>& faces = levels.faces();
  grid.identity.vertical = hash_of_numbers(faces);
  grid.identity.deep = std::isfinite(radius);
  std::ostringstream text;
  text << grid.identity.description << ", " << levels.cells() << (grid.identity.deep ? " deep" : "")
       << " cells to " << faces.back() << " m, the lowest " << faces[1] - faces[0] << " m thick";
  grid.identity.description = text.str();
}

template <class Real>
std::shared_ptr<GridData<Real>> extrusion_of(const std::shared_ptr<const GridData<Real>>& surface,
                                             const Levels& levels, bool deep, const Warp& warp) {
  auto grid = std::make_shared<GridData<Real>>(*surface);
  grid->surface = surface;
  grid->column = GridData<Real>::columns(surface->context, levels, 1);
  add_levels(*grid, levels, deep ? surface->mesh->radius() : flat, warp);
  return grid;
}

}  // namespace

template <class Real>
auto GridData<Real>::horizontal(const Context& context, const std::shared_ptr<const Mesh>& mesh, int degree,
                                bool bubble) -> Pointer {
  if (degree < 1 || degree >= GllRule::max_points) {
    throw InputError("The polynomial degree must be 1 to " + std::to_string(GllRule::max_points - 1) +
                     ", not " + std::to_string(degree) + ".");
  }
  const GllRule rule(degree + 1);
  auto grid = std::make_shared<GridData>(context);
  grid->mesh = mesh;
  grid->identity.is_sphere = std::isfinite(mesh->radius());
  grid->tables.nq = rule.points;
  grid->tables.nodes = grid->identity.nodes = nodes_per_element(*mesh, rule.points);
  grid->identity.description = mesh->description() + ", degree " + std::to_string(degree) +
                               (bubble ? " with the bubble correction" : "");
  const Communicator& ranks = context.communicator();
  divide(*grid, mesh->elements(), std::hash<std::string>{}(grid->identity.description), ranks);
  grid->halo = std::make_shared<const Halo>(halo_of_nodes(*mesh, ranks.size(), ranks.rank(), rule.points));
  grid->stored_elements = std::max(grid->stored_elements, grid->halo->stored_elements());
  if (ranks.size() > 1) grid->exchange = std::make_shared<HaloExchange<Real>>(context, *grid->halo);

  std::vector<double> surface = surface_table(*mesh, grid->share, rule, bubble);
  add_halo(surface, surface_terms, *grid->halo, ranks);
  grid->tables.surface = keep_in_precision(*grid, "surface table", surface);
  grid->tables.derivative = keep_in_precision(*grid, "derivative table", derivative_table(rule));

  std::vector<double> areas;
  static_assert(static_cast<int>(SurfaceTerm::area) == 0);
  for (auto element = surface.begin(); element != surface.end();
       element += surface_terms * grid->tables.nodes) {
    areas.insert(areas.end(), element, element + grid->tables.nodes);
  }
  const auto groups = group_nodes<Real>(*mesh, *grid->halo, rule.points, areas);
  const auto keep = [&](const auto& table) { return keep_on_device(*grid, "node groups", table); };
  grid->groups = {keep(groups.interior), keep(groups.shared_interior), keep(groups.border),
                  keep(groups.own_border)};
  return grid;
}

template <class Real>
auto GridData<Real>::columns(const Context& context, const Levels& levels, int count) -> Pointer {
  if (count < 1) throw InputError("A grid needs at least one column, not " + std::to_string(count) + ".");
  auto grid = std::make_shared<GridData>(context);
  divide(*grid, count, count, count > 1 ? context.communicator() : Communicator());
  grid->identity.is_one_column = count == 1;
  grid->identity.description = count == 1 ? "one column" : std::to_string(count) + " columns";
  add_levels(*grid, levels, flat);
  if (count > 1) grid->column = columns(context, levels, 1);
  return grid;
}

template <class Real>
auto GridData<Real>::extruded(const Pointer& surface, const Levels& levels, bool deep) -> Pointer {
  return extrusion_of(surface, levels, deep, Warp::linear());
}

template <class Real>
auto GridData<Real>::over_terrain(const Pointer& surface, const std::vector<Real>& ground,
                                  const Levels& levels, const Warp& warp, bool deep) -> Pointer {
  std::vector<double> heights = continuous_ground(*surface, ground);
  const auto [lowest, highest, any_nan] = extremes_of(heights, surface->ranks);
  check_fits(warp, highest, levels);
  if (deep && lowest <= -surface->mesh->radius())
    throw InputError("The ground lies below the planet's centre.");

  auto grid = extrusion_of(surface, levels, deep, warp);
  std::vector<double> table = ground_table(heights, GllRule(grid->tables.nq), grid->tables.nodes);
  add_halo(table, ground_terms, *grid->halo, grid->ranks);
  grid->tables.ground = keep_in_precision(*grid, "ground table", table);

  std::ostringstream text;
  text << ", " << warp.description() << " over ground from " << lowest << " to " << highest << " m";
  grid->identity.description += text.str();
  grid->identity.terrain = 3 * hash_of_numbers(heights) + std::hash<std::string>{}(warp.description());
  return grid;
}

template struct GridData<float>;
template struct GridData<double>;

}  // namespace meltemi::impl
