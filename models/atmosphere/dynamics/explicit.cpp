#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/dynamics/vector_laplacian.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct ExplicitDynamics {
  using Real = typename Grid::Real;
  State<Grid> dy;
  State<Grid> y;
  Air<Real> air;
  SurfaceField<UVW<Real>, Grid> rotation;
  Laplacians<Grid> laplacians;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto rho = element[y.rho];
    const auto u = element[y.u];
    const auto velocity = element[along_levels(y)];
    const auto e = y.energy / rho;
    const auto K = element[kinetic_energy(y)];
    const auto T = air.temperature(e, K);

    // Horizontal advection of mass and energy.
    const auto inflow = element[-y.rho * along_levels(y)];
    element.store(dy.rho, weak_div(inflow));
    element.store(dy.energy, split_div(inflow, air.total_enthalpy(e, T)));

    const auto log_exner = air.log_exner(rho, T);
    const auto exner = exp(log_exner);
    const auto T_excess = air.excess_temperature(T, exner);
    const auto phi_excess = air.excess_geopotential(log_exner, exner);
    if (!laplacians.u.empty()) {
      element.store(laplacians.static_energy, laplacian(air.cp * T_excess + phi_excess));
      if constexpr (over_terrain<Grid>) {
        element.store(laplacians.u, grad_div(velocity) - curl_curl(u + to_centers(y.w)));
      } else {
        element.store(laplacians.u, grad_div(velocity) - curl_curl(u));
        element.store(laplacians.w, -curl_curl(to_centers(y.w)));
      }
    }

    // Momentum in vector-invariant form, with the pressure gradient in split form.
    const auto theta_excess = T_excess / exner;
    const auto gradients = grad(K + phi_excess + air.cp / 2 * T_excess) +
                           air.cp / 2 * (theta_excess * grad(exner) - exner * grad(theta_excess));
    const auto vertical_vorticity = weak_curl(u) + vertical(contravariant(rotation));
    const auto horizontal_vorticity =
        weak_curl(y.w) + (curl_z(y.u, extrapolate()) + horizontal(contravariant(rotation)));
    element.store(dy.u, cross(velocity, vertical_vorticity) - gradients +
                            to_centers(cross(face_mass(y.rho) * through_levels(y), horizontal_vorticity)) /
                                (y.rho * jacobian()));
    element.store(dy.w, interior(cross(to_faces(along_levels(y), extrapolate()), horizontal_vorticity) -
                                 grad_z(kinetic_energy(y), extrapolate())));
  }
};

}  // namespace

template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Air<typename Grid::Real>& air,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians) {
  for_each_element("explicit terms", y.rho.space().grid(),
                   ExplicitDynamics<Grid>{dy, y, air, rotation, laplacians});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                     \
  template void set_explicit_dynamics(const State<Grid>&, const State<Grid>&, const Air<Grid::Real>&, \
                                      const SurfaceField<UVW<Grid::Real>, Grid>&, const Laplacians<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
