#pragma once

#include <meltemi/models/atmosphere/coupling/physics.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperdiffusion.hpp>
#include <meltemi/models/atmosphere/stepping/numerics.hpp>

namespace meltemi::atmosphere::impl {

/// The dynamical core and the processes together, as both kinds of scheme want them.
template <class Grid>
class Equations {
  using Real = typename Grid::Real;

 public:
  /// Of the state y. All arguments must outlive them.
  Equations(const State<Grid>& y, const Settings& settings, const Numerics& numerics,
            const Physics<Grid>& physics);
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;

  [[nodiscard]] const State<Grid>& state() const { return y_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Numerics& numerics() const { return numerics_; }
  [[nodiscard]] const Physics<Grid>& physics() const { return physics_; }
  [[nodiscard]] const Thermodynamics<Grid>& thermodynamics() const { return thermo_; }
  [[nodiscard]] const auto& rotation() const { return rotation_; }
  // Scratch.
  [[nodiscard]] const auto& laplacians() const { return laplacians_; }
  [[nodiscard]] const auto& winds() const { return winds_; }
  [[nodiscard]] const auto& mass_flux() const { return mass_flux_; }

  /// Diagnoses the state that the next step starts from, and updates the processes. The times count from
  /// `start`; Physics::update() says what `before` does.
  void prepare_step(driver::Duration start, driver::Duration before, driver::Duration now);
  /// What that has found.
  [[nodiscard]] Air<Grid> present() const { return air(y_, time_); }
  /// Changes with each such call.
  [[nodiscard]] std::int64_t revision() const { return revision_; }
  /// Settles the accounts of the step that has ended, runs what follows it, and removes negative values.
  void close_step() const;

  void set_boundaries(const State<Grid>& y) const;
  /// Updates the processes that hold no results, for a stage.
  void refresh_fluxes(const State<Grid>& y, double t) const;
  /// Call it before each use of a changed state. The first of a step was diagnosed by prepare_step().
  void diagnose_stage(const State<Grid>& y, bool is_needed);
  /// From the first Laplacians. In moist air `rho` must not be dy's.
  void add_hyperdiffusion(const State<Grid>& dy, const CenterField<Real, Grid>& rho,
                          const Viscosities<Grid>& nu) const;
  /// The explicit part of the processes.
  void add_forcing(const State<Grid>& dy, const State<Grid>& y, double t) const;
  /// As that of the physics.
  [[nodiscard]] State<Grid> implicit_sources(const State<Grid>& rate, const State<Grid>& y, double t,
                                             double span) const {
    return physics_.implicit_sources(rate, air(y, t), span);
  }

 private:
  [[nodiscard]] Air<Grid> air(const State<Grid>& y, double t) const {
    return {y, thermo_, physics_.slots(), t, t - start_};
  }
  void diagnose_whole(const State<Grid>& y) const;
  void make_laplacians();

  const State<Grid>& y_;
  const Settings& settings_;
  const Numerics& numerics_;
  const Physics<Grid>& physics_;
  Grid grid_;
  double start_ = 0, time_ = 0;
  std::int64_t revision_ = 0;
  bool is_diagnosed_ = false;  // The first stage is the state of prepare_step().
  Thermodynamics<Grid> thermo_;
  Stratifications<Grid> stratifications_;
  std::function<void(const State<Grid>&)> free_slip_, remove_negatives_;
  SurfaceField<UVW<Real>, Grid> rotation_;
  Laplacians<Grid> laplacians_;
  Winds<Grid> winds_;
  FaceField<Contravariant3<Real>, Grid> mass_flux_;
};

}  // namespace meltemi::atmosphere::impl
