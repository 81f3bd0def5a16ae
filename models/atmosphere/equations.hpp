#pragma once

#include <meltemi/models/atmosphere/dynamics/damping.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperdiffusion.hpp>
#include <meltemi/models/atmosphere/extensions.hpp>
#include <meltemi/models/atmosphere/physics/mixing.hpp>
#include <meltemi/models/driver/steppers/problem.hpp>

namespace meltemi::atmosphere::impl {

/// Dynamics and physics together, as the steppers want them.
template <class Grid>
class Equations {
  using Real = typename Grid::Real;
  using Y = WholeState<Grid>;

 public:
  Equations(const Grid& grid, const Settings& settings, const Additions& additions);
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Thermodynamics<Grid>& thermodynamics() const { return thermo_; }
  [[nodiscard]] const Physics<Grid>& physics() const { return physics_; }
  [[nodiscard]] const Damping<Grid>& damping() const { return damping_; }
  [[nodiscard]] const auto& rotation() const { return rotation_; }
  // Scratch.
  [[nodiscard]] const auto& laplacians() const { return laplacians_; }
  [[nodiscard]] const auto& winds() const { return winds_; }
  [[nodiscard]] const auto& mass_flux() const { return mass_flux_; }

  /// For the Runge-Kutta schemes. It refers to these equations.
  [[nodiscard]] driver::Problem<Y> problem();

  void set_boundaries(const Y& y) const;
  /// Settles the accounts of a step that has ended in y, and removes its negative water and tracers.
  void close_step(const Y& y) const;
  /// Diagnoses the state that the next step starts from, and finds the fluxes that it holds.
  void prepare_step(const Y& y, bool radiation_is_due);
  /// For a user's functions; y must have been diagnosed.
  [[nodiscard]] Conditions<Grid> conditions(const Y& y, double t) const;

  /// Call it before each use of a changed state. The first of a step was diagnosed by prepare_step().
  void diagnose_stage(const Y& y, bool is_needed);
  /// From the first Laplacians. In moist air `rho` must not be dy's.
  void add_hyperdiffusion(const Y& dy, const CenterField<Real, Grid>& rho, const Viscosities<Grid>& nu) const;
  /// Whether the next two have anything to do.
  [[nodiscard]] bool is_forced() const;
  /// The explicit damping and physics, and the user's tendencies.
  void add_forcing(const Y& dy, const Y& y, double t) const;
  /// The rates of density, energy and water from the implicit physics, or empty fields. It mixes the wind and
  /// the tracers of y for `span` seconds, and leaves their rates in `rate`.
  [[nodiscard]] Y implicit_sources(const Y& rate, const Y& y, double span) const;

 private:
  void make_laplacians();
  void refresh_fluxes(const Y& y, bool with_radiation = false) const;
  /// `transport` takes what the limiter acts on. Without one it is dy.
  void explicit_tendency(const Y& dy, const Y& transport, const Y& y, double t);
  void implicit_step(const Y& rate, const Y& y, double span) const;
  void iterate(const Y& rate, const Y& y, NewtonStep<Grid> step) const;
  [[nodiscard]] Y make_implicit_rate() const;
  [[nodiscard]] Fields<Grid> fields_of(const Y& y) const;

  Grid grid_;
  Settings settings_;
  Additions additions_;
  bool diagnoses_stages_;
  bool takes_stage_w_;
  bool is_diagnosed_ = false;  // The first stage is the state of prepare_step().
  Thermodynamics<Grid> thermo_;
  Physics<Grid> physics_;
  VerticalMixing<Grid> mixing_;
  Damping<Grid> damping_;
  Stratifications<Grid> stratifications_;
  std::function<void(const State<Grid>&)> free_slip_;
  std::function<void(const Y&)> remove_negatives_;
  SurfaceField<UVW<Real>, Grid> rotation_;
  WholeLaplacians<Grid> laplacians_;
  Winds<Grid> winds_;
  Viscosities<Grid> viscosities_;
  // Room for what is on.
  FaceField<Contravariant3<Real>, Grid> mass_flux_;
  FaceField<Covariant3<Real>, Grid> stage_w_;  // Of the latest stage.
  State<Grid> mixing_rates_, residual_, increment_;
  CenterField<Real, Grid> pressure_;
};

}  // namespace meltemi::atmosphere::impl
