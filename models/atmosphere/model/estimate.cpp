#include <sstream>

#include <meltemi/models/atmosphere/model/estimate.hpp>
#include <meltemi/models/atmosphere/stepping/step_limit.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Counting each element's copy of a shared node.
double stored_columns(const Domain& s) {
  const double nq = s.nh_poly + 1;
  if (s.geometry == Geometry::column) return s.members;
  if (s.geometry == Geometry::plane) return nq * s.x_elem;
  return nq * nq * (s.geometry == Geometry::box ? 1.0 * s.x_elem * s.y_elem : 6.0 * s.h_elem * s.h_elem);
}

/// The stages whose tendencies a tableau uses.
double stages_used(const driver::Scheme::Rows& rows, int stages) {
  double used = 0;
  for (int stage = 0; stage < stages; ++stage)
    used += std::ranges::any_of(rows, [&](const auto& row) { return row[stage] != 0; }) ? 1 : 0;
  return used;
}

/// The state, and the fields with levels that its scheme keeps.
double fields_of_scheme(const Settings& settings, const Numerics& numerics) {
  const auto species = static_cast<double>(settings.species.size());
  const double solved = 3 + (settings.moisture ? 1 : 0);
  const double state = solved + 2 + species;
  if (numerics.stepper == Stepper::forward_backward) return 3 * state + 3 + (species > 0 ? 1 : 0);
  const driver::Scheme scheme = scheme_of(numerics.stepper);
  double tendencies = stages_used(scheme.explicit_rows, scheme.stages);
  if (numerics.limiter) tendencies = scheme.euler_shares ? 3 : 2 * tendencies;
  const double implicit_rate = solved + species + (settings.has(Role::acts_implicitly) ? 2 : 0);
  return (2 + tendencies) * state + stages_used(scheme.implicit_rows, scheme.stages) * implicit_rate +
         (numerics.newton_iterations > 1 ? 2 * solved : 0);
}

/// The other fields with levels that the core keeps.
double fields_of_core(const Settings& settings, const Numerics& numerics) {
  const double water = settings.moisture ? 1 : 0;
  const double scalars = 1 + water + static_cast<double>(settings.species.size());
  const double hyperdiffusion = numerics.hyperdiffusion ? 1 : 0;
  double fields = 2 + hyperdiffusion * (3 + scalars);  // with the temperature, and one for a diagnostic
  if (settings.moisture) fields += settings.moisture->subgrid_points > 1 ? 5 : 3;
  if (const auto& moisture = settings.moisture) {
    fields += (moisture->first_hydrometeor >= 0 ? 2 : 0) + (moisture->diffuses_moist_energy ? 1 : 0) +
              (settings.has(Role::reads_clouds) ? 3 : 0);
  }
  if (!settings.species.empty()) fields += 1;
  if (settings.has(Role::acts_implicitly)) fields += 1 + water;
  if (numerics.non_negative) fields += scalars - 1;
  if (numerics.limiter) fields += water;
  fields += static_cast<double>(std::ranges::count(settings.species, true, &Species::falls));
  if (!settings.domain.has_terrain()) return fields;
  const double viscosity = settings.has(Role::diffuses_along_levels) ? 1 : 0;
  // The winds and the sponge of w; the slopes; and what each diffusion takes from them.
  return fields + 5 + 3 * std::max(hyperdiffusion, viscosity) + hyperdiffusion * (1 + scalars) +
         viscosity * (2 + scalars);
}

double numbers_in_a_column(const Blueprint& blueprint) {
  const Settings& settings = blueprint.settings;
  double with_levels =
      fields_of_scheme(settings, blueprint.numerics) + fields_of_core(settings, blueprint.numerics);
  double on_surface = settings.domain.is_column() ? 25 : 60;  // with the tables of the grid
  for (const Process* process : blueprint.processes) {
    for (const Storage& field : process->fields)
      (field.place == On::surface ? on_surface : with_levels) += field.numbers;
  }
  return with_levels * (settings.domain.z_elem + 1.0) + on_surface;
}

}  // namespace

driver::Estimate estimate(const Blueprint& blueprint) {
  const Domain& domain = blueprint.settings.domain;
  const double columns = stored_columns(domain);
  constexpr double per_species = 40e3;  // bytes, mostly for its variable while a checkpoint is written

  const Constants& c = blueprint.settings.constants;
  const double sound_speed = std::sqrt(c.ratio_of_heat_capacities() * c.gas_constant * typical_temperature);
  const double reach = sound_speed * driver::seconds(blueprint.settings.dt);
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of sound: " << reach / domain.node_spacing() << " horizontal (explicit), "
         << reach / (domain.levels().faces()[1] - domain.flat_ground) << " vertical (implicit)";
  driver::Estimate needs{
      .points = static_cast<std::int64_t>(columns * domain.z_elem),
      .bytes = columns * numbers_in_a_column(blueprint) * (domain.single_precision ? 4 : 8) +
               per_species * static_cast<double>(blueprint.settings.species.size()),
      .remark = remark.str()};
  for (const Output& output : blueprint.variables()) {
    if (output.place == On::centers) needs.at_all_points.push_back(output.variable.short_name);
  }
  return needs;
}

}  // namespace meltemi::atmosphere::impl
