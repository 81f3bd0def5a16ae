#include <meltemi/models/atmosphere/extensions.hpp>
#include <meltemi/models/atmosphere/model/definition.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere {

namespace impl {
namespace {

template <class Grid>
Fields<Grid> fields_of(const State<Grid>& y, const Settings& settings) {
  Fields<Grid> fields{y.rho, y.u, y.w, y.energy, y.water, {}};
  for (int k = 0; k < y.tracers.size(); ++k)
    fields.tracers[settings.species[k].variable.short_name] = y.tracers[k];
  return fields;
}

template <class Grid>
void set_up(Setup<Grid>& setup, const Additions& additions) {
  const auto conditions = [pressure = setup.field(setup.grid.centers(), "pressure"),
                           &settings = setup.settings, &config = setup.config](const Air<Grid>& air) {
    assign(pressure, air.thermo.air.pressure(air.y.rho, air.thermo.virtual_temperature));
    return Conditions<Grid>{fields_of(air.y, settings), air.thermo.temperature, pressure, air.time, config};
  };
  for (const auto& tendency : additions.tendencies) {
    setup.tendency([conditions, add = tendency.template on<Grid>(), &settings = setup.settings](
                       const State<Grid>& rates, const Air<Grid>& air) {
      add(fields_of(rates, settings), conditions(air));
    });
  }
  for (const auto& diagnostic : additions.diagnostics) {
    setup.output_profile(diagnostic.first.short_name,
                         [conditions, fill = diagnostic.second.template on<Grid>()](
                             const auto& values, const Air<Grid>& air) { fill(values, conditions(air)); });
  }
}

/// The added tendencies and diagnostics.
Process process_of(const Additions& additions) {
  Process process{.name = "this program's additions",
                  .fields = {derived("pressure", On::centers)},
                  .set_up = [additions](auto& setup) { set_up(setup, additions); }};
  for (const auto& diagnostic : additions.diagnostics)
    process.variables.push_back({diagnostic.first, On::centers});
  if (!additions.tendencies.empty()) process.roles = {Role::needs_short_steps};
  return process;
}

Case case_of(const std::string& name, const std::function<InitialAir(const Place&)>& air_at) {
  return {.name = name,
          .is_hydrostatic = false,
          .is_analytic = false,
          .make = [air_at](const driver::Config& config, const Settings& /*settings*/) -> Profile {
            return [air_at, &config](double x, double y, double z) { return air_at({x, y, z, config}); };
          }};
}

}  // namespace
}  // namespace impl

driver::Definition definition(const Extensions& extensions) {
  const impl::Additions& additions = additions_of(extensions);
  std::vector<Process> processes = additions.processes;
  if (!additions.tendencies.empty() || !additions.diagnostics.empty())
    processes.push_back(impl::process_of(additions));
  std::vector<impl::Case> cases;
  for (const auto& [name, air_at] : additions.initial_conditions)
    cases.push_back(impl::case_of(name, air_at));
  return impl::definition_of(std::make_shared<const impl::Catalog>(processes, cases));
}

driver::Definition definition() { return definition(Extensions()); }

}  // namespace meltemi::atmosphere
