#include <sstream>

#include <meltemi/models/atmosphere/config/estimate.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Counting each element's copy of a shared node.
double stored_columns(const Settings& s) {
  const double nq = s.nh_poly + 1;
  if (s.geometry == Geometry::column) return s.members;
  if (s.geometry == Geometry::plane) return nq * s.x_elem;
  return nq * nq * (s.geometry == Geometry::box ? 1.0 * s.x_elem * s.y_elem : 6.0 * s.h_elem * s.h_elem);
}

/// Counts the fields with levels.
double fields_needed(const Settings& s) {
  const double carried = static_cast<double>(s.tracers.size()) + (s.moisture ? 1 : 0);
  // The state, and two stages with scratch; or one stage, four explicit tendencies and three implicit rates.
  double fields =
      s.stepper == Stepper::forward_backward
          ? (5 + carried) * 3 + 3
          : (5 + carried) * (s.limiter ? 10 : 6) + 3 * (3 + carried + (s.implicit_mixing ? 2 : 0));
  fields += 4 + 2;  // the Laplacians, the temperature and room for a diagnostic
  if (s.moisture) fields += s.moisture->subgrid_points > 1 ? 8 : 6;
  if (!s.tracers.empty()) fields += s.stepper == Stepper::forward_backward ? 2 : 1;
  if (s.hyperdiffusion && s.geometry != Geometry::column) fields += static_cast<double>(s.tracers.size());
  if (s.implicit_mixing) fields += 2;
  if (s.newton_iterations > 1) fields += 8;
  if (s.radiation == Radiation::gray) fields += 5;
  if (s.mixing != Mixing::none) fields += 1;
  if (s.non_negative) fields += carried;
  if (has_terrain(s)) fields += 2 + (1 + carried) * ((s.hyperdiffusion ? 1 : 0) + (s.viscous_sponge ? 1 : 0));
  return fields + (has_terrain(s) ? 8 : 0) + (s.check_steady_state ? 10 : 0);
}

}  // namespace

driver::Estimate estimate(const Settings& settings, double lowest_thickness) {
  const double columns = stored_columns(settings);
  constexpr int surface_fields = 60;
  const double numbers = fields_needed(settings) * (settings.z_elem + 1.0) + surface_fields;

  constexpr double per_tracer = 40e3;  // bytes, mostly for its variable while a checkpoint is written

  constexpr double sound_speed = 347;  // at 300 K
  const double reach = sound_speed * driver::seconds(settings.dt);
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of sound: " << reach / node_spacing(settings) << " horizontal (explicit), "
         << reach / lowest_thickness << " vertical (implicit)";
  return {.points = static_cast<std::int64_t>(columns * settings.z_elem),
          .bytes = columns * numbers * (settings.single_precision ? 4 : 8) +
                   per_tracer * static_cast<double>(settings.tracers.size()),
          .remark = remark.str(),
          .at_all_points = names_with_levels(settings)};
}

}  // namespace meltemi::atmosphere::impl
