#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/output_grids.hpp>
#include <meltemi/models/driver/fields/routes.hpp>
#include <meltemi/models/driver/fields/spatial_mean.hpp>

namespace meltemi::driver::impl {

Route Routes::find(const std::string& short_name, const OutputField& field, const OutputLayout& places,
                   Remapping remapping, Extrapolation extrapolation) {
  const FieldShape at = field.field().shape();
  Shared& shared = shared_[{at.grid, at.faces, at.levels, at.single_precision}];
  Route route = along_levels(field, at, places, remapping);
  std::optional<Coordinate> levels = own_levels(at);
  std::size_t moved_levels = 0;
  if (levels && places.vertical != Vertical::model_levels) {
    if (places.vertical == Vertical::pressures) {
      check_pressure(short_name, at);
      route.pressure = &pressure_;
      levels = pressure_levels(places.pressures);
    } else {
      levels = height_levels(at, places.points ? (*places.points)[2] : static_cast<int>(at.faces.size()) - 1);
    }
    if (!shared.heights) shared.heights = field.heights();
    const auto change_with = [&](Extrapolation rule) {
      auto& change = shared.changes[{places.vertical, levels->values, rule}];
      if (!change) change = shared.heights->change_to(levels->values, route.pressure, rule);
      return change;
    };
    route.change = change_with(extrapolation);
    route.change_to_nearest = change_with(Extrapolation::constant);
    moved_levels = levels->values.size();
    auto& moved = shared.moved[moved_levels];
    if (!moved) moved = field.zeros_on_levels(static_cast<int>(moved_levels));
    route.moved = moved;
    route.grid.has_gaps = true;
  } else if (levels && at.over_terrain) {
    const Route plain = along_levels(field, at, places, Remapping::scalar);
    auto& heights = shared.true_heights[{places.native, places.points, places.mean}];
    if (!heights)
      heights = std::make_shared<const std::vector<double>>(
          field.sender(plain.remap)(*field.heights(), nullptr)({}));
    route.grid.portion_of_heights = plain.grid.portion;
    route.grid.heights = heights;
  }
  auto& spare = shared.spares[moved_levels];
  if (!spare) spare = std::make_shared<OutputField::Pointer>();
  route.spare = spare;
  if (!levels) return route;
  route.grid.dimensions.insert(route.grid.dimensions.begin(), {levels->dimension, levels->values.size()});
  route.record_shape.insert(route.record_shape.begin(), route.grid.dimensions.front());
  route.grid.coordinates.insert(route.grid.coordinates.begin(), *levels);
  return route;
}

Route Routes::along_levels(const OutputField& field, const FieldShape& at, const OutputLayout& places,
                           Remapping remapping) {
  Route route = to_places(field, at, places, remapping);
  route.record_shape = route.grid.dimensions;
  route.record_portion = route.grid.portion;
  if (places.mean == Across::nothing) return route;
  if (places.mean == Across::all) {
    route.remap.mean = std::make_shared<const SpatialMean>(mean_of_nodes(at));
    route.grid = {};
    return route;
  }
  if (at.mesh == nullptr)
    throw InputError("columns have no zonal mean; spatial_mean: global gives the mean of all members");
  route.remap.mean =
      std::make_shared<const SpatialMean>(mean_of_rows(route.grid, *route.record_portion.scattered));
  route.grid.dimensions.pop_back();
  route.grid.coordinates.pop_back();
  route.grid.portion = {};
  return route;
}

Route Routes::to_places(const OutputField& field, const FieldShape& at, const OutputLayout& places,
                        Remapping remapping) {
  if (places.native || at.mesh == nullptr) return {.grid = native_grid(at, member_coordinates_)};
  RegularGrid regular = regular_grid(at, places.points);
  const auto remap_as = [&](Remapping kind) {
    auto& remap = remaps_[{at.mesh, at.nodes, at.single_precision, places.points, kind}];
    if (!remap.weights) remap = field.remap_to(regular.places, kind);
    return remap;
  };
  const OutputField::AnyRemap remap = remap_as(remapping);
  regular.grid.portion = remap.portion;
  return {.grid = std::move(regular.grid),
          .remap = remap,
          .remap_alone = remapping == Remapping::lone_component ? remap : remap_as(Remapping::scalar),
          .turns = remapping != Remapping::scalar};
}

void Routes::check_pressure(const std::string& short_name, const FieldShape& at) const {
  if (!pressure_.centers.latest)
    throw InputError(
        "the model's plan has a pressure, but it does not say how to find it; call pressure(...)");
  const FieldShape given = pressure_.centers.latest->field().shape();
  if (std::tie(at.grid, at.levels, at.single_precision) !=
      std::tie(given.grid, given.levels, given.single_precision)) {
    throw InputError(short_name +
                     " is not at the points of the model's pressure; write it without pressure_coordinates");
  }
  if (!pressure_.lid) return;
  const FieldShape ends = pressure_.lid->field().shape();
  if (std::tie(ends.nodes, ends.elements, ends.single_precision) !=
      std::tie(given.nodes, given.elements, given.single_precision))
    throw InputError("pressure_at_ends() takes fields on the surface of the grid that pressure() has");
}

}  // namespace meltemi::driver::impl
