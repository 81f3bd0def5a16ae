#include <meltemi/models/atmosphere/dynamics/limiter.hpp>
#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/models/atmosphere/stepping/schemes.hpp>
#include <meltemi/models/atmosphere/stepping/step_limit.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// ARS343 ends with explicit terms that no solve follows. Where a step resolves no vertical oscillation, all
/// that they add to w is an imbalance, and over strong shear it grows from step to step. The last stage,
/// which is at the same time, has the balanced w.
bool takes_stage_w(const Settings& s, const Numerics& numerics) {
  const Constants& c = s.constants;
  const double buoyancy_frequency = c.gravity / std::sqrt(c.heat_capacity * typical_temperature);
  return numerics.stepper == Stepper::ars343 && !s.domain.is_column() &&
         buoyancy_frequency * driver::seconds(s.dt) > 2;
}

/// Calls function(a, b, ...) for the fields that a Newton step changes.
template <class Function, class First, class... Others>
void for_each_solved(const Function& function, const First& first, const Others&... others) {
  function(first.rho, others.rho...);
  function(first.energy, others.energy...);
  function(first.w, others.w...);
  if (!first.water.empty()) function(first.water, others.water...);
}

/// The equations as an implicit-explicit problem.
template <class Grid>
class RungeKutta {
  using Real = typename Grid::Real;
  using Y = State<Grid>;

 public:
  explicit RungeKutta(Equations<Grid>& equations)
      : equations_(equations),
        numerics_(equations.numerics()),
        physics_(equations.physics()),
        thermo_(equations.thermodynamics()),
        dt_(driver::seconds(equations.settings().dt)),
        takes_stage_w_(takes_stage_w(equations.settings(), numerics_)),
        stepper_(scheme_of(numerics_.stepper), equations.state(), problem()) {
    const Grid& grid = equations.state().rho.space().grid();
    if constexpr (Grid::GridShape::has_nodes) {
      if (numerics_.hyperdiffusion)
        viscosities_ = uniform_viscosities(grid, hyperviscosities(equations.settings(), numerics_));
    }
    if (takes_stage_w_ && numerics_.limiter)
      stage_w_ = make_field<Covariant3<Real>>(grid.faces(), "w of a stage");
    if (numerics_.newton_iterations > 1) {
      residual_ = make_solved_rates();
      increment_ = make_solved_rates();
    }
  }
  RungeKutta(const RungeKutta&) = delete;
  RungeKutta& operator=(const RungeKutta&) = delete;

  void step(double t) {
    stepper_.step(t, dt_);
    if (!takes_stage_w_) return;
    const Y& y = equations_.state();
    y.w.array().copy_from(y.w.space().grid().context(), stage_w_.array());
    equations_.set_boundaries(y);
  }

 private:
  driver::Problem<Y> problem() {
    driver::Problem<Y> problem;
    if (!numerics_.limiter) {
      problem.explicit_tendency = [this](const Y& dy, const Y& y, double t) {
        explicit_tendency(dy, dy, y, t);
      };
    } else if constexpr (Grid::GridShape::has_nodes) {
      problem.both_tendencies = std::bind_front(&RungeKutta::explicit_tendency, this);
      problem.limit = [limiter = limiter_for(equations_.state(), equations_.settings().constants)](
                          const Y& y, const Y& before) {
        limiter.note_bounds(before);
        limiter.apply(y);
      };
    }
    problem.implicit_step = std::bind_front(&RungeKutta::implicit_step, this);
    problem.make_implicit_rate = [this] { return make_implicit_rate(); };
    problem.before_solve = [this](const Y& y, double t) {
      equations_.set_boundaries(y);
      if (numerics_.fluxes_each_stage) equations_.refresh_fluxes(y, t);
    };
    problem.after_stage = [this](const Y& y, double /*t*/) { equations_.set_boundaries(y); };
    if (numerics_.fluxes_each_stage) problem.tally = std::bind_front(&Physics<Grid>::account, &physics_);
    return problem;
  }

  /// `transport` takes what the limiter acts on. Without one it is dy.
  void explicit_tendency(const Y& dy, const Y& transport, const Y& y, double t) {
    equations_.diagnose_stage(y, thermo_.is_moist() || physics_.tendencies_need_temperature());
    if (!numerics_.limiter) {
      stage_w_ = y.w;
    } else if (takes_stage_w_) {
      // The stepper then uses the stage's fields again for its last sum.
      stage_w_.array().copy_from(y.w.space().grid().context(), y.w.array());
    }

    const Y dynamics{transport.rho, dy.u, dy.energy, dy.w, transport.water, transport.tracers};
    const Laplacians<Grid>& laplacians = equations_.laplacians();
    set_explicit_dynamics(dynamics, y, thermo_, equations_.rotation(), laplacians, equations_.winds());
    if constexpr (Grid::GridShape::has_nodes) set_tracer_advection(dynamics.tracers, laplacians.tracers, y);
    if (numerics_.hyperdiffusion) equations_.add_hyperdiffusion(dynamics, y.rho, viscosities_);
    equations_.add_forcing(dy, y, t);
    if (numerics_.frozen_wind) {
      assign(dy.u, Covariant12<Real>{});
      assign(dy.w, Covariant3<Real>{});
    }
  }

