#pragma once

#include <map>
#include <tuple>

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// How a field's values reach the places of its file: first to other levels, then along them.
struct Route {
  OutputGrid grid{};
  OutputField::LevelChange change{};             ///< None on the field's own levels.
  OutputField::LevelChange change_to_nearest{};  ///< The same with Extrapolation::constant.
  OutputField::Pointer moved{};                  ///< Scratch for their result, which other routes use too.
  const PressureSource* pressure = nullptr;      ///< What `change` follows, if its levels move.
  OutputField::AnyRemap remap{};                 ///< None at the field's own nodes.
  OutputField::AnyRemap remap_alone{};           ///< To the same places, and needs no second component.
  bool turns = false;                            ///< It follows the turning of east and north.
  /// Shared scratch for a second component, on the levels of the file. The first probe to need it makes it.
  std::shared_ptr<OutputField::Pointer> spare{};
  std::vector<Dimension> record_shape{};  ///< Before a spatial mean.
  Portion record_portion{};
};

/// Makes the routes of one model, which share their weights and their scratch on the device.
class Routes {
 public:
  Routes(PressureSource pressure, std::vector<Coordinate> member_coordinates)
      : pressure_(std::move(pressure)), member_coordinates_(std::move(member_coordinates)) {}

  /// The route refers to this object. Throws InputError if the field cannot be put on those levels.
  Route find(const std::string& short_name, const OutputField& field, const OutputLayout& places,
             Remapping remapping, Extrapolation extrapolation);

 private:
  using Points = std::optional<std::array<int, 3>>;
  // What the routes of fields of one shape have in common.
  struct Shared {
    OutputField::Pointer heights;
    std::map<std::size_t, OutputField::Pointer> moved;                    // By their count of levels.
    std::map<std::size_t, std::shared_ptr<OutputField::Pointer>> spares;  // Zero for the field's own.
    std::map<std::tuple<Vertical, std::vector<double>, Extrapolation>, OutputField::LevelChange> changes;
    std::map<std::tuple<bool, Points, Across>, std::shared_ptr<const std::vector<double>>> true_heights;
  };

  Route along_levels(const OutputField& field, const FieldShape& at, const OutputLayout& places,
                     Remapping remapping);
  Route to_places(const OutputField& field, const FieldShape& at, const OutputLayout& places,
                  Remapping remapping);
  void check_pressure(const std::string& short_name, const FieldShape& at) const;

  PressureSource pressure_;
  std::vector<Coordinate> member_coordinates_;
  // By a field's grid, its faces, its count of levels and its precision.
  std::map<std::tuple<std::string, std::vector<double>, int, bool>, Shared> shared_;
  std::map<std::tuple<const Mesh*, int, bool, Points, Remapping>, OutputField::AnyRemap> remaps_;
};

}  // namespace meltemi::driver::impl
