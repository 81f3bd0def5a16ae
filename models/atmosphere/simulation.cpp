#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>

namespace meltemi::atmosphere::impl {
namespace {

driver::Scheme scheme_of(Stepper stepper) {
  if (stepper == Stepper::ars222) return driver::Scheme::ars222();
  return stepper == Stepper::ssp333 ? driver::Scheme::ssp333() : driver::Scheme::ars343();
}

}  // namespace

template <class Grid>
Simulation<Grid>::Simulation(const Grid& grid, const Settings& settings)
    : grid_(grid),
      settings_(settings),
      y_(initial_state(grid, settings)),
      equations_(grid, settings),
      stepper_(scheme_of(settings.stepper), y_, equations_.problem()) {
  equations_.set_boundaries(y_);
  refresh_fluxes(true);
}

template <class Grid>
void Simulation<Grid>::step() {
  stepper_.step(seconds(elapsed_), seconds(settings_.dt));
  account_for_step(grid_, equations_.physics(), seconds(settings_.dt));
  const driver::Duration before = std::exchange(elapsed_, elapsed_ + settings_.dt);
  refresh_fluxes(elapsed_ / settings_.dt_rad > before / settings_.dt_rad);
}

template <class Grid>
void Simulation<Grid>::refresh_fluxes(bool radiation_is_due) const {
  if (settings_.radiation == Radiation::gray && radiation_is_due) {
    update_gray_radiation(equations_.physics(), y_, settings_);
  }
  if (settings_.surface_fluxes) update_surface_fluxes(equations_.physics(), y_, settings_);
}

template <class Grid>
Budget Simulation<Grid>::budget() const {
  return {integral(y_.rho), integral(y_.energy) - integral(equations_.physics().energy_received)};
}

#define MELTEMI_INSTANTIATE(Grid) template class Simulation<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
