#pragma once

#include <map>
#include <tuple>

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// How a field's values reach the places of its file: first to other levels, then along them.
struct Route {
  OutputGrid grid{};
  OutputField::LevelChange change{};      ///< None on the field's own levels.
  OutputField::Pointer moved{};           ///< Room for its result, which other routes use too.
  const FieldSource* pressure = nullptr;  ///< What `change` follows, if its levels move.
  OutputField::AnyRemap remap{};          ///< None at the field's own nodes.
};

/// Makes the routes of one model, which share their weights and their room on the device.
class Routes {
 public:
  Routes(FieldSource pressure, std::vector<Coordinate> member_coordinates)
      : pressure_(std::move(pressure)), member_coordinates_(std::move(member_coordinates)) {}

  /// The route refers to this object. Throws InputError if the field cannot be put on those levels.
  Route find(const std::string& short_name, const OutputField& field, const OutputPlaces& places);

 private:
  // A field's grid, its faces, its count of levels and its precision; and then what is asked of it.
  using Shape = std::tuple<std::string, std::vector<double>, int, bool>;
  using Points = std::optional<std::array<int, 3>>;

  Route along_levels(const OutputField& field, const Placement& at, const OutputPlaces& places);
  void check_pressure(const std::string& short_name, const Placement& at) const;

  FieldSource pressure_;
  std::vector<Coordinate> member_coordinates_;
  std::map<std::tuple<Shape, bool, Points, Vertical, bool>, Route> routes_;
  std::map<std::tuple<const Mesh*, int, bool, Points, bool>, OutputField::AnyRemap> remaps_;
  std::vector<OutputField::Pointer> heights_;  // Changes of level refer to them.
};

}  // namespace meltemi::driver::impl
