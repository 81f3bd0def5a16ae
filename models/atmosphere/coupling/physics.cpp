#include <numbers>

#include <meltemi/core/fields/state.hpp>
#include <meltemi/models/atmosphere/coupling/fluxes.hpp>
#include <meltemi/models/atmosphere/coupling/mixing.hpp>
#include <meltemi/models/atmosphere/coupling/physics.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
Ground<Grid> make_ground(const Grid& grid, const Settings& settings) {
  const auto on_surface = [&](const char* name) { return make_field(grid.surface(), name); };
  Ground<Grid> ground{on_surface("ground height"), on_surface("latitude"),
                      on_surface("sine of latitude squared"), on_surface("ground temperature")};
  ground.sea_temperature =
      settings.has(Role::sets_ground) ? on_surface("sea temperature") : ground.temperature;
  if constexpr (over_terrain<Grid>) {
    assign(ground.height, evaluate(grid.faces(), height()).level(0));
  } else {
    assign(ground.height, settings.domain.flat_ground);
  }
  if (settings.domain.is_sphere()) {
    assign(ground.latitude, site_latitude<Grid>());
  } else {
    assign(ground.latitude, std::numbers::pi / 180 * parameter_on(grid, settings, "latitude"));
  }
  assign(ground.sine_squared, power<2>(sin(ground.latitude)));
  return ground;
}

}  // namespace

template <class Grid>
Physics<Grid>::Physics(const std::vector<const Process*>& processes, const driver::Config& config,
                       const Settings& settings, const State<Grid>& y)
    : grid_(y.rho.space().grid()),
      settings_(settings),
      mixes_wind_(!settings.has(Role::has_own_friction) && !config.flag("advection_test")),
      scratch_(grid_.surface(), "earlier total") {
  allocate_slots();
  for (const Process* process : processes) {
    Setup<Grid> setup(*process, config, settings, y, slots_, hooks_);
    process->set_up.template on<Grid>()(setup);
  }
  complete_slots();
}

template <class Grid>
void Physics<Grid>::allocate_slots() {
  const auto held_account = [&](const std::string& name) {
    const Account<Grid> account{make_field(grid_.surface(), name),
                                make_field(grid_.surface(), "remainder of " + name)};
    hooks_.held.push_back({account.total, {}});
    hooks_.held.push_back({account.remainder, [] {}});  // Checkpoints of format 1 lack it.
    return account;
  };
  slots_.ground = make_ground(grid_, settings_);
  slots_.surface_fluxes = make_field<Exchange<Real>>(grid_.surface(), "surface fluxes");
  if (settings_.moisture && settings_.has(Role::reads_clouds))
    slots_.cloud = make_field<Cloud<Real>>(grid_.centers(), "cloud");
  slots_.energy_received = held_account("energy received");
  if (settings_.moisture) slots_.water_received = held_account("water received");
  for (int k = 0; k < std::ssize(settings_.species); ++k) {
    const std::string& name = settings_.species[k].variable.short_name;
    if (settings_.species[k].falls)
      hooks_.falling.push_back(
          {k, make_field(grid_.centers(), "fall speed of " + name), held_account("fallen " + name)});
  }
}

template <class Grid>
void Physics<Grid>::complete_slots() {
  Damping<Grid>& damping = slots_.damping;
  if (damping.w_rate.empty()) damping.w_rate = make_field(profile_grid(grid_).faces(), "damping");
  if (!damping.horizontal_viscosity.empty() && !settings_.has(Role::diffuses_along_levels))
    throw InputError("A process that gives a horizontal viscosity must list Role::diffuses_along_levels.");
  if (slots_.mixing.conductance.empty()) slots_.mixing.is_implicit = false;
  if (slots_.mixing.wind_conductance.empty()) slots_.mixing.wind_conductance = slots_.mixing.conductance;
  std::vector<double> is_mixed;
  for (const Species& species : settings_.species) is_mixed.push_back(species.is_mixed ? 1 : 0);
  if (!is_mixed.empty()) is_mixed_ = per_member(grid_, is_mixed);
  if (!settings_.moisture &&
      std::ranges::any_of(slots_.sources, [](const auto& each) { return !each.water.empty(); }))
    throw InputError("A process gives a source of water, and the air is dry. Choose a microphysics_model.");
  const auto is_implicit = [](const Sources<Grid>& each) { return each.is_implicit; };
  const auto implicit_sources = std::ranges::count_if(slots_.sources, is_implicit);
  const auto first = std::ranges::find_if(slots_.sources, is_implicit);
  if (solves() || implicit_sources > 1 || (implicit_sources == 1 && first->energy.empty())) {
    summed_sources_.energy = make_field(grid_.centers(), "energy source");
    if (settings_.moisture) summed_sources_.water = make_field(grid_.centers(), "water source");
  }
}

