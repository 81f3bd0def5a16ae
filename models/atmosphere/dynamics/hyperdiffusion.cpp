#include <meltemi/models/atmosphere/dynamics/hyperdiffusion.hpp>
#include <meltemi/models/atmosphere/dynamics/scalar_diffusion.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
MELTEMI_INLINE auto damped_w(const State<Grid>& dy, const auto& rho, const auto& nu,
                             const auto& twice_curled) {
  return dy.w + interior(nu * (face_mass(rho * vertical(twice_curled)) * reciprocal(face_mass(rho))));
}

template <class Grid>
struct SecondLaplacians {
  State<Grid> dy;
  CenterField<typename Grid::Real, Grid> rho;
  CenterField<typename Grid::Real, Grid> water_enthalpy;
  Laplacians<Grid> first;
  Stratification<Grid> heat, water;
  Viscosities<Grid> nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto u = element[first.u];
    const auto twice_curled = curl_curl(u);
    element.store(dy.u, dy.u - horizontal(nu.divergence * grad_div(u) - nu.vorticity * twice_curled));
    add_scalar_diffusion(element, dy, -nu.scalars * rho, grad(heat.horizontal_laplacian(first.static_energy)),
                         grad(water.horizontal_laplacian(first.water)), water_enthalpy);
    if constexpr (over_terrain<Grid>) {
      element.store(first.w, vertical(twice_curled));
    } else {
      element.store(dy.w, damped_w(dy, rho, nu.vorticity, curl_curl(first.w)));
    }
  }
};

}  // namespace

template <class Grid>
void add_hyperdiffusion(const State<Grid>& dy, const CenterField<typename Grid::Real, Grid>& rho,
                        const Thermodynamics<Grid>& thermo, const Laplacians<Grid>& laplacians,
                        const Stratifications<Grid>& stratifications, const Viscosities<Grid>& nu) {
  const auto dss_with = [&](const auto&... water) {
    if constexpr (over_terrain<Grid>) {
      dss(laplacians.u, laplacians.static_energy, water...);
    } else {
      dss(laplacians.u, laplacians.w, laplacians.static_energy, water...);
    }
  };
  thermo.is_moist() ? dss_with(laplacians.water) : dss_with();
  for_each_element("hyperdiffusion", rho.space().grid(),
                   SecondLaplacians<Grid>{dy, rho, thermo.water_enthalpy, laplacians, stratifications.heat,
                                          stratifications.water, nu});
  if constexpr (over_terrain<Grid>) assign(dy.w, damped_w(dy, rho, nu.vorticity, laplacians.w));
}

#define MELTEMI_INSTANTIATE(Grid)                                                            \
  template void add_hyperdiffusion(const State<Grid>&, const CenterField<Grid::Real, Grid>&, \
                                   const Thermodynamics<Grid>&, const Laplacians<Grid>&,     \
                                   const Stratifications<Grid>&, const Viscosities<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
