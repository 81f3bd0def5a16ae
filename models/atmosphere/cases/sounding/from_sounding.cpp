#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/sounding/sounding.hpp>
#include <meltemi/models/driver/config/input_files.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

Sounding read(const driver::Config& config, const Settings& settings) {
  const auto& layers = layers_of(config);
  return {driver::impl::locate(layers.value("sounding_file"), layers), settings.constants};
}

void check(driver::Config& config, Settings& settings) {
  if (config.text("sounding_file").empty()) return config.reject("initial_condition", "needs sounding_file");
  driver::impl::Findings& findings = layers_of(config).findings();
  Domain& domain = settings.domain;
  try {
    const Sounding sounding = read(config, settings);
    for (const std::string& note : sounding.notes()) findings.notice(note);
    if (sounding.is_moist() && !settings.moisture)
      findings.notice("The air is dry, so the sounding's humidity is left out.");
    if (!domain.has_terrain() && sounding.ground() != 0) {
      domain.flat_ground = sounding.ground();
      findings.notice(fmt::format(
          "The ground lies at the sounding's station, {:g} m; z_max counts from there.", sounding.ground()));
    }
    if (sounding.top() < domain.flat_ground + domain.z_max) {
      findings.notice(fmt::format("The sounding ends at {:g} m. Its last values hold from there to the lid.",
                                  sounding.top()));
    }
  } catch (const InputError& error) {
    config.reject("sounding_file", error.what());
  }
}

Profile make(const driver::Config& config, const Settings& settings) {
  return [sounding = read(config, settings), is_moist = settings.moisture.has_value()](
             double /*x*/, double /*y*/, double z) {
    const Sounding::Level at = sounding.at(z);
    return InitialAir{at.temperature, at.pressure, at.eastward_wind, at.northward_wind,
                      is_moist ? at.humidity : 0};
  };
}

}  // namespace

Case from_sounding() {
  using namespace driver::impl::key_rows;
  return {.name = "Sounding",
          .is_analytic = false,
          .sets_ground = true,
          .keys = {built("sounding_file", "~", "A", file, "Table of a vertical profile, for `Sounding`")},
          .check = check,
          .make = make};
}

}  // namespace meltemi::atmosphere::impl
