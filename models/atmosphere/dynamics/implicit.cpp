#include <meltemi/models/atmosphere/dynamics/implicit_kernel.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
void step_implicit_dynamics(const State<Grid>& rate, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                            const NewtonStep<Grid>& step) {
  if (thermo.is_moist() || !step.sources.energy.empty() || !step.mass_flux.empty() || step.frozen_wind) {
    launch_general<Grid>({rate, y, thermo, step});
  } else {
    for_each_column("implicit terms", y.rho.space().grid(),
                    ImplicitDynamics<Grid, true>{rate, y, thermo, step});
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                                           \
  template void step_implicit_dynamics(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                       const NewtonStep<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
