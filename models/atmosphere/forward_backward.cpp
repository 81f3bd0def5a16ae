#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/atmosphere/dynamics/stage.hpp>
#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/models/atmosphere/forward_backward.hpp>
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
/// A flow that needs more has blown up.
constexpr int most_substeps = 8;

/// What transport changes, as a state for dss().
template <class Grid>
struct AllButU {
  const WholeState<Grid>& y;

  [[nodiscard]] auto fields() const {
    return std::tuple_cat(std::tie(y.rho, y.energy, y.w), std::tuple(y.water_if_moist()),
                          std::tie(y.tracers));
  }
};

template <class Grid>
class ForwardBackward {
  using Real = typename Grid::Real;
  using Y = WholeState<Grid>;

 public:
  ForwardBackward(Equations<Grid>& equations, const Y& y)
      : equations_(equations),
        settings_(equations.settings()),
        dt_(driver::seconds(settings_.dt)),
        fastest_wind_(fastest_wind_of_forward_backward(settings_)),
        hyperdiffusion_steps_(euler_steps_of_hyperdiffusion(settings_)),
        y_(y),
        first_(zeros_like(y, " of the first stage")),
        second_(zeros_like(y, " of the second stage")),
        earlier_wind_(y.u.space(), "earlier wind"),
        enthalpy_(y.rho.space(), "enthalpy"),
        vertical_{upwinding_of(settings_.energy_upwinding), equations.damping().w_rate,
                  equations.mass_flux()} {
    const Grid& grid = y.rho.space().grid();
    if (settings_.hyperdiffusion)
      viscosities_ = viscosities_of_euler_step(grid, settings_, dt_ / hyperdiffusion_steps_);
    if (settings_.limiter) limit_ = limiter_on(grid, settings_);
  }

  /// The slow terms come first, so that the step ends in balance.
  void operator()(double t) const {
    for (int k = 0; k < hyperdiffusion_steps_; ++k) hyperdiffuse();
    if (equations_.is_forced()) force(t);
    const int substeps = substeps_for_flow();
    for (int k = 0; k < substeps; ++k) {
      take_stage(first_, y_, stage_shares[0], dt_ / substeps);
      take_stage(second_, first_, stage_shares[1], dt_ / substeps);
      take_stage(y_, second_, stage_shares[2], dt_ / substeps);
    }
  }

 private:
  /// Keeps in `first_` what the limiter takes its bounds from.
  void note_bounds() const {
    assign(first_.rho, y_.rho);
    assign(first_.tracers, y_.tracers);
    if (!y_.water.empty()) assign(first_.water, y_.water);
  }

  void hyperdiffuse() const {
    const auto& thermo = equations_.thermodynamics();
    equations_.diagnose_stage(y_, !thermo.temperature.empty());
    if (limit_) {
      note_bounds();
    } else if (thermo.is_moist()) {
      assign(first_.rho, y_.rho);
    }
    set_laplacians<Grid>(equations_.laplacians(), y_, thermo);
    set_tracer_laplacians(equations_.laplacians().tracers, y_);
    equations_.add_hyperdiffusion(y_, thermo.is_moist() ? first_.rho : y_.rho, viscosities_);
    if (limit_) limit_(y_, first_);
    dss(y_);
    equations_.set_boundaries(y_);
  }

  void force(double t) const {
    equations_.diagnose_for_forcing(y_);
    meltemi::impl::discard_values(first_);
    equations_.add_forcing(first_, y_, t);
    const Y sources = equations_.implicit_sources(second_, y_, dt_);
    StateSum<Y> sum(y_);
    sum.add(dt_, first_);
    if (!sources.energy.empty()) sum.add(dt_, sources);
    assign_with_dss(y_, sum);
    equations_.set_boundaries(y_);
  }

  /// It follows from the state alone, so ranks and restarts agree on it.
  [[nodiscard]] int substeps_for_flow() const {
    const auto speed = sqrt(norm_squared(y_.u));
    const auto crossing = abs(crossing_rate(motion_of<Grid>(y_).flow(KeepNothing{})(y_.w)));
    const double needed =
        maximum(max(speed * (1 / fastest_wind_), to_centers(crossing) * (dt_ / most_levels)));
    return needed > 1 ? static_cast<int>(std::ceil(std::min<double>(needed, most_substeps))) : 1;
  }

  void take_stage(const Y& next, const Y& now, const StageShares& shares, double dt) const {
    const auto& thermo = equations_.thermodynamics();
    const Stage<Grid> stage{next,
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

    const bool limits = limit_ && &next == &y_;
    if (limits) note_bounds();
    transport_along_levels(stage);
    transport_tracers_along_levels(stage, next.tracers, now.tracers, y_.tracers);
    if (limits) limit_(y_, first_);
    dss(AllButU<Grid>{next});
    equations_.set_boundaries(next);

    solve_vertically(stage, thermo, vertical_);
    transport_tracers_through_levels(stage, next.tracers, now.tracers, vertical_.mass_flux,
                                     upwinding_of(settings_.tracer_upwinding));
    // Slopes differ between the copies of a node.
    if constexpr (over_terrain<Grid>) dss(AllButU<Grid>{next});
    equations_.set_boundaries(next);
  }

  Equations<Grid>& equations_;
  const Settings& settings_;
  double dt_;
  double fastest_wind_;
  int hyperdiffusion_steps_;
  Y y_, first_, second_;
  CenterField<Covariant12<Real>, Grid> earlier_wind_;
  CenterField<Real, Grid> enthalpy_;
  VerticalSolve<Grid> vertical_;
  Viscosities<Grid> viscosities_;
  std::function<void(const Y&, const Y&)> limit_;
};

}  // namespace

template <class Grid>
std::function<void(double)> forward_backward_stepper(Equations<Grid>& equations, const WholeState<Grid>& y) {
  return ForwardBackward<Grid>(equations, y);
}

#define MELTEMI_INSTANTIATE(Grid) \
  template std::function<void(double)> forward_backward_stepper(Equations<Grid>&, const WholeState<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
