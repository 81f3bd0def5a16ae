#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/atmosphere/dynamics/limiter.hpp>
#include <meltemi/models/atmosphere/dynamics/stage.hpp>
#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/models/atmosphere/stepping/schemes.hpp>
#include <meltemi/models/atmosphere/stepping/step_limit.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {
namespace {

struct StageShares {
  double of_step;
  /// In the wind that carries mass; the rest is the old state's.
  double of_next, of_now;
};

// From a search for the longest stable step; docs/equations.md has the method.
constexpr std::array<StageShares, 3> stage_shares{{{0.3, 0.85, 0}, {0.5, 0.6, 0.15}, {1, 0.25, 0.5}}};

/// That the flow may cross in a step.
constexpr double most_levels = 1.2;
/// The same for the one step that takes tracers through the levels.
constexpr double most_levels_of_tracers = 0.9;
/// A flow that needs more has blown up.
constexpr int most_substeps = 8;

int steps_for(double needed) {
  return needed > 1 ? static_cast<int>(std::ceil(std::min<double>(needed, most_substeps))) : 1;
}

/// What transport changes, as a state for dss().
template <class Grid>
struct AllButU {
  const State<Grid>& y;
  const CenterBundle<Grid>& tracers;

  [[nodiscard]] auto fields() const {
    return std::tuple_cat(std::tie(y.rho, y.energy, y.w),
                          std::tuple(std::span(&y.water, y.water.empty() ? 0 : 1)), std::tie(tracers));
  }
};

template <class Grid>
class ForwardBackward {
  using Real = typename Grid::Real;
  using Y = State<Grid>;

 public:
  ForwardBackward(Equations<Grid>& equations, const Y& y)
      : equations_(equations),
        numerics_(equations.numerics()),
        dt_(driver::seconds(equations.settings().dt)),
        fastest_wind_(fastest_wind_of_forward_backward(equations.settings())),
        hyperdiffusion_steps_(euler_steps_of_hyperdiffusion(equations.settings(), numerics_)),
        y_(y),
        first_(zeros_like(y, " of the first stage")),
        second_(zeros_like(y, " of the second stage")),
        earlier_wind_(y.u.space(), "earlier wind"),
        enthalpy_(y.rho.space(), "enthalpy"),
        vertical_{numerics_.energy_upwinding, equations.physics().slots().damping.w_rate, {}} {
    const Settings& settings = equations.settings();
    if (numerics_.limiter) limiter_ = limiter_for(y, settings.constants);
    if (numerics_.hyperdiffusion)
      viscosities_ = viscosities_of_euler_step(y.rho.space().grid(), hyperviscosities(settings, numerics_),
                                               dt_ / hyperdiffusion_steps_,
                                               horizontal_wavenumbers(settings.domain).of_laplacian);
    if (!y.tracers.empty()) per_mass_ = make_field(y.rho.space(), "inverse density of the tracers");
  }

  /// The slow terms come first, so that the step ends in balance.
  int operator()(double t) const {
    if (equations_.physics().acts()) force(t);
    if (numerics_.limiter) limiter_.note_bounds(y_);
    for (int k = 0; k < hyperdiffusion_steps_; ++k) hyperdiffuse();
    const double haste = haste_of_flow();
    const int substeps = steps_for(haste);
    const double dt = dt_ / substeps;
    for (int k = 0; k < substeps; ++k) {
      if (k > 0 && numerics_.limiter) limiter_.note_bounds(y_);
      if (!per_mass_.empty()) assign(per_mass_, reciprocal(y_.rho));
      take_early_stage(first_, y_, stage_shares[0], dt);
      take_early_stage(second_, first_, stage_shares[1], dt);
      take_last_stage(dt, steps_for(haste / substeps * (most_levels / most_levels_of_tracers)));
    }
    return substeps;
  }

 private:
  void force(double t) const {
    equations_.diagnose_stage(y_, true);
    meltemi::impl::discard_values(first_);
    equations_.add_forcing(first_, y_, t);
    const auto implicit_sources = [&] { return equations_.implicit_sources(second_, y_, t + dt_, dt_); };
    if (!equations_.physics().solves()) return take_euler_step(first_, implicit_sources());
    // Implicit mixing must see what the explicit terms have done. Side by side, both would remove the same
    // wiggle, and so overturn it.
    take_euler_step(first_, {});
    equations_.diagnose_stage(y_, true);
    take_euler_step(implicit_sources(), {});
  }

