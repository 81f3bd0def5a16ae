#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct SlopingWinds {
  Winds<Grid> winds;
  State<Grid> y;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto along = element[along_levels(y)];
    const auto K = element[kinetic_energy(y)];
    const auto through = element[motion_of(y).mass_flow()];
    element.store(winds.along_levels, along);
    element.store(winds.kinetic_energy, K);
    element.store(winds.through_levels, through);
  }
};

/// A branch on moisture would cost dry air a tenth of this kernel's time on a GPU.
template <class Grid, bool Moist>
struct ExplicitDynamics {
  using Real = typename Grid::Real;
  State<Grid> dy;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  SurfaceField<UVW<Real>, Grid> rotation;
  Laplacians<Grid> laplacians;
  Winds<Grid> winds;

  MELTEMI_INLINE void operator()(const auto& element) const {
    if constexpr (over_terrain<Grid>) {
      compute(element, winds.kinetic_energy, winds.along_levels, winds.through_levels);
    } else {
      compute(element, kinetic_energy(y), along_levels(y), face_mass(y.rho) * contravariant(y.w));
    }
  }

  MELTEMI_INLINE void compute(const auto& element, const auto& kinetic, const auto& along,
                              const auto& through) const {
    const Air<Real>& air = thermo.air;
    const auto rho = element[y.rho];
    const auto u = element[y.u];
    const auto velocity = element[along];
    const auto e = y.energy / rho;
    const auto K = element[kinetic];
    const auto T = Moist ? element[thermo.virtual_temperature] : air.temperature(e, K);

    // Horizontal advection of mass, energy and water.
    const auto inflow = element[-y.rho * along];
    element.store(dy.rho, weak_div(inflow));
    element.store(dy.energy, split_div(inflow, air.total_enthalpy(e, T)));

    const auto log_exner = air.log_exner(rho, T);
    const auto exner = exp(log_exner);
    if constexpr (Moist) {
      const auto q = y.water * reciprocal(rho);
      element.store(dy.water, split_div(inflow, q));
      if (!laplacians.u.empty()) element.store(laplacians.water, laplacian(q));
    }
    const auto T_excess = air.excess_temperature(T, exner);
    const auto phi_excess = air.excess_geopotential(log_exner, exner);
    if (!laplacians.u.empty()) {
      const auto warmth = Moist ? T_excess + (thermo.temperature - T) : T_excess;
      element.store(laplacians.static_energy, laplacian(air.cp * warmth + phi_excess));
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
                            to_centers(cross(through, horizontal_vorticity)) / (y.rho * volume()));
    element.store(dy.w, interior(cross(to_faces(along, extrapolate()), horizontal_vorticity) -
                                 grad_z(kinetic, extrapolate())));
  }
};

}  // namespace

template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians, const Winds<Grid>& room) {
  const Grid& grid = y.rho.space().grid();
  if constexpr (over_terrain<Grid>) for_each_element("winds", grid, SlopingWinds<Grid>{room, y});
  if (thermo.is_moist()) {
    for_each_element("explicit terms", grid,
                     ExplicitDynamics<Grid, true>{dy, y, thermo, rotation, laplacians, room});
  } else {
    for_each_element("explicit terms", grid,
                     ExplicitDynamics<Grid, false>{dy, y, thermo, rotation, laplacians, room});
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template void set_explicit_dynamics(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const SurfaceField<UVW<Grid::Real>, Grid>&, const Laplacians<Grid>&, \
                                      const Winds<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
