#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/atmosphere/dynamics/free_slip.hpp>
#include <meltemi/models/atmosphere/dynamics/non_negative.hpp>
#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/models/atmosphere/equations.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::seconds;

bool needs_stage_temperatures(const Settings& s, const Additions& additions) {
  return s.moisture || s.radiation == Radiation::held_suarez || s.viscous_sponge || s.viscosity > 0 ||
         (s.mixing != Mixing::none && !s.implicit_mixing) || !additions.tendencies.empty();
}

bool needs_temperature(const Settings& s, const Additions& additions) {
  return needs_stage_temperatures(s, additions) || s.radiation != Radiation::none || s.surface_fluxes ||
         s.mixing != Mixing::none || has_terrain(s) || !additions.diagnostics.empty();
}

/// ARS343 ends with explicit terms that no solve follows. Where a step resolves no vertical oscillation, all
/// that they add to w is an imbalance, and over strong shear it grows from step to step. The last stage,
/// which is at the same time, has the balanced w.
bool takes_stage_w(const Settings& s) {
  const Parameters& c = s.parameters;
  const double buoyancy_frequency = c.gravity / std::sqrt(c.heat_capacity * 300);
  return s.stepper == Stepper::ars343 && s.geometry != Geometry::column &&
         buoyancy_frequency * seconds(s.dt) > 2;
}

/// Calls function(a, b, ...) for the fields that a Newton step changes.
template <class Function, class First, class... Others>
void for_each_solved(const Function& function, const First& first, const Others&... others) {
  function(first.rho, others.rho...);
  function(first.energy, others.energy...);
  function(first.w, others.w...);
  if (!first.water.empty()) function(first.water, others.water...);
}

}  // namespace

template <class Grid>
Equations<Grid>::Equations(const Grid& grid, const Settings& settings, const Additions& additions)
    : grid_(grid),
      settings_(settings),
      additions_(additions),
      diagnoses_stages_(needs_stage_temperatures(settings, additions)),
      takes_stage_w_(takes_stage_w(settings)),
      thermo_(make_thermodynamics(grid, settings, needs_temperature(settings, additions))),
      physics_(make_physics(grid, settings)),
      mixing_(make_mixing(grid, settings, physics_)),
      damping_(make_damping(grid, settings)),
      stratifications_(make_stratifications(grid, settings)),
      free_slip_(free_slip_on(grid)),
      remove_negatives_(non_negative_on(grid, settings)),
      rotation_(grid.surface(), "rotation") {
  assign(rotation_.component(2), by_member(grid, settings, &Parameters::f_plane_frequency));
  if constexpr (Grid::GridShape::has_nodes) {
    // A shallow atmosphere conserves angular momentum only without the northward part.
    const double twice = 2 * settings.parameters.rotation_rate;
    const double north = settings.deep_atmosphere ? twice : 0;
    if (settings.geometry == Geometry::sphere)
      assign(rotation_, make_vector<UVW>(0, north * cos(latitude()), twice * sin(latitude())));
    if (settings.hyperdiffusion) {
      make_laplacians();
      if (settings.stepper != Stepper::forward_backward) viscosities_ = uniform_viscosities(grid, settings);
    }
  }
  if constexpr (over_terrain<Grid>) {
    winds_ = {make_field(grid.centers(), "kinetic energy"),
              make_field<Contravariant12<Real>>(grid.centers(), "wind along the levels"),
              make_field<Contravariant3<Real>>(grid.faces(), "flux through the levels")};
  }
  if (!settings.tracers.empty()) mass_flux_ = make_field<Contravariant3<Real>>(grid.faces(), "mass flux");
  if (takes_stage_w_ && settings.limiter)
    stage_w_ = make_field<Covariant3<Real>>(grid.faces(), "w of a stage");
  if (settings.implicit_mixing) {
    mixing_rates_.energy = make_field(grid.centers(), "energy source");
    if (settings.moisture) mixing_rates_.water = make_field(grid.centers(), "water source");
  }
  if (settings.newton_iterations > 1) {
    residual_ = make_implicit_rate();
    increment_ = make_implicit_rate();
  }
  if (!additions.tendencies.empty() || !additions.diagnostics.empty())
    pressure_ = make_field(grid.centers(), "pressure");
  // Each of these throws if it was not compiled for this grid.
  for (const auto& tendency : additions.tendencies) static_cast<void>(tendency.template on<Grid>());
}