  void take_euler_step(const Y& rate, const Y& more) const {
    StateSum<Y> sum(y_);
    sum.add(dt_, rate);
    if (!more.energy.empty()) sum.add(dt_, more);
    assign_with_dss(y_, sum);
    equations_.set_boundaries(y_);
  }

  void hyperdiffuse() const {
    const auto& thermo = equations_.thermodynamics();
    equations_.diagnose_stage(y_, !thermo.temperature.empty());
    if (thermo.is_moist()) assign(first_.rho, y_.rho);
    set_laplacians<Grid>(equations_.laplacians(), y_, thermo);
    set_tracer_laplacians(equations_.laplacians().tracers, y_);
    equations_.add_hyperdiffusion(y_, thermo.is_moist() ? first_.rho : y_.rho, viscosities_);
    make_continuous(y_);
    equations_.set_boundaries(y_);
  }

  /// The step, over the longest that the flow allows. It follows from the state alone, so ranks and restarts
  /// agree on it.
  [[nodiscard]] double haste_of_flow() const {
    const auto speed = sqrt(norm_squared(y_.u));
    const auto crossing = abs(crossing_rate(motion_of<Grid>(y_).flow(KeepNothing{})(y_.w)));
    return maximum(max(speed * (1 / fastest_wind_), to_centers(crossing) * (dt_ / most_levels)));
  }

  /// Tracers keep to their levels in it, and so does the density that gives their mixing ratios.
  void take_early_stage(const Y& next, const Y& now, const StageShares& shares, double dt) const {
    const Stage<Grid> stage = advance_along_levels(next, now, shares, dt);
    if (!per_mass_.empty()) assign(per_mass_, reciprocal(next.rho));
    solve_vertically(stage, equations_.thermodynamics(), vertical_);
    settle_over_terrain(next, {});
  }

  void take_last_stage(double dt, int steps_of_tracers) const {
    const Stage<Grid> stage = advance_along_levels(y_, second_, stage_shares[2], dt);
    VerticalSolve<Grid> vertical = vertical_;
    vertical.mass_flux = equations_.mass_flux();
    solve_vertically(stage, equations_.thermodynamics(), vertical);
    transport_tracers_through_levels(y_, vertical.mass_flux, numerics_.tracer_upwinding, dt,
                                     steps_of_tracers);
    settle_over_terrain(y_, y_.tracers);
  }

  [[nodiscard]] Stage<Grid> advance_along_levels(const Y& next, const Y& now, const StageShares& shares,
                                                 double dt) const {
    const auto& thermo = equations_.thermodynamics();
    Stage<Grid> stage{next,
                      now,
                      y_,
                      Real(shares.of_step * dt),
                      Real(shares.of_next),
                      Real(shares.of_now),
                      Real(1 - shares.of_next - shares.of_now),
                      earlier_wind_,
                      enthalpy_};
    equations_.diagnose_stage(now, thermo.is_moist());
    advance_momentum(stage, thermo, equations_.rotation(), equations_.winds());
    dss(next.u);
    transport_along_levels(stage);
    transport_tracers_along_levels(stage, next.tracers, now.tracers, y_.tracers, per_mass_);
    if (numerics_.limiter && &next == &y_) limiter_.apply(y_);
    dss(AllButU<Grid>{next, next.tracers});
    equations_.set_boundaries(next);
    return stage;
  }

  /// Slopes differ between the copies of a node.
  void settle_over_terrain([[maybe_unused]] const Y& y,
                           [[maybe_unused]] const CenterBundle<Grid>& tracers) const {
    if constexpr (over_terrain<Grid>) {
      dss(AllButU<Grid>{y, tracers});
      equations_.set_boundaries(y);
    }
  }

  Equations<Grid>& equations_;
  const Numerics& numerics_;
  double dt_;
  double fastest_wind_;
  int hyperdiffusion_steps_;
  Y y_, first_, second_;
  CenterField<Covariant12<Real>, Grid> earlier_wind_;
  CenterField<Real, Grid> enthalpy_, per_mass_;
  VerticalSolve<Grid> vertical_;
  Viscosities<Grid> viscosities_;
  Limiter<Grid> limiter_;
};

}  // namespace

template <class Grid>
Advance forward_backward_stepper(Equations<Grid>& equations) {
  return ForwardBackward<Grid>(equations, equations.state());
}

#define MELTEMI_INSTANTIATE(Grid) template Advance forward_backward_stepper(Equations<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
