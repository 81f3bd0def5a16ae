#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/dynamics/vector_laplacian.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct SecondLaplacians {
  State<Grid> dy;
  CenterField<typename Grid::Real, Grid> rho;
  Laplacians<Grid> first;
  Viscosities<typename Grid::Real> nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto u = element[first.u];
    const auto damped = nu.divergence_damping * grad_div(u) - curl_curl(u);
    element.store(dy.u, dy.u - nu.momentum * horizontal(damped));
    element.store(dy.energy, dy.energy - nu.scalars * weak_div(rho * grad(first.static_energy)));
    element.store(dy.w, dy.w + interior(nu.momentum * (face_mass(rho * vertical(curl_curl(first.with_w()))) /
                                                       face_mass(rho))));
  }
};

}  // namespace

template <class Grid>
void add_hyperdiffusion(const State<Grid>& dy, const State<Grid>& y, const Laplacians<Grid>& laplacians,
                        const Viscosities<typename Grid::Real>& nu) {
  if constexpr (over_terrain<Grid>) {
    dss(laplacians.u, laplacians.static_energy);
  } else {
    dss(laplacians.u, laplacians.w, laplacians.static_energy);
  }
  for_each_element("hyperdiffusion", y.rho.space().grid(), SecondLaplacians<Grid>{dy, y.rho, laplacians, nu});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                   \
  template void add_hyperdiffusion(const State<Grid>&, const State<Grid>&, const Laplacians<Grid>&, \
                                   const Viscosities<Grid::Real>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
