#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/cases/from_checkpoint.hpp>
#include <meltemi/models/atmosphere/data/air_files.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

AirSources sources_of(const driver::Config& config, const Constants& constants, bool needs_water) {
  return {config, "initial_file", "initial_variables", constants, needs_water};
}

/// The run starts when the file does.
Scenario prefer_date(driver::Config& config) {
  if (config.is_set("start_date") || files_of(config, "initial_file").empty()) return {};
  checking(config, "initial_file", [&] {
    if (const auto date = sources_of(config, {}, false).first_date)
      prefer(config, "start_date", driver::impl::to_string(*date));
  });
  return {};
}

void check(driver::Config& config, const Settings& settings) {
  if (files_of(config, "initial_file").empty())
    return config.reject("initial_condition", "needs initial_file, a NetCDF file or a list of them");
  if (has_checkpoint(config)) return;
  checking(config, "initial_file", [&] {
    const AirSources sources = sources_of(config, settings.constants, settings.moisture.has_value());
    const AirReader reader(sources, config.text("start_date"), settings.constants, survey_places());
    const std::vector<AirColumn> columns =
        reader.read(reader.bracket(driver::seconds(settings.t_start)).earlier);
    sources.note_unused(config, "initial_variables");
    auto& findings = layers_of(config).findings();
    const driver::impl::Date start = driver::impl::parse_date(config.text("start_date")) + settings.t_start;
    if (sources.temperature.records > 1) {
      findings.notice(
          fmt::format("The run starts from the state of {}; initial_file has {} records, and t_start or "
                      "start_date chooses.",
                      driver::impl::to_string(start), sources.temperature.records));
    } else if (sources.first_date && *sources.first_date != start) {
      findings.notice(fmt::format("initial_file is dated {}, and the run starts on {}.",
                                  driver::impl::to_string(*sources.first_date),
                                  driver::impl::to_string(start)));
    }
    if (const double top = columns.front().levels.back().height; top < 0.6 * settings.domain.z_max) {
      findings.notice(
          fmt::format("initial_file ends near {:.0f} km. Above that the wind and the humidity stay as they "
                      "are, and the temperature tends to {} K.",
                      top / 1000, AirColumn::temperature_aloft));
    }
  });
}

GivenState read(const driver::Config& config, const Settings& settings, const ColumnPoints& points) {
  const AirReader reader(sources_of(config, settings.constants, settings.moisture.has_value()),
                         config.text("start_date"), settings.constants, points.places);
  const auto [earlier, later, weight_of_later] = reader.bracket(driver::seconds(settings.t_start));
  GivenState state{.air = std::vector(points.heights.size(), InitialAir{0, 0})};
  for (const auto& [record, weight] : {std::pair{earlier, 1 - weight_of_later}, {later, weight_of_later}}) {
    if (weight == 0) continue;
    const std::vector<AirColumn> columns = reader.read(record);
    for (std::size_t k = 0; k < state.air.size(); ++k) {
      const AirLevel given = columns[k / points.levels()].at(points.heights[k], settings.constants);
      InitialAir& air = state.air[k];
      air.temperature += weight * given.temperature;
      air.pressure += weight * std::exp(given.log_pressure);
      air.eastward_wind += weight * given.eastward_wind;
      air.northward_wind += weight * given.northward_wind;
      air.humidity += weight * given.humidity;
    }
  }
  return state;
}

}  // namespace

Case from_file() {
  using namespace driver::impl::key_rows;
  return {.name = "File",
          .suits = Suits::sphere,
          .is_analytic = false,
          .keys =
              {
                  // clang-format off
        built("initial_file", "[]", "", files, "NetCDF files with a global state, on pressure levels, heights or hybrid levels"),
        built("initial_variables", "~", "", anything, "The names, units or values of its variables, where they are not found"),
                  // clang-format on
              },
          .chosen_by = "initial_file",
          .scenario = prefer_date,
          .check = check,
          .read = read};
}

}  // namespace meltemi::atmosphere::impl
