#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/atmosphere/forward_backward.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
double total_of(const Account<Grid>& account) {
  return integral(account.total) + integral(account.remainder);
}

template <class Grid>
std::function<int(double t)> stepper_of(Equations<Grid>& equations, const WholeState<Grid>& y) {
  const Settings& settings = equations.settings();
  if constexpr (Grid::GridShape::has_nodes) {
    if (settings.stepper == Stepper::forward_backward) return forward_backward_stepper(equations, y);
  }
  return [stepper = driver::Stepper<WholeState<Grid>>(scheme_of(settings.stepper), y, equations.problem()),
          dt = driver::seconds(settings.dt)](double t) {
    stepper.step(t, dt);
    return 1;
  };
}

}  // namespace

template <class Grid>
Simulation<Grid>::Simulation(const Grid& grid, const Settings& settings, const Additions& additions)
    : settings_(settings),
      y_(initial_state(grid, settings, additions)),
      equations_(grid, settings, additions),
      advance_(stepper_of(equations_, y_)) {
  equations_.set_boundaries(y_);
  prepare_step(true);
}

template <class Grid>
void Simulation<Grid>::step() {
  const int parts = advance_(time());
  divisions_ = {divisions_.steps + (parts > 1 ? 1 : 0), std::max(divisions_.most_parts, parts)};
  equations_.close_step(y_);
  const driver::Duration before = std::exchange(elapsed_, elapsed_ + settings_.dt);
  prepare_step(elapsed_ / settings_.dt_rad > before / settings_.dt_rad);
}

template <class Grid>
double Simulation<Grid>::mass_budget() const {
  return integral(y_.rho) - (settings_.moisture ? total_of(equations_.physics().accounts.water) : 0);
}

template <class Grid>
double Simulation<Grid>::energy_budget() const {
  return integral(y_.energy) - total_of(equations_.physics().accounts.energy);
}

template <class Grid>
double Simulation<Grid>::water_budget() const {
  return water() - total_of(equations_.physics().accounts.water);
}

template <class Grid>
double Simulation<Grid>::water() const {
  return integral(y_.water);
}

template <class Grid>
double Simulation<Grid>::energy_magnitude() const {
  return integral(abs(y_.energy));
}

#define MELTEMI_INSTANTIATE(Grid) template class Simulation<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