template <class Grid>
bool Physics<Grid>::acts() const {
  return tendencies_need_temperature() || solves() || !slots_.sources.empty() || hooks_.exchange ||
         !slots_.damping.u_rate.empty();
}

template <class Grid>
bool Physics<Grid>::tendencies_need_temperature() const {
  return !hooks_.tendencies.empty() || !slots_.damping.horizontal_viscosity.empty() ||
         (!slots_.mixing.conductance.empty() && !slots_.mixing.is_implicit);
}

template <class Grid>
bool Physics<Grid>::needs_temperature() const {
  const auto is_computed = [](const auto& output) { return static_cast<bool>(output.fill); };
  return tendencies_need_temperature() || solves() || hooks_.exchange || !hooks_.updates.empty() ||
         !hooks_.after_steps.empty() || !hooks_.checks.empty() ||
         std::ranges::any_of(hooks_.profiles, is_computed) ||
         std::ranges::any_of(hooks_.surfaces, is_computed);
}

template <class Grid>
void Physics<Grid>::update(const Air<Grid>& air, driver::Duration before, driver::Duration now) const {
  constexpr auto zero = driver::Duration::zero();
  if (!slots_.cloud.empty())
    diagnose_cloud<Grid>(slots_.cloud, air.thermo, air.y, settings_.moisture->has_partial_cover());
  for (const auto& [hook, interval] : hooks_.updates) {
    if (interval == zero || before < zero || now / interval > before / interval) hook(air);
  }
  if (hooks_.exchange) hooks_.exchange(air);
}

template <class Grid>
void Physics<Grid>::add_tendencies(const State<Grid>& dy, const Air<Grid>& air) const {
  const Mixing<Grid>& mixing = slots_.mixing;
  if (!slots_.damping.u_rate.empty()) assign(dy.u, dy.u - slots_.damping.u_rate * air.y.u);
  const bool exchanges = hooks_.exchange && !mixing.is_implicit;
  add_held_fluxes(dy, air.y, slots_.sources,
                  exchanges ? slots_.surface_fluxes : decltype(slots_.surface_fluxes)(), exerts_stress());
  if (!mixing.conductance.empty() && !mixing.is_implicit)
    mix(dy, dy, air.y, air.thermo, {mixing.conductance, mixing.wind_conductance, is_mixed_, {}, mixes_wind_});
  for (const auto& add : hooks_.tendencies) add(dy, air);
}

/// A single one needs no copy.
template <class Grid>
State<Grid> Physics<Grid>::held_implicit_sources() const {
  State<Grid> sum;
  for (const Sources<Grid>& each : slots_.sources) {
    if (!each.is_implicit) continue;
    if (sum.energy.empty() && !each.energy.empty() && hooks_.implicit_steps.empty()) {
      sum.energy = each.energy;
      sum.water = each.water;
      continue;
    }
    assign(summed_sources_.energy, or_zero(sum.energy) + or_zero(each.energy));
    if (settings_.moisture) assign(summed_sources_.water, or_zero(sum.water) + or_zero(each.water));
    sum = summed_sources_;
  }
  return sum;
}

template <class Grid>
State<Grid> Physics<Grid>::implicit_sources(const State<Grid>& rate, const Air<Grid>& air,
                                            double span) const {
  State<Grid> sum = held_implicit_sources();
  State<Grid> rates = summed_sources_;
  rates.u = rate.u;
  rates.tracers = rate.tracers;
  if (!hooks_.implicit_steps.empty()) {
    meltemi::impl::discard_values(sum.energy.empty() ? rates
                                                     : State<Grid>{.u = rate.u, .tracers = rate.tracers});
    for (const auto& add : hooks_.implicit_steps) add(rates, air, span);
    assign(air.y.u, air.y.u + span * rates.u);
    assign(air.y.tracers, air.y.tracers + span * rates.tracers);
    sum = rates;
  }
  if (slots_.mixing.is_implicit) {
    mix(rates, sum, air.y, air.thermo,
        {slots_.mixing.conductance, slots_.mixing.wind_conductance, is_mixed_, slots_.surface_fluxes,
         mixes_wind_, true, Real(span)});
    sum = rates;
  }
  return {.rho = sum.water, .energy = sum.energy, .water = sum.water};
}

template <class Grid>
void Physics<Grid>::account(double explicit_seconds, double implicit_seconds) const {
  if (hooks_.exchange || !slots_.sources.empty() || !slots_.ground_heat.total.empty())
    impl::account(grid_, slots_, scratch_, explicit_seconds, implicit_seconds);
}

template <class Grid>
void Physics<Grid>::sediment(const State<Grid>& y) const {
  for (const auto& falling : hooks_.falling) let_fall(y, falling, scratch_, driver::seconds(settings_.dt));
}

#define MELTEMI_INSTANTIATE(Grid) template class Physics<Grid>;
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