template <class Grid>
void Equations<Grid>::make_laplacians() {
  laplacians_.u = decltype(laplacians_.u)(grid_.centers(), "Laplacians");
  laplacians_.w = make_field<Covariant3<Real>>(grid_.centers(), "Laplacian of vertical velocity");
  laplacians_.static_energy = make_field(grid_.centers(), "Laplacian of static energy");
  if (settings_.moisture) laplacians_.water = make_field(grid_.centers(), "water");
  laplacians_.tracers = {grid_.centers(), static_cast<int>(settings_.tracers.size()),
                         "Laplacians of tracers"};
}

template <class Grid>
auto Equations<Grid>::problem() -> driver::Problem<Y> {
  driver::Problem<Y> problem;
  if (settings_.limiter) {
    problem.both_tendencies = std::bind_front(&Equations::explicit_tendency, this);
    problem.limit = [limiter = limiter_on(grid_, settings_)](const Y& y, const Y& before) {
      limiter.note_bounds(before);
      limiter.apply(y);
    };
  } else {
    problem.explicit_tendency = [this](const Y& dy, const Y& y, double t) {
      explicit_tendency(dy, dy, y, t);
    };
  }
  problem.implicit_step = [this](const Y& rate, const Y& y, double /*t*/, double span) {
    implicit_step(rate, y, span);
  };
  problem.make_implicit_rate = [this] { return make_implicit_rate(); };
  problem.before_solve = [this](const Y& y, double /*t*/) {
    set_boundaries(y);
    if (settings_.fluxes_each_stage) refresh_fluxes(y);
  };
  problem.after_stage = [this](const Y& y, double /*t*/) { set_boundaries(y); };
  if (settings_.fluxes_each_stage) problem.tally = std::bind_front(account<Grid>, grid_, physics_);
  return problem;
}

template <class Grid>
void Equations<Grid>::set_boundaries(const Y& y) const {
  if (free_slip_) free_slip_(y);
}

template <class Grid>
void Equations<Grid>::close_step(const Y& y) const {
  if (takes_stage_w_) {
    y.w.array().copy_from(grid_.context(), stage_w_.array());
    set_boundaries(y);
  }
  if (remove_negatives_) remove_negatives_(y);
  if (!settings_.fluxes_each_stage) account(grid_, physics_, seconds(settings_.dt), seconds(settings_.dt));
}

template <class Grid>
void Equations<Grid>::prepare_step(const Y& y, bool radiation_is_due) {
  if (settings_.slab_ocean) update_ocean_temperature(physics_);
  refresh_fluxes(y, settings_.radiation == Radiation::gray && radiation_is_due);
  update_stratifications(stratifications_, y, thermo_);
  is_diagnosed_ = true;
}

template <class Grid>
void Equations<Grid>::refresh_fluxes(const Y& y, bool with_radiation) const {
  if (!thermo_.spread.empty()) update_spread<Grid>(thermo_, y, settings_.parameters);
  if (!thermo_.temperature.empty()) diagnose<Grid>(thermo_, y);
  if (settings_.moisture)
    update_precipitation<Grid>(physics_.precipitation, y, thermo_, seconds(settings_.dt));
  if (with_radiation) update_gray_radiation<Grid>(physics_, y, thermo_, settings_);
  if (settings_.mixing != Mixing::none) update_conductance<Grid>(mixing_, y);
  if (settings_.surface_fluxes)
    update_surface_fluxes<Grid>(physics_, y, thermo_, mixing_.conductance, seconds(settings_.dt));
}

