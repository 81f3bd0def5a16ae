#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// What a Model has been told.
struct ModelParts {
  struct HeldField {
    std::shared_ptr<const AnyField> field;
    std::function<void()> if_absent;
  };
  struct HeldNumber {
    std::string name;
    std::function<double()> get;
    std::function<void(double)> set;
    std::function<void()> if_absent;
  };
  /// Either a field or a number.
  struct Output {
    std::string short_name;
    FieldSource field;
    std::function<double()> number;
  };
  struct Budget {
    Total total;
    std::function<double()> compute;
  };
  /// The calls that need Kokkos.
  struct Device {
    std::string backend;
    int ranks = 1;
    std::function<void()> wait;
    std::function<void()> start_profile;
    std::function<std::string()> profile_report;
  };

  std::function<void(double, double)> step;
  Device device;
  std::vector<std::shared_ptr<const AnyField>> state;
  std::vector<HeldField> held_fields;
  std::vector<HeldNumber> held_numbers;
  std::vector<Output> outputs;
  std::vector<Budget> budgets;
  std::vector<Check> checks;
  std::vector<Averager> averagers;
  PressureSource pressure;
  std::vector<std::array<std::string, 2>> vectors;  ///< The eastward and the northward variable of each.
  std::vector<std::pair<std::string, Extrapolation>> extrapolations;
  std::vector<Coordinate> member_coordinates;
  std::vector<std::function<void()>> after_restore;
};

std::shared_ptr<Runnable> make_runnable(const ModelParts& parts);

}  // namespace meltemi::driver::impl
