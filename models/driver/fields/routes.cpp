#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/places.hpp>
#include <meltemi/models/driver/fields/routes.hpp>

namespace meltemi::driver::impl {

Route Routes::find(const std::string& short_name, const OutputField& field, const OutputPlaces& places) {
  const Placement at = field.field().placement();
  const Shape shape{at.grid, at.faces, at.levels, at.single_precision};
  const std::tuple key{shape, places.native, places.points, places.vertical, places.is_vector_component};
  if (routes_.contains(key)) return routes_[key];

  Route route = along_levels(field, at, places);
  std::optional<Coordinate> levels = own_levels(at);
  if (!levels) return routes_[key] = route;
  if (places.vertical == Vertical::pressures) {
    check_pressure(short_name, at);
    levels = pressure_levels();
    route.pressure = &pressure_;
    route.change = pressure_.latest->change_to(levels->values, true);
  } else if (places.vertical == Vertical::heights) {
    levels = height_levels(at, places.points ? (*places.points)[2] : static_cast<int>(at.faces.size()) - 1);
    route.change = heights_.emplace_back(field.heights())->change_to(levels->values, false);
  } else if (at.over_terrain && places.is_vector_component) {
    route.grid.heights = find(short_name, field, {places.native, places.points}).grid.heights;
  } else if (at.over_terrain) {
    const auto heights = field.heights();
    route.grid.heights = std::make_shared<const std::vector<double>>(field.sender(route.remap)(*heights)());
  }
  if (route.change) route.moved = field.zeros_on_levels(static_cast<int>(levels->values.size()));
  route.grid.dimensions.insert(route.grid.dimensions.begin(), {levels->dimension, levels->values.size()});
  route.grid.coordinates.insert(route.grid.coordinates.begin(), *levels);
  return routes_[key] = route;
}

Route Routes::along_levels(const OutputField& field, const Placement& at, const OutputPlaces& places) {
  if (places.native || at.mesh == nullptr) return {.grid = native_grid(at, member_coordinates_)};
  RegularGrid regular = regular_grid(at, places.points);
  auto& remap = remaps_[{at.mesh, at.nodes, at.single_precision, places.points, places.is_vector_component}];
  if (!remap.weights) remap = field.remap_to(regular.places, places.is_vector_component);
  regular.grid.portion = remap.portion;
  return {.grid = std::move(regular.grid), .remap = remap};
}

void Routes::check_pressure(const std::string& short_name, const Placement& at) const {
  if (!pressure_.latest)
    throw InputError(
        "the model's plan has a pressure, but it does not say how to find it; call pressure(...)");
  const Placement given = pressure_.latest->field().placement();
  if (std::tie(at.grid, at.levels, at.single_precision) !=
      std::tie(given.grid, given.levels, given.single_precision)) {
    throw InputError(short_name +
                     " is not at the points of the model's pressure; write it without pressure_coordinates");
  }
}

}  // namespace meltemi::driver::impl