template <class Grid>
void Equations<Grid>::diagnose_stage(const Y& y, bool is_needed) {
  if (!std::exchange(is_diagnosed_, false) && is_needed) diagnose<Grid>(thermo_, y, Condensate::skipped);
}

template <class Grid>
void Equations<Grid>::add_hyperdiffusion([[maybe_unused]] const Y& dy,
                                         [[maybe_unused]] const CenterField<Real, Grid>& rho,
                                         [[maybe_unused]] const Viscosities<Grid>& nu) const {
  if constexpr (Grid::GridShape::has_nodes) {
    impl::add_hyperdiffusion<Grid>(dy, rho, thermo_, laplacians_, stratifications_, nu);
    add_tracer_hyperdiffusion<Grid>(dy.tracers, rho, laplacians_.tracers, stratifications_, nu.scalars);
  }
}

template <class Grid>
bool Equations<Grid>::is_forced() const {
  return diagnoses_stages_ || feels_ground(settings_) || settings_.implicit_mixing ||
         !damping_.u_rate.empty();
}

template <class Grid>
void Equations<Grid>::add_forcing(const Y& dy, const Y& y, double t) const {
  if constexpr (Grid::GridShape::has_nodes) add_tracer_viscosity(dy.tracers, y, damping_, stratifications_);
  add_damping(dy, y, thermo_, damping_, stratifications_);
  add_held_fluxes<Grid>(dy, y, physics_);
  if (settings_.mixing != Mixing::none && !settings_.implicit_mixing) mix(dy, dy, y, thermo_, mixing_, 0);
  if (settings_.radiation == Radiation::held_suarez)
    add_held_suarez<Grid>(dy, y, thermo_, physics_.ground, settings_);
  for (const auto& tendency : additions_.tendencies)
    tendency.template on<Grid>()(fields_of(dy), conditions(y, t));
}

template <class Grid>
void Equations<Grid>::explicit_tendency(const Y& dy, const Y& transport, const Y& y, double t) {
  diagnose_stage(y, diagnoses_stages_);
  if (!settings_.limiter) {
    stage_w_ = y.w;
  } else if (takes_stage_w_) {
    // The stepper then uses the stage's fields again for its last sum.
    stage_w_.array().copy_from(grid_.context(), y.w.array());
  }

  const Y dynamics{{transport.rho, dy.u, dy.energy, dy.w, transport.water}, transport.tracers};
  set_explicit_dynamics<Grid>(dynamics, y, thermo_, rotation_, laplacians_, winds_);
  if constexpr (Grid::GridShape::has_nodes) set_tracer_advection(dynamics.tracers, laplacians_.tracers, y);
  if (!laplacians_.u.empty()) add_hyperdiffusion(dynamics, y.rho, viscosities_);
  add_forcing(dy, y, t);
  if (settings_.frozen_wind) {
    assign(dy.u, Covariant12<Real>{});
    assign(dy.w, Covariant3<Real>{});
  }
}

template <class Grid>
auto Equations<Grid>::implicit_sources(const Y& rate, const Y& y, double span) const -> Y {
  Y sources;
  if (const auto& falling = physics_.precipitation; falling.implicit) {
    sources.water = falling.water;
    sources.energy = falling.energy;
  }
  if (settings_.implicit_mixing) {
    Y mixed{mixing_rates_, {}};
    mixed.u = rate.u;
    mixed.tracers = rate.tracers;
    mix(mixed, sources, y, thermo_, mixing_, span);
    sources.water = mixed.water;
    sources.energy = mixed.energy;
  }
  sources.rho = sources.water;
  return sources;
}

