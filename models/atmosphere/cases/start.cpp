#include <meltemi/models/atmosphere/cases/from_checkpoint.hpp>
#include <meltemi/models/atmosphere/cases/start.hpp>

namespace meltemi::atmosphere::impl {
namespace {

void check_geometry(driver::Config& config, Suits suits, const Domain& domain) {
  if (!config.is_valid("config")) return;
  if (suits == Suits::sphere && !domain.is_sphere()) {
    config.reject("initial_condition", "needs config: sphere");
  } else if (suits == Suits::not_sphere && domain.is_sphere()) {
    config.reject("initial_condition", "needs config: plane, box or column");
  } else if (suits == Suits::plane_or_box && (domain.is_sphere() || domain.is_column())) {
    config.reject("initial_condition", "needs config: plane or box");
  }
}

std::optional<int> read_perturbation(driver::Config& config, const Case& chosen, const Settings& settings) {
  const bool has_seed = !config.text("perturbation_seed").empty();
  const bool perturbs = config.flag("perturb_initstate");
  const bool needs_noise = (settings.has(Role::keeps_symmetry) || settings.scenario != nullptr) &&
                           !chosen.read && !has_checkpoint(config);
  if (perturbs && settings.domain.is_column()) {
    config.no_effect("perturb_initstate", in_a_column);
  } else if (has_checkpoint(config)) {
    config.no_effect("perturb_initstate", "initial_checkpoint gives the air");
  } else if (!chosen.has_disturbance && !needs_noise) {
    config.no_effect("perturb_initstate", chosen.name + " has no optional disturbance");
  }
  if (settings.domain.is_column()) {
    if (has_seed) config.no_effect("perturbation_seed", in_a_column);
    return std::nullopt;
  }
  if (has_seed) return config.integer("perturbation_seed");
  return needs_noise && perturbs ? std::optional(0) : std::nullopt;
}

}  // namespace

std::vector<driver::Key> start_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("initial_condition", "DecayingProfile", "A", partly_built("", "*"), "State at the start"),
    built("initial_checkpoint", "~", "", file, "Checkpoint whose air replaces that state; it may be of another resolution, precision or physics"),
    built("perturb_initstate", "true", "A", flag, "Add a small disturbance to that state, if it has one"),
    built("perturbation_seed", "~", "A", whole(0), "Adds random noise of 0.01 K to it. Held-Suarez runs, and boxes with a column case, take 0 unless `perturb_initstate` is false"),
    built("discrete_hydrostatic_balance", "auto", "A", partly_built("auto true false", "", "yes=true on=true no=false off=false"),
          "Adjust its pressure to balance on the grid; `auto` keeps an imbalance that the state itself has"),
    built("tracers", "[]", "A", list, "Passive tracers, each with its name and its initial patch"),
  };
  // clang-format on
}

std::shared_ptr<const Scenario> read_scenario(driver::Config& config, std::span<const Case> cases) {
  if (has_checkpoint(config)) prefer_time_of_checkpoint(config);
  for (const Case& each : cases) {
    if (!each.chosen_by.empty() && !layers_of(config).value(each.chosen_by).as_list().empty())
      prefer(config, "initial_condition", each.name);
  }
  const Case& of_run = *std::ranges::find(cases, config.text("initial_condition"), &Case::name);
  return of_run.scenario ? std::make_shared<const Scenario>(of_run.scenario(config)) : nullptr;
}

Start read_start(driver::Config& config, std::span<const Case> cases, Settings& settings) {
  const Case& of_run = *std::ranges::find(cases, config.text("initial_condition"), &Case::name);
  for (const Case& other : cases) {
    for (const driver::Key& key : other.keys) {
      if (&other != &of_run) config.no_effect(key.name, "initial_condition is not " + other.name);
    }
  }
  check_geometry(config, of_run.suits, settings.domain);
  if (const auto& scenario = settings.scenario;
      scenario && (scenario->surface || scenario->forcing) &&
      (settings.domain.is_sphere() || settings.domain.has_terrain()))
    config.reject("initial_condition", "needs config: column, or a box or a plane with flat ground");
  if (of_run.check) of_run.check(config, settings);
  return {&of_run,
          chosen<Balance>(layers_of(config), "discrete_hydrostatic_balance",
                          {{"auto", of_run.is_hydrostatic ? Balance::all : Balance::error_of_grid},
                           {"true", Balance::all},
                           {"false", Balance::nothing}}),
          read_perturbation(config, of_run, settings),
          has_checkpoint(config) ? read_checkpoint : of_run.read};
}

}  // namespace meltemi::atmosphere::impl
