#include <numbers>

#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/models/atmosphere/physics/physics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Bulk fluxes of heat and momentum between the ground and the lowest centre.
template <class Grid>
struct BulkFluxes {
  using Real = typename Grid::Real;
  Physics<Grid> physics;
  State<Grid> y;
  Air<Real> air;
  Real exchange_coefficient;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& T_ground = physics.ground.temperature;
    const auto T = column[air.temperature(y)];
    const auto lifting = air.g * (height() - physics.ground.height);
    const auto rho_ground = y.rho * T / T_ground * exp(2 * lifting / (air.R * (T + T_ground)));
    const auto mass_exchange = column[rho_ground * exchange_coefficient * max(sqrt(norm_squared(y.u)), 1)];
    column.store(physics.surface.heat, at_bottom(mass_exchange * (air.cp * (T_ground - T) - lifting)));
    column.store(physics.surface.momentum, at_bottom(-mass_exchange * local(y.u)));
  }
};

template <class Grid>
struct FluxConvergence {
  State<Grid> dy;
  CenterField<typename Grid::Real, Grid> rho;
  Physics<Grid> physics;

  MELTEMI_INLINE void operator()(const auto& column) const {
    if (!physics.radiation.longwave_up.empty()) {
      column.store(dy.energy, dy.energy - div_z(physics.radiation.net_upward() / power<2>(radius_ratio())));
    }
    if (!physics.surface.heat.empty()) {
      const auto into_lowest_cell = -div_z(at_faces(0), set_value(1), set_value(0));
      column.store(dy.energy, dy.energy + into_lowest_cell * physics.surface.heat);
      column.store(dy.u, dy.u + into_lowest_cell / rho * covariant(physics.surface.momentum));
    }
  }
};

template <class Grid>
struct EnergyAccount {
  Physics<Grid> physics;
  typename Grid::Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& received = physics.energy_received;
    if (!physics.radiation.longwave_up.empty()) {
      const auto net = physics.radiation.net_upward();
      column.store(received, received + dt * (at_bottom(net) - at_top(net)));
    }
    if (!physics.surface.heat.empty()) {
      const auto ground_area = at_bottom(at_faces(power<2>(radius_ratio())));
      column.store(received, received + dt * ground_area * physics.surface.heat);
    }
  }
};

template <class Grid>
bool is_active(const Physics<Grid>& physics) {
  return !physics.radiation.longwave_up.empty() || !physics.surface.heat.empty();
}

}  // namespace

template <class Grid>
Physics<Grid> make_physics(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  constexpr double warm_belt = 26 * std::numbers::pi / 180;
  const Parameters& c = settings.parameters;
  const bool sphere = settings.geometry == Geometry::sphere;
  const auto on_surface = [&](const auto& x, const char* name) { return evaluate(grid.surface(), x, name); };
  Physics<Grid> physics;
  Ground<Grid>& ground = physics.ground;
  ground.height = make_field(grid.surface(), "ground height");
  if constexpr (over_terrain<Grid>) assign(ground.height, evaluate(grid.faces(), height()).level(0));
  // All else stands on the equator.
  const auto latitudes = sphere ? on_surface(site_latitude<Grid>(), "latitude") : make_field(grid.surface());
  const double lapse_rate = sphere ? 0.0065 : 0;
  ground.temperature =
      on_surface(271 + 29 * exp(-0.5 * power<2>(latitudes / warm_belt)) - lapse_rate * ground.height,
                 "ground temperature");
  ground.standard_pressure =
      on_surface(c.sea_level_pressure * exp(-c.gravity / c.gas_constant * ground.height / ground.temperature),
                 "standard pressure");
  ground.sine_squared = on_surface(power<2>(sin(latitudes)), "sine of latitude squared");
  physics.energy_received = make_field(grid.surface(), "energy received");
  if (settings.radiation == Radiation::gray) {
    physics.radiation = {make_field(grid.faces(), "longwave up"), make_field(grid.faces(), "longwave down"),
                         make_field(grid.faces(), "shortwave up"),
                         make_field(grid.faces(), "shortwave down")};
  }
  if (settings.surface_fluxes) {
    physics.surface = {make_field(grid.surface(), "surface heat flux"),
                       make_field<UV<Real>>(grid.surface(), "surface momentum flux")};
  }
  return physics;
}

template <class Grid>
void update_surface_fluxes(const Physics<Grid>& physics, const State<Grid>& y, const Settings& settings) {
  using Real = typename Grid::Real;
  const Parameters& parameters = settings.parameters;
  for_each_column("surface fluxes", y.rho.space().grid(),
                  BulkFluxes<Grid>{physics, y, Air<Real>(parameters),
                                   static_cast<Real>(parameters.exchange_coefficient)});
}

template <class Grid>
void add_physics(const State<Grid>& dy, const State<Grid>& y, const Physics<Grid>& physics) {
  if (!is_active(physics)) return;
  for_each_column("held fluxes", y.rho.space().grid(), FluxConvergence<Grid>{dy, y.rho, physics});
}

template <class Grid>
void account_for_step(const Grid& grid, const Physics<Grid>& physics, double dt) {
  if (!is_active(physics)) return;
  for_each_column("energy account", grid, EnergyAccount<Grid>{physics, static_cast<typename Grid::Real>(dt)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                 \
  template Physics<Grid> make_physics(const Grid&, const Settings&);                              \
  template void update_surface_fluxes(const Physics<Grid>&, const State<Grid>&, const Settings&); \
  template void add_physics(const State<Grid>&, const State<Grid>&, const Physics<Grid>&);        \
  template void account_for_step(const Grid&, const Physics<Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
