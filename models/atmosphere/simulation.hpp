#pragma once

#include <meltemi/models/atmosphere/domain.hpp>
#include <meltemi/models/atmosphere/equations.hpp>

namespace meltemi::atmosphere::impl {

/// Of the steps that the flow outran, since the start or the restart.
struct Divisions {
  std::int64_t steps = 0;
  int most_parts = 1;
};

/// An atmosphere in motion: its state, and the steps that advance it.
template <class Grid>
class Simulation {
 public:
  Simulation(const Grid& grid, const Settings& settings, const Additions& additions = {});

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const WholeState<Grid>& state() const { return y_; }
  [[nodiscard]] const Equations<Grid>& equations() const { return equations_; }

  /// Since the initial state; it times the radiation.
  [[nodiscard]] driver::Duration elapsed() const { return elapsed_; }
  void set_elapsed(driver::Duration elapsed) { elapsed_ = elapsed; }
  /// Seconds since start_date.
  [[nodiscard]] double time() const { return driver::seconds(settings_.t_start + elapsed_); }

  /// Advances by dt, and then refreshes the fluxes that are due.
  void step();
  /// After the state and what is held were replaced, finds what follows from them.
  void resume() { prepare_step(false); }
  /// Changes whenever the state does.
  [[nodiscard]] std::int64_t revision() const { return revision_; }
  [[nodiscard]] const Divisions& divisions() const { return divisions_; }

  // Global totals, less what sources and boundaries have added since the start.
  [[nodiscard]] double mass_budget() const;
  [[nodiscard]] double energy_budget() const;
  [[nodiscard]] double water_budget() const;
  /// All that the air holds now.
  [[nodiscard]] double water() const;
  /// The energy's zero is arbitrary, so its total says nothing of its rounding. This does.
  [[nodiscard]] double energy_magnitude() const;

 private:
  void prepare_step(bool radiation_is_due) {
    equations_.prepare_step(y_, radiation_is_due);
    ++revision_;
  }

  Settings settings_;
  WholeState<Grid> y_;
  Equations<Grid> equations_;
  std::function<int(double t)> advance_;  // It gives the parts that the step was taken in.
  Divisions divisions_;
  driver::Duration elapsed_{};
  std::int64_t revision_ = 0;
};

}  // namespace meltemi::atmosphere::impl
