#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/dynamics/scalar_diffusion.hpp>
#include <meltemi/models/atmosphere/dynamics/viscosity.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct HorizontalViscosity {
  State<Grid> dy;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  Damping<Grid> damping;
  Stratification<Grid> heat, water;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto& nu = damping.horizontal_viscosity;
    const auto u = element[y.u];
    const auto curl_curl_u = horizontal(covariant(weak_curl(vertical(covariant(curl(u))))));
    element.store(dy.u, dy.u + nu * (grad_div(u) - curl_curl_u));
    element.store(dy.w, dy.w + damping.horizontal_viscosity_on_faces *
                                   make_vector<Covariant3>(laplacian(component<0>(y.w))));
    add_scalar_diffusion(element, dy, nu * y.rho,
                         heat.horizontal_grad(thermo.air.static_energy(thermo.diffused_temperature)),
                         water.horizontal_grad(y.water / y.rho), thermo.water_enthalpy);
  }
};

}  // namespace

template <class Grid>
void add_viscosity(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                   const Damping<Grid>& damping, const Stratifications<Grid>& stratifications) {
  for_each_element(
      "viscosity", y.rho.space().grid(),
      HorizontalViscosity<Grid>{dy, y, thermo, damping, stratifications.heat, stratifications.water});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                  \
  template void add_viscosity(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                              const Damping<Grid>&, const Stratifications<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
