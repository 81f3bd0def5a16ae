#pragma once

#include <meltemi/models/atmosphere/equations.hpp>
#include <meltemi/models/driver/model.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>

namespace meltemi::atmosphere::impl {

Levels make_levels(const Settings& settings);

template <class Grid>
Grid make_grid(const Context& context, const Settings& settings);

/// An atmosphere in motion: its state, and the steps that advance it.
template <class Grid>
class Simulation {
 public:
  Simulation(const Grid& grid, const Settings& settings);

  [[nodiscard]] const State<Grid>& state() const { return y_; }
  [[nodiscard]] const Equations<Grid>& equations() const { return equations_; }

  /// Advances by dt, and then refreshes the fluxes that are due.
  void step();
  [[nodiscard]] driver::Budget budget() const;

 private:
  void refresh_fluxes(bool radiation_is_due) const;

  Grid grid_;
  Settings settings_;
  State<Grid> y_;
  Equations<Grid> equations_;
  driver::Stepper<State<Grid>> stepper_;
  driver::Duration elapsed_{};
};

}  // namespace meltemi::atmosphere::impl
