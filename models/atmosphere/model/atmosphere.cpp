#include <meltemi/models/atmosphere/cases/initial_state.hpp>
#include <meltemi/models/atmosphere/domain/grids.hpp>
#include <meltemi/models/atmosphere/model/atmosphere.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
Advance stepper_of(Equations<Grid>& equations) {
  if constexpr (Grid::GridShape::has_nodes) {
    if (equations.numerics().stepper == Stepper::forward_backward) return forward_backward_stepper(equations);
  }
  return runge_kutta_stepper(equations);
}

}  // namespace

template <class Grid>
Atmosphere<Grid>::Atmosphere(const Context& context, const Blueprint& blueprint)
    : start(blueprint.settings.t_start),
      blueprint_(blueprint),
      y_(initial_state(make_grid<Grid>(context, blueprint.settings.domain, blueprint.settings.constants),
                       blueprint_.config, blueprint_.settings, blueprint_.start)),
      physics_(blueprint_.processes, blueprint_.config, blueprint_.settings, y_),
      equations_(y_, blueprint_.settings, blueprint_.numerics, physics_),
      advance_(stepper_of(equations_)) {
  // Processes may have set their species.
  if (y_.tracers.size() > std::ssize(blueprint.start.tracers)) make_continuous(y_);
  equations_.set_boundaries(y_);
  equations_.prepare_step(start, driver::Duration(-1), elapsed);
}

template <class Grid>
void Atmosphere<Grid>::step() {
  const int parts = advance_(driver::seconds(start + elapsed));
  divisions_ = {divisions_.steps + (parts > 1 ? 1 : 0), std::max(divisions_.most_parts, parts)};
  equations_.close_step();
  const driver::Duration before = std::exchange(elapsed, elapsed + blueprint_.settings.dt);
  equations_.prepare_step(start, before, elapsed);
}

template <class Grid>
void Atmosphere<Grid>::resume() {
  for (const auto& action : physics_.hooks().after_restores) action();
  equations_.set_boundaries(y_);
  equations_.prepare_step(start, elapsed, elapsed);
}

#define MELTEMI_INSTANTIATE(Grid) template class Atmosphere<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
