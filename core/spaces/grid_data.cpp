#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <string_view>

#include <meltemi/core/spaces/grid_data.hpp>
#include <meltemi/layouts/errors.hpp>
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

/// A step in the ground would leak mass through the DSS. Differences of rounding are removed.
template <class Real>
std::vector<double> continuous_ground(const GridData<Real>& surface, const std::vector<Real>& ground) {
  if (!std::ranges::all_of(ground, [](Real z) { return std::isfinite(z); })) {
    throw InputError("The height of the ground must be finite everywhere.");
  }
  const auto [lowest, highest] = std::ranges::minmax(ground);
  const double rounding = 1000 * std::numeric_limits<Real>::epsilon() * std::max(-lowest, highest);
  const std::vector<std::size_t> next = rings_of_copies(*surface.mesh, surface.share, surface.tables.nq);
  std::vector<double> heights(ground.begin(), ground.end());
  for (std::size_t node = 0; node < heights.size(); ++node) {
    if (const double step = std::abs(heights[next[node]] - heights[node]); step > rounding) {
      throw InputError("Call dss() on the height of the ground first: it steps by " + std::to_string(step) +
                       " m between two elements.");
    }
    heights[next[node]] = heights[node];
  }
  return heights;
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
  grid->share = share_of(mesh->elements(), 1, 0);
  grid->tables.nq = rule.points;
  grid->tables.nodes = grid->identity.nodes = nodes_per_element(*mesh, rule.points);
  grid->tables.elements = grid->identity.elements = grid->share.count;
  grid->identity.description = mesh->description() + ", degree " + std::to_string(degree) +
                               (bubble ? " with the bubble correction" : "");
  grid->identity.horizontal = std::hash<std::string>{}(grid->identity.description);

  const std::vector<double> surface = surface_table(*mesh, grid->share, rule, bubble);
  grid->tables.surface = keep_in_precision(*grid, "surface table", surface);
  grid->tables.derivative = keep_in_precision(*grid, "derivative table", derivative_table(rule));

  std::vector<double> areas;
  static_assert(static_cast<int>(SurfaceTerm::area) == 0);
  for (auto element = surface.begin(); element != surface.end();
       element += surface_terms * grid->tables.nodes) {
    areas.insert(areas.end(), element, element + grid->tables.nodes);
  }
  auto groups = group_nodes<Real>(*mesh, grid->share, rule.points, areas);
  grid->all_groups = keep_on_device(*grid, "node groups", groups);
  std::erase_if(groups, [](const NodeGroup<Real>& group) { return group.copies == 1; });
  grid->shared_groups = keep_on_device(*grid, "shared node groups", groups);
  return grid;
}

template <class Real>
auto GridData<Real>::columns(const Context& context, const Levels& levels, int count) -> Pointer {
  if (count < 1) throw InputError("A grid needs at least one column, not " + std::to_string(count) + ".");
  auto grid = std::make_shared<GridData>(context);
  grid->share = share_of(count, 1, 0);
  grid->tables.elements = grid->identity.elements = grid->share.count;
  grid->identity.horizontal = count;
  grid->identity.description = count == 1 ? "one column" : std::to_string(count) + " columns";
  add_levels(*grid, levels, flat);
  if (count > 1) grid->column = columns(context, levels, 1);
  return grid;
}

template <class Real>
auto GridData<Real>::extruded(const Pointer& surface, const Levels& levels, bool deep) -> Pointer {
  auto grid = std::make_shared<GridData>(*surface);
  grid->surface = surface;
  grid->column = columns(surface->context, levels, 1);
  add_levels(*grid, levels, deep ? surface->mesh->radius() : flat);
  return grid;
}

template <class Real>
auto GridData<Real>::over_terrain(const Pointer& surface, const std::vector<Real>& ground,
                                  const Levels& levels, const Warp& warp, bool deep) -> Pointer {
  std::vector<double> heights = continuous_ground(*surface, ground);
  const auto [lowest, highest] = std::ranges::minmax(heights);
  warp.check_fits(highest, levels);
  if (deep && lowest <= -surface->mesh->radius())
    throw InputError("The ground lies below the planet's centre.");

  auto grid = std::make_shared<GridData>(*surface);
  grid->surface = surface;
  grid->column = columns(surface->context, levels, 1);
  add_levels(*grid, levels, deep ? surface->mesh->radius() : flat, warp);
  grid->tables.ground = keep_in_precision(
      *grid, "ground table", ground_table(heights, GllRule(grid->tables.nq), grid->tables.nodes));

  std::ostringstream text;
  text << ", " << warp.description() << " over ground from " << lowest << " to " << highest << " m";
  grid->identity.description += text.str();
  grid->identity.terrain = 3 * hash_of_numbers(heights) + std::hash<std::string>{}(warp.description());
  return grid;
}

template struct GridData<float>;
template struct GridData<double>;

}  // namespace meltemi::impl
