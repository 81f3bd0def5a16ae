#include <meltemi/models/atmosphere/physics/radiation/scheme_key.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Relaxes temperature towards a zonal profile, and slows the wind near the ground.
template <class Grid>
struct HeldSuarez {
  using Real = typename Grid::Real;
  struct Coefficients {
    Real free_rate, ground_rate, drag_rate, T_equator, T_contrast, stability, T_least, drag_top;
  };
  State<Grid> dy;
  State<Grid> y;
  CenterField<Real, Grid> T;  ///< The virtual one.
  DryAir<Real> air;
  Ground<Grid> ground;
  Coefficients c;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto log_exner = column[air.log_exner(y.rho, T)];
    const auto p = air.pressure(y.rho, T);
    const auto sigma = p / at_bottom(column[p * exp(air.g / air.R * (height() - ground.height) / T)]);
    const auto near_ground = column[max(0, (sigma - c.drag_top) * (1 / (1 - c.drag_top)))];
    const auto cos_squared = 1 - ground.sine_squared;
    const auto theta =
        c.T_equator - c.T_contrast * ground.sine_squared - c.stability / air.kappa * log_exner * cos_squared;
    const auto rate = c.free_rate + (c.ground_rate - c.free_rate) * near_ground * power<2>(cos_squared);
    column.store(dy.energy, dy.energy - air.cv * y.rho * rate * (T - max(c.T_least, theta * exp(log_exner))));
    column.store(dy.u, dy.u - c.drag_rate * near_ground * y.u);
  }
};

double rate_of(const Parameters& parameters, std::string_view days) {
  return 1 / (parameters["day"] * parameters[days]);
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Parameters& p = setup.settings.parameters;
  const std::string kind = setup.settings.moisture ? "wet" : "dry";
  const typename HeldSuarez<Grid>::Coefficients coefficients{
      Real(rate_of(p, "held_suarez_free_relaxation_days")),
      Real(rate_of(p, "held_suarez_ground_relaxation_days")),
      Real(rate_of(p, "held_suarez_drag_days")),
      Real(p["held_suarez_T_equator_" + kind]),
      Real(p["equator_pole_temperature_gradient_" + kind]),
      Real(p["potential_temp_vertical_gradient"]),
      Real(p["held_suarez_minimum_temperature"]),
      Real(p["drag_layer_vertical_extent"])};
  setup.tendency(
      [coefficients](const State<Grid>& dy, const Air<Grid>& air) {
        for_each_column("Held-Suarez", air.y.rho.space().grid(),
                        HeldSuarez<Grid>{dy, air.y, air.thermo.virtual_temperature, air.thermo.air,
                                         air.slots.ground, coefficients});
      },
      {.mass = true, .species = true});
}

void check(driver::Config& config, Settings& settings) {
  if (!settings.domain.is_sphere()) config.reject("rad", "needs config: sphere");
  for (const std::string name : {"held_suarez_T_equator_", "equator_pole_temperature_gradient_"})
    settings.parameters.no_effect(name + (settings.moisture ? "dry" : "wet"),
                                  settings.moisture ? "the air is moist" : "the air is dry");
}

std::vector<DampingRate> damping(const driver::Config& /*config*/, const Settings& settings) {
  const Parameters& p = settings.parameters;
  return {{rate_of(p, "held_suarez_drag_days"), "the Held-Suarez drag"},
          {std::max(rate_of(p, "held_suarez_ground_relaxation_days"),
                    rate_of(p, "held_suarez_free_relaxation_days")),
           "the Held-Suarez relaxation"}};
}

}  // namespace

Process held_suarez() {
  using namespace driver::rules;
  return {.name = "Held-Suarez forcing",
          .when = {"rad", "held_suarez"},
          .switches = {radiation_key},
          .parameters =
              {{"day", 86400, positive, "s", "Unit of the next three"},
               {"held_suarez_free_relaxation_days", 40, positive, "1",
                "Time in which the free atmosphere relaxes"},
               {"held_suarez_ground_relaxation_days", 4, positive, "1", "That on the ground at the equator"},
               {"held_suarez_drag_days", 1, positive, "1", "That of the drag on the ground"},
               {"held_suarez_T_equator_dry", 315, positive, "K", "Equilibrium temperature on the equator"},
               {"equator_pole_temperature_gradient_dry", 60, number, "K", "Its fall to the poles"},
               {"held_suarez_T_equator_wet", 294, positive, "K", "That temperature in a moist run"},
               {"equator_pole_temperature_gradient_wet", 65, number, "K", "That fall in a moist run"},
               {"potential_temp_vertical_gradient", 10, number, "K",
                "Rise of its potential temperature in a scale height"},
               {"held_suarez_minimum_temperature", 200, positive, "K", "Its floor"},
               {"drag_layer_vertical_extent", 0.7, between(0, 0.999), "1",
                "Pressure at the top of the drag, over that at the ground"}},
          .roles = {Role::feels_ground, Role::has_own_friction, Role::keeps_symmetry},
          .check = check,
          .damping = damping,
          .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
