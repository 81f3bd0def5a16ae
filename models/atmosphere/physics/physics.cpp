#include <numbers>

#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/physics/physics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct FluxConvergence {
  using Real = typename Grid::Real;
  State<Grid> dy;
  CenterField<Real, Grid> rho;
  Physics<Grid> physics;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto add_water = [&](const auto& rate) {
      column.store(dy.water, dy.water + rate);
      column.store(dy.rho, dy.rho + rate);
    };
    if (!physics.radiation.heating.empty()) column.store(dy.energy, dy.energy + physics.radiation.heating);
    if (const auto& surface = physics.surface; !surface.coefficient.empty() && !surface.implicit) {
      const auto per_flux = column[into_lowest_cell()];
      column.store(dy.energy, dy.energy + per_flux * member<&Exchange<Real>::energy>(surface.scalars));
      if (surface.stresses)
        column.store(dy.u, dy.u + per_flux / rho * horizontal(covariant(surface.momentum)));
      if (!dy.water.empty()) add_water(per_flux * member<&Exchange<Real>::water>(surface.scalars));
    }
    if (const auto& falling = physics.precipitation; !falling.water.empty() && !falling.implicit) {
      column.store(dy.energy, dy.energy + falling.energy);
      add_water(falling.water);
    }
  }
};

template <class Grid>
struct Accounting {
  using Real = typename Grid::Real;
  Physics<Grid> physics;
  Real seconds;
  Real turbulent_seconds;
  Real falling_seconds;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Accounts<Grid>& accounts = physics.accounts;
    const auto add = [&](const Account<Grid>& account, const auto& term) {
      if (account.total.empty()) return;
      column.store(account.remainder, account.remainder + term);
      column.store(accounts.scratch, account.total);
      column.store(account.total, account.total + account.remainder);
      column.store(account.remainder, account.remainder - (account.total - accounts.scratch));
    };
    const auto turbulent = turbulent_seconds * ground_area() * physics.surface.scalars;
    const auto falling = falling_seconds * or_zero(physics.precipitation.of_column);
    const auto exchanged =
        member<&Exchange<Real>::energy>(turbulent) + member<&WaterAndEnergy<Real>::energy>(falling);
    const auto radiated = seconds * physics.radiation.net_upward();
    add(accounts.energy, exchanged + (at_bottom(radiated) - at_top(radiated)));
    add(accounts.water,
        member<&Exchange<Real>::water>(turbulent) + member<&WaterAndEnergy<Real>::water>(falling));
    add(accounts.ocean_heat, -(exchanged + at_bottom(radiated)) / ground_area());
  }
};

template <class Grid>
Ground<Grid> make_ground(const Grid& grid, const Settings& settings) {
  constexpr double degree = std::numbers::pi / 180;
  const bool sphere = settings.geometry == Geometry::sphere;
  const auto on_surface = [&](const auto& x, const char* name) { return evaluate(grid.surface(), x, name); };
  const auto latitudes =
      sphere ? on_surface(site_latitude<Grid>(), "latitude")
             : on_surface(degree * by_member(grid, settings, &Parameters::latitude), "latitude");
  Ground<Grid> ground;
  ground.height = on_surface(settings.flat_ground, "ground height");
  if constexpr (over_terrain<Grid>) assign(ground.height, evaluate(grid.faces(), height()).level(0));
  const double lapse_rate = sphere ? 0.0065 : 0;
  ground.temperature =
      on_surface(271 + 29 * exp(-0.5 * power<2>(latitudes / (26 * degree))) - lapse_rate * ground.height +
                     by_member(grid, settings, &Parameters::sea_surface_warming),
                 "ground temperature");
  ground.sine_squared = on_surface(power<2>(sin(latitudes)), "sine of latitude squared");
  return ground;
}

}  // namespace

