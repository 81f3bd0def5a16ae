#pragma once

#include <meltemi/models/atmosphere/dynamics/damping.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/extensions.hpp>
#include <meltemi/models/atmosphere/physics/mixing.hpp>
#include <meltemi/models/driver/steppers/problem.hpp>

namespace meltemi::atmosphere::impl {

/// Dynamics and physics together, as a Stepper wants them.
template <class Grid>
class Equations {
  using Real = typename Grid::Real;
  using Y = WholeState<Grid>;

 public:
  Equations(const Grid& grid, const Settings& settings, const Additions& additions);
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;

  [[nodiscard]] const Thermodynamics<Grid>& thermodynamics() const { return thermo_; }
  [[nodiscard]] const Physics<Grid>& physics() const { return physics_; }
  /// It refers to these equations.
  [[nodiscard]] driver::Problem<Y> problem();

  void set_boundaries(const Y& y) const;
  /// Settles the accounts of a step that has ended in y, and removes its negative water and tracers.
  void close_step(const Y& y) const;
  /// Diagnoses the state that the next step starts from, and finds the fluxes that it holds.
  void prepare_step(const Y& y, bool radiation_is_due);
  /// For a user's functions; y must have been diagnosed.
  [[nodiscard]] Conditions<Grid> conditions(const Y& y, double t) const;

 private:
  void prepare_hyperdiffusion(const Hyperdiffusion& choice);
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
  Laplacians<Grid> laplacians_;
  Winds<Grid> winds_;
  Viscosities<Real> viscosities_{};
  // Room for what is on.
  CenterBundle<Grid> tracer_laplacians_;
  FaceField<Contravariant3<Real>, Grid> mass_flux_;
  FaceField<Covariant3<Real>, Grid> stage_w_;  // Of the latest stage.
  State<Grid> mixing_rates_, residual_, increment_;
  CenterField<Real, Grid> pressure_;
};

}  // namespace meltemi::atmosphere::impl