template <class Grid>
void Equations<Grid>::implicit_step(const Y& rate, const Y& y, double span) const {
  if (settings_.implicit_mixing) diagnose<Grid>(thermo_, y);
  const NewtonStep<Grid> step{
      Real(span),           Real(seconds(settings_.dt)),     upwinding_of(settings_.energy_upwinding),
      damping_.w_rate,      implicit_sources(rate, y, span), mass_flux_,
      settings_.frozen_wind};
  if (settings_.newton_iterations > 1 && span != 0) {
    iterate(rate, y, step);
  } else {
    step_implicit_dynamics<Grid>(rate, y, thermo_, step);
  }
  advect_tracers_vertically(rate, y, step, upwinding_of(settings_.tracer_upwinding),
                            settings_.implicit_mixing);

  // Slopes differ between the copies of a node. The rates get their DSS when they are summed.
  if constexpr (over_terrain<Grid>) {
    if (span == 0) return;
    dss(y.rho, y.energy, y.w);
    if (settings_.moisture) dss(y.water);
    if (!rate.u.empty()) dss(y.u);
    dss(y.tracers);
  }
}

/// Each later Newton step solves for what the rates still lack. Only the last is followed by upwinding.
template <class Grid>
void Equations<Grid>::iterate(const Y& rate, const Y& y, NewtonStep<Grid> step) const {
  const State<Grid> sources = step.sources;
  const auto upwinding = std::exchange(step.upwinding, meltemi::Upwinding::centered);
  const auto has_settled = [&](const State<Grid>& change) {
    const auto is_small = [&](const auto& part, const auto& whole) {
      return std::abs(step.span) * largest_magnitude(part) <=
             settings_.newton_tolerance * largest_magnitude(whole);
    };
    return settings_.newton_tolerance > 0 && is_small(change.rho, y.rho) && is_small(change.energy, y.energy);
  };
  step_implicit_dynamics<Grid>(rate, y, thermo_, step);
  step.sources = residual_;
  bool last = false;
  for (int iteration = 2; !last; ++iteration) {
    last = iteration == settings_.newton_iterations || has_settled(iteration == 2 ? rate : increment_);
    if (last) step.upwinding = upwinding;
    for_each_solved(
        [](const auto& left, const auto& source, const auto& done) { assign(left, or_zero(source) - done); },
        residual_, sources, rate);
    step_implicit_dynamics<Grid>(increment_, y, thermo_, step);
    for_each_solved([](const auto& done, const auto& more) { assign(done, done + more); }, rate, increment_);
  }
}

template <class Grid>
auto Equations<Grid>::make_implicit_rate() const -> Y {
  Y rate;
  rate.rho = make_field(grid_.centers(), "implicit density rate");
  rate.energy = make_field(grid_.centers(), "implicit energy rate");
  rate.w = make_field<Covariant3<Real>>(grid_.faces(), "implicit vertical velocity rate");
  if (settings_.implicit_mixing && mixing_.of_momentum)
    rate.u = make_field<Covariant12<Real>>(grid_.centers(), "implicit velocity rate");
  if (settings_.moisture) rate.water = make_field(grid_.centers(), "implicit water rate");
  rate.tracers = {grid_.centers(), static_cast<int>(settings_.tracers.size()), "implicit tracer rates"};
  return rate;
}

template <class Grid>
Fields<Grid> Equations<Grid>::fields_of(const Y& y) const {
  Fields<Grid> fields{y.rho, y.u, y.w, y.energy, y.water, {}};
  for (int k = 0; k < y.tracers.size(); ++k) fields.tracers[settings_.tracers[k].name] = y.tracers[k];
  return fields;
}

template <class Grid>
Conditions<Grid> Equations<Grid>::conditions(const Y& y, double t) const {
  assign(pressure_, thermo_.air.pressure(y.rho, thermo_.virtual_temperature));
  return {fields_of(y), thermo_.temperature, pressure_, t, *additions_.config};
}

#define MELTEMI_INSTANTIATE(Grid) template class Equations<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