template <class Grid>
Physics<Grid> make_physics(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  const auto parameter = [&](Parameter which) { return by_member(grid, settings, which); };
  const auto make_account = [&](const std::string& name) {
    return Account<Grid>{make_field(grid.surface(), name),
                         make_field(grid.surface(), "remainder of " + name)};
  };
  Physics<Grid> physics;
  physics.ground = make_ground(grid, settings);
  physics.surface.scalars = make_field<Exchange<Real>>(grid.surface(), "surface fluxes");
  physics.surface.momentum = make_field<UV<Real>>(grid.surface(), "surface momentum flux");
  physics.surface.implicit = settings.implicit_mixing;
  physics.surface.stresses = mixes_momentum(settings);
  if (settings.surface_fluxes) physics.surface.coefficient = parameter(&Parameters::exchange_coefficient);
  if (settings.surface_fluxes && settings.mixing != Mixing::none)
    physics.surface.outlook = make_field<Outlook<Real>>(grid.surface(), "outlook of the lowest cell");
  physics.accounts.scratch = make_field(grid.surface(), "earlier total");
  physics.accounts.energy = make_account("energy received");
  if (settings.radiation == Radiation::gray) {
    physics.radiation = {
        make_field(grid.faces(), "longwave up"),         make_field(grid.faces(), "longwave down"),
        make_field(grid.faces(), "shortwave up"),        make_field(grid.faces(), "shortwave down"),
        make_field(grid.centers(), "radiative heating"), parameter(&Parameters::surface_albedo)};
  }
  if (settings.moisture) {
    physics.precipitation = {make_field(grid.centers(), "falling water"),
                             make_field(grid.centers(), "falling energy"),
                             make_field<WaterAndEnergy<Real>>(grid.surface(), "precipitation"),
                             parameter(&Parameters::precipitation_time),
                             parameter(&Parameters::precipitation_threshold),
                             settings.moisture->implicit_precipitation};
    physics.accounts.water = make_account("water received");
  }
  if (settings.slab_ocean) {
    physics.accounts.ocean_heat = make_account("ocean heat");
    physics.accounts.first_ocean_temperature =
        evaluate(grid.surface(), physics.ground.temperature, "first temperature");
  }
  return physics;
}

template <class Grid>
void add_held_fluxes(const State<Grid>& dy, const State<Grid>& y, const Physics<Grid>& physics) {
  const bool falls = !physics.precipitation.water.empty() && !physics.precipitation.implicit;
  const bool exchanges = !physics.surface.coefficient.empty() && !physics.surface.implicit;
  if (physics.radiation.heating.empty() && !exchanges && !falls) return;
  for_each_column("held fluxes", y.rho.space().grid(), FluxConvergence<Grid>{dy, y.rho, physics});
}

template <class Grid>
void account(const Grid& grid, const Physics<Grid>& physics, double explicit_seconds,
             double implicit_seconds) {
  using Real = typename Grid::Real;
  if (physics.radiation.heating.empty() && physics.surface.coefficient.empty() &&
      physics.precipitation.water.empty())
    return;
  const auto seconds = [&](bool implicit) { return Real(implicit ? implicit_seconds : explicit_seconds); };
  for_each_column("accounts", grid,
                  Accounting<Grid>{physics, seconds(false), seconds(physics.surface.implicit),
                                   seconds(physics.precipitation.implicit)});
}

template <class Grid>
void update_ocean_temperature(const Physics<Grid>& physics) {
  const Accounts<Grid>& accounts = physics.accounts;
  assign(physics.ground.temperature,
         accounts.first_ocean_temperature + accounts.ocean_heat.total / ocean_heat_capacity);
}

#define MELTEMI_INSTANTIATE(Grid)                                                              \
  template Physics<Grid> make_physics(const Grid&, const Settings&);                           \
  template void add_held_fluxes(const State<Grid>&, const State<Grid>&, const Physics<Grid>&); \
  template void account(const Grid&, const Physics<Grid>&, double, double);                    \
  template void update_ocean_temperature(const Physics<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
