#pragma once

#include <meltemi/models/atmosphere/process/description.hpp>
#include <meltemi/models/atmosphere/process/hooks.hpp>

namespace meltemi::atmosphere::impl {

/// The processes of a run, set up, and the application of what they give.
template <class Grid>
class Physics {
  using Real = typename Grid::Real;

 public:
  /// All arguments but the list must outlive it.
  Physics(const std::vector<const Process*>& processes, const driver::Config& config,
          const Settings& settings, const State<Grid>& y);
  Physics(const Physics&) = delete;
  Physics& operator=(const Physics&) = delete;

  [[nodiscard]] const Slots<Grid>& slots() const { return slots_; }
  [[nodiscard]] const Hooks<Grid>& hooks() const { return hooks_; }

  /// Whether add_tendencies() or implicit_sources() has anything to do.
  [[nodiscard]] bool acts() const;
  /// Whether implicit_sources() reads the temperature, and gives rates of the tracers.
  [[nodiscard]] bool solves() const { return slots_.mixing.is_implicit || !hooks_.implicit_steps.empty(); }
  /// Whether it gives a rate of the wind too.
  [[nodiscard]] bool solves_for_wind() const {
    return (slots_.mixing.is_implicit && mixes_wind_) || !hooks_.implicit_steps.empty();
  }
  /// Whether the surface fluxes act on the wind.
  [[nodiscard]] bool exerts_stress() const {
    return slots_.mixing.conductance.empty() || !settings_.has(Role::has_own_friction);
  }
  [[nodiscard]] bool tendencies_need_temperature() const;
  [[nodiscard]] bool needs_temperature() const;

  /// Runs the updates: of those with an interval, the ones that complete it between these two times since the
  /// initial state. All are due if the first is negative.
  void update(const Air<Grid>& air, driver::Duration before, driver::Duration now) const;
  /// All that is explicit, but for the viscosity.
  void add_tendencies(const State<Grid>& dy, const Air<Grid>& air) const;
  /// The implicit rates of density, energy and water, or empty fields. It advances the wind and the tracers
  /// by `span` seconds, and leaves their rates in `rate`.
  [[nodiscard]] State<Grid> implicit_sources(const State<Grid>& rate, const Air<Grid>& air,
                                             double span) const;
  /// Adds to the accounts what the held fluxes bring in over these times.
  void account(double explicit_seconds, double implicit_seconds) const;
  /// Lets species fall for one step.
  void sediment(const State<Grid>& y) const;

 private:
  void allocate_slots();
  void complete_slots();
  [[nodiscard]] State<Grid> held_implicit_sources() const;

  Grid grid_;
  const Settings& settings_;
  Slots<Grid> slots_;
  Hooks<Grid> hooks_;
  bool mixes_wind_;
  MemberConstants<Real> is_mixed_;
  SurfaceField<Real, Grid> scratch_;
  State<Grid> summed_sources_;  // Of energy and water; empty unless there is something to sum.
};

}  // namespace meltemi::atmosphere::impl
