#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct ImplicitDynamics {
  using Real = typename Grid::Real;
  State<Grid> rate;
  State<Grid> y;
  Air<Real> air;
  FaceField<Real, ProfileGrid<Grid>> sponge;
  Real span;
  meltemi::Upwinding upwinding;
  Real dt;

  /// The flow through the levels as a function of w, with u and the density as they are now.
  MELTEMI_INLINE auto flow_from_w([[maybe_unused]] const auto& column) const {
    if constexpr (over_terrain<Grid>) {
      return [kept = column[crossflow(y)]](const auto& w) { return through_levels(kept, w); };
    } else {
      return [](const auto& w) { return w; };
    }
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto faces = [](const auto& x) { return to_faces(x, extrapolate()); };
    const auto jump = [](const auto& x) { return grad_z(x, extrapolate()); };

    const auto K = column[kinetic_energy(y)];
    const auto e = column[y.energy / y.rho];
    const auto T = air.temperature(e, K);
    const auto log_exner = column[air.log_exner(y.rho, T)];
    const auto exner = column[exp(log_exner)];
    const auto theta_excess = column[air.excess_temperature(T, exner) / exner];
    const auto phi_excess = column[air.excess_geopotential(log_exner, exner)];
    const auto rho_face = column[face_density(y.rho)];
    const auto h_face = column[faces(air.total_enthalpy(e, T))];

    // Density and energy follow from the new vertical velocity, with the values that it carries held fixed.
    const auto flow = flow_from_w(column);
    const auto rho_rate = [&](const auto& w) { return -div_z(rho_face * flow(w)); };
    const auto energy_rate = [&](const auto& w) { return -div_z(rho_face * h_face * flow(w)); };

    // That leaves one equation, linearised about y, for the rate of the vertical velocity.
    const auto x = make_vector<Covariant3>(face_unknown());
    const auto force = air.vertical_force(phi_excess, theta_excess, exner) - sponge * (y.w + span * x);
    const auto pressure_rate = air.pressure_change(y.rho, K, rho_rate(y.w + span * x),
                                                   energy_rate(y.w + span * x), kinetic_energy_change(y, x));
    const auto buoyancy_rate = air.cp * faces(T / exner) * faces(rho_rate(y.w + span * x)) * jump(exner);
    const auto w_rate = make_vector<Covariant3>(
        column[solve(x - force - span * (buoyancy_rate - jump(pressure_rate)) / faces(y.rho))]);

    column.store(rate.w, w_rate);
    column.store(y.w, y.w + span * w_rate);
    column.store(rate.rho, rho_rate(y.w));
    column.store(y.rho, y.rho + span * rate.rho);

    // The new state then trades centred advection of enthalpy for upwinded.
    const auto centred_rate = column[energy_rate(y.w)];
    const auto e_new = (y.energy + span * centred_rate) / y.rho;
    const auto h = column[air.total_enthalpy(e_new, air.temperature(e_new, kinetic_energy(y)))];
    const auto new_flow = flow_from_w(column)(y.w);
    const auto correction =
        column[face_density(y.rho) * (upwind(h, new_flow, upwinding, dt) - faces(h)) * new_flow];
    column.store(rate.energy, centred_rate - div_z(correction));
    column.store(y.energy, y.energy + span * rate.energy);
  }
};

}  // namespace

template <class Grid>
void step_implicit_dynamics(const State<Grid>& rate, const State<Grid>& y,
                            const Air<typename Grid::Real>& air,
                            const FaceField<typename Grid::Real, ProfileGrid<Grid>>& sponge, double span,
                            meltemi::Upwinding upwinding, double dt) {
  using Real = typename Grid::Real;
  for_each_column("implicit terms", y.rho.space().grid(),
                  ImplicitDynamics<Grid>{rate, y, air, sponge, static_cast<Real>(span), upwinding,
                                         static_cast<Real>(dt)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                      \
  template void step_implicit_dynamics(const State<Grid>&, const State<Grid>&, const Air<Grid::Real>&, \
                                       const FaceField<Grid::Real, ProfileGrid<Grid>>&, double,        \
                                       meltemi::Upwinding, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