  void implicit_step(const Y& rate, const Y& y, double t, double span) const {
    physics_.solves() ? diagnose(thermo_, y) : note_hydrometeors(thermo_, y);
    const NewtonStep<Grid> step{Real(span),
                                Real(dt_),
                                numerics_.energy_upwinding,
                                physics_.slots().damping.w_rate,
                                equations_.implicit_sources(rate, y, t, span),
                                equations_.mass_flux(),
                                numerics_.frozen_wind};
    solve(rate, y, step);
    advect_tracers_vertically(rate, y, step, numerics_.tracer_upwinding, physics_.solves());

    // Slopes differ between the copies of a node. The rates get their DSS when they are summed.
    if constexpr (over_terrain<Grid>) {
      if (span == 0) return;
      dss(y.rho, y.energy, y.w);
      if (thermo_.is_moist()) dss(y.water);
      if (!rate.u.empty()) dss(y.u);
      dss(y.tracers);
    }
  }

  /// Each later Newton step solves for what the rates still lack. Only the last is followed by upwinding.
  void solve(const Y& rate, const Y& y, const NewtonStep<Grid>& whole) const {
    const auto iterate = [&](bool is_first, bool is_last) {
      NewtonStep<Grid> step = whole;
      if (!is_last) step.upwinding = Upwinding::centered;
      if (is_first) return step_implicit_dynamics(rate, y, thermo_, step);
      step.sources = residual_;
      for_each_solved([](const auto& left, const auto& source,
                         const auto& done) { assign(left, or_zero(source) - done); },
                      residual_, whole.sources, rate);
      step_implicit_dynamics(increment_, y, thermo_, step);
      for_each_solved([](const auto& done, const auto& more) { assign(done, done + more); }, rate,
                      increment_);
    };
    const auto has_settled = [&](bool is_first) {
      const Y& change = is_first ? rate : increment_;
      const auto is_small = [&](const auto& part, const auto& of) {
        return std::abs(whole.span) * largest_magnitude(part) <=
               numerics_.newton_tolerance * largest_magnitude(of);
      };
      return numerics_.newton_tolerance > 0 && is_small(change.rho, y.rho) &&
             is_small(change.energy, y.energy);
    };
    driver::impl::newton_loop(whole.span == 0 ? 1 : numerics_.newton_iterations,
                              driver::impl::Closing::one_more, iterate, has_settled);
  }

  [[nodiscard]] Y make_solved_rates() const {
    const Grid& grid = equations_.state().rho.space().grid();
    Y rate{.rho = make_field(grid.centers(), "implicit density rate"),
           .energy = make_field(grid.centers(), "implicit energy rate"),
           .w = make_field<Covariant3<Real>>(grid.faces(), "implicit vertical velocity rate")};
    if (thermo_.is_moist()) rate.water = make_field(grid.centers(), "implicit water rate");
    return rate;
  }

  [[nodiscard]] Y make_implicit_rate() const {
    const Y& y = equations_.state();
    Y rate = make_solved_rates();
    if (physics_.solves_for_wind())
      rate.u = make_field<Covariant12<Real>>(y.u.space(), "implicit velocity rate");
    rate.tracers = {y.rho.space(), y.tracers.size(), "implicit tracer rates"};
    return rate;
  }

  Equations<Grid>& equations_;
  const Numerics& numerics_;
  const Physics<Grid>& physics_;
  const Thermodynamics<Grid>& thermo_;
  double dt_;
  bool takes_stage_w_;
  driver::Stepper<Y> stepper_;
  Viscosities<Grid> viscosities_;
  FaceField<Covariant3<Real>, Grid> stage_w_;  // Of the latest stage.
  Y residual_, increment_;
};

}  // namespace

template <class Grid>
Advance runge_kutta_stepper(Equations<Grid>& equations) {
  return [scheme = std::make_shared<RungeKutta<Grid>>(equations)](double t) {
    scheme->step(t);
    return 1;
  };
}

#define MELTEMI_INSTANTIATE(Grid) template Advance runge_kutta_stepper(Equations<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
