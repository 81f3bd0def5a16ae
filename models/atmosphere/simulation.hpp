#pragma once

#include <meltemi/models/atmosphere/domain.hpp>
#include <meltemi/models/atmosphere/equations.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>

namespace meltemi::atmosphere::impl {

/// Global totals, less what sources and boundaries have added since the start.
struct Budget {
  double mass = 0;
  double energy = 0;
};

/// An atmosphere in motion: its state, and the steps that advance it.
template <class Grid>
class Simulation {
 public:
  Simulation(const Grid& grid, const Settings& settings);

  [[nodiscard]] const State<Grid>& state() const { return y_; }
  [[nodiscard]] const Equations<Grid>& equations() const { return equations_; }

  /// Since the initial state; it times the radiation.
  [[nodiscard]] driver::Duration elapsed() const { return elapsed_; }
  void set_elapsed(driver::Duration elapsed) { elapsed_ = elapsed; }

  /// Advances by dt, and then refreshes the fluxes that are due.
  void step();
  [[nodiscard]] Budget budget() const;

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
