#pragma once

#include <meltemi/models/atmosphere/model/blueprint.hpp>
#include <meltemi/models/atmosphere/stepping/schemes.hpp>

namespace meltemi::atmosphere::impl {

/// Of the steps that the flow outran, since the start or the restart.
struct Divisions {
  std::int64_t steps = 0;
  int most_parts = 1;
};

/// An atmosphere in motion: its state, its processes, and the steps that advance it.
template <class Grid>
class Atmosphere {
 public:
  Atmosphere(const Context& context, const Blueprint& blueprint);

  [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
  [[nodiscard]] const State<Grid>& state() const { return y_; }
  [[nodiscard]] const Equations<Grid>& equations() const { return equations_; }
  [[nodiscard]] const Divisions& divisions() const { return divisions_; }

  /// Advances by dt, and then updates the processes.
  void step();
  /// After the state, what is held or the two times were replaced, finds what follows from them.
  void resume();

  driver::Duration start;      ///< Of the initial state, after start_date.
  driver::Duration elapsed{};  ///< Since then.

 private:
  Blueprint blueprint_;
  State<Grid> y_;
  Physics<Grid> physics_;
  Equations<Grid> equations_;
  Advance advance_;
  Divisions divisions_;
};

}  // namespace meltemi::atmosphere::impl
