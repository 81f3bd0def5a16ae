#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct SlopingWinds {
  Winds<Grid> winds;
  State<Grid> y;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto motion = motion_of(y, [&](const auto& x) { return column[x]; });
    column.store(winds.along_levels, along_levels(y));
    column.store(winds.kinetic_energy, motion.kinetic_energy());
    column.store(winds.through_levels, face_mass(y.rho) * motion.flow(column)(y.w));
  }
};

template <class Grid>
struct ExplicitDynamics {
  using Real = typename Grid::Real;
  State<Grid> dy;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  SurfaceField<UVW<Real>, Grid> rotation;
  Laplacians<Grid> laplacians;
  Winds<Grid> winds;

  /// Half of saturation, on the reference profile.
  [[nodiscard]] MELTEMI_INLINE auto reference_humidity() const {
    const auto half_saturated = [this]<class Number>(const Number& rho, const Number& T_virtual) {
      const Air<Real>& air = thermo.air;
      const Number T = air.reference_temperature(exp(air.log_exner(rho, T_virtual)));
      const Number most = thermo.water.saturation(T, rho * T_virtual * reciprocal(T), Real(1));
      return where(air.pressure(rho, T_virtual) < Real(25000), Number(0), Real(0.5) * most);
    };
    return packwise(half_saturated, y.rho, thermo.virtual_temperature);
  }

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
    const bool moist = thermo.is_moist();
    // Water comes first and shares no locals, so that dry air keeps all the registers.
    if (moist) {
      const auto q = element[y.water * reciprocal(y.rho)];
      element.store(dy.water, split_div(element[-y.rho * along], q));
      if (!laplacians.u.empty()) element.store(laplacians.water, laplacian(q - reference_humidity()));
    }

    const auto rho = element[y.rho];
    const auto u = element[y.u];
    const auto velocity = element[along];
    const auto e = y.energy / rho;
    const auto K = element[kinetic];
    const auto T = moist ? element[thermo.virtual_temperature] : air.temperature(e, K);

    // Horizontal advection of mass and energy.
    const auto inflow = element[-y.rho * along];
    element.store(dy.rho, weak_div(inflow));
    element.store(dy.energy, split_div(inflow, air.total_enthalpy(e, T)));

    const auto log_exner = air.log_exner(rho, T);
    const auto exner = exp(log_exner);
    const auto T_excess = air.excess_temperature(T, exner);
    const auto phi_excess = air.excess_geopotential(log_exner, exner);
    if (!laplacians.u.empty()) {
      const auto warmth = moist ? T_excess + (thermo.temperature - T) : T_excess;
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
                            to_centers(cross(through, horizontal_vorticity)) / (y.rho * jacobian()));
    element.store(dy.w, interior(cross(to_faces(along, extrapolate()), horizontal_vorticity) -
                                 grad_z(kinetic, extrapolate())));
  }
};

}  // namespace

template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians, const Winds<Grid>& room) {
  if constexpr (over_terrain<Grid>)
    for_each_column("winds", y.rho.space().grid(), SlopingWinds<Grid>{room, y});
  for_each_element("explicit terms", y.rho.space().grid(),
                   ExplicitDynamics<Grid>{dy, y, thermo, rotation, laplacians, room});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template void set_explicit_dynamics(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const SurfaceField<UVW<Grid::Real>, Grid>&, const Laplacians<Grid>&, \
                                      const Winds<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
