#include <numbers>

#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/dynamics/damping.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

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
    auto energy_flux = element[heat.horizontal_grad(thermo.air.static_energy(thermo.temperature))];
    if (thermo.is_moist()) {
      const auto water_flux = element[water.horizontal_grad(y.water / y.rho)];
      const auto moistening = weak_div(nu * y.rho * water_flux);
      element.store(dy.water, dy.water + moistening);
      element.store(dy.rho, dy.rho + moistening);
      energy_flux = energy_flux + thermo.water_enthalpy * water_flux;
    }
    element.store(dy.energy, dy.energy + weak_div(nu * y.rho * energy_flux));
  }
};

/// For dry air on flat ground, with free slip and no flux of heat at both ends.
template <class Grid>
void add_vertical_viscosity(const WholeState<Grid>& dy, const WholeState<Grid>& y,
                            const Thermodynamics<Grid>& thermo, double nu) {
  const auto mixed = [&](const auto& x) {
    return nu * div_z(face_density(y.rho) * grad_z(x, extrapolate()));
  };
  assign(dy.u, dy.u + make_vector<Covariant12>(mixed(component<0>(y.u)), mixed(component<1>(y.u))) / y.rho);
  assign(dy.energy, dy.energy + mixed(thermo.air.static_energy(thermo.temperature)));
  assign(dy.tracers, dy.tracers + mixed(y.tracers / y.rho));
  assign(dy.w, dy.w + nu * covariant(upward(div_z(grad_z(component<0>(local(y.w))), set_divergence(0)))));
}

}  // namespace

template <class Grid>
Damping<Grid> make_damping(const Grid& grid, const Settings& settings) {
  const Parameters& c = settings.parameters;
  const ProfileGrid<Grid> profiles = profile_grid(grid);
  // It rises from `floor` at the height `start` to `floor + peak` at the lid.
  const auto sponge = [&](const auto& space, double start, double peak, double floor = 0) {
    const auto z = height() - settings.flat_ground;
    const auto phase = std::numbers::pi / 2 / (settings.z_max - start) * (z - start);
    return evaluate(space, floor + where(z > start, peak * power<2>(sin(phase)), 0), "damping");
  };
  Damping<Grid> damping;
  damping.w_rate =
      sponge(profiles.faces(), c.rayleigh_height, settings.rayleigh_sponge ? c.rayleigh_w_rate : 0);
  assign(damping.w_rate, interior(damping.w_rate));  // on the lid, u sets w
  if (settings.rayleigh_sponge && c.rayleigh_u_rate > 0) {
    damping.u_rate = sponge(profiles.centers(), c.rayleigh_height, c.rayleigh_u_rate);
  }
  if (settings.viscous_sponge || settings.viscosity > 0) {
    const double peak = settings.viscous_sponge ? c.sponge_viscosity : 0;
    damping.horizontal_viscosity = sponge(profiles.centers(), c.viscous_height, peak, settings.viscosity);
    damping.horizontal_viscosity_on_faces =
        sponge(profiles.faces(), c.viscous_height, peak, settings.viscosity);
  }
  damping.vertical_viscosity = static_cast<typename Grid::Real>(settings.viscosity);
  return damping;
}

template <class Grid>
void add_damping(const WholeState<Grid>& dy, const WholeState<Grid>& y, const Thermodynamics<Grid>& thermo,
                 const Damping<Grid>& damping,
                 [[maybe_unused]] const Stratifications<Grid>& stratifications) {
  if (!damping.u_rate.empty()) assign(dy.u, dy.u - damping.u_rate * y.u);
  if constexpr (Grid::GridShape::has_nodes) {
    if (!damping.horizontal_viscosity.empty()) {
      for_each_element(
          "viscosity", y.rho.space().grid(),
          HorizontalViscosity<Grid>{dy, y, thermo, damping, stratifications.heat, stratifications.water});
    }
  }
  if constexpr (!over_terrain<Grid>) {
    if (damping.vertical_viscosity > 0) add_vertical_viscosity(dy, y, thermo, damping.vertical_viscosity);
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template Damping<Grid> make_damping(const Grid&, const Settings&);                                       \
  template void add_damping(const WholeState<Grid>&, const WholeState<Grid>&, const Thermodynamics<Grid>&, \
                            const Damping<Grid>&, const Stratifications<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
