#include <meltemi/models/atmosphere/dynamics/implicit_kernel.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
void launch_general(const ImplicitDynamics<Grid, false>& kernel) {
  for_each_column("implicit terms", kernel.y.rho.space().grid(), kernel);
}

#define MELTEMI_INSTANTIATE(Grid) template void launch_general(const ImplicitDynamics<Grid, false>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
