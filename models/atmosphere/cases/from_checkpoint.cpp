#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/cases/from_checkpoint.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/data/saved_run.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr const char* key = "initial_checkpoint";

/// The horizontal wind of a column at `from`, in the east and north of a place nearby.
struct Turning {
  double cosine = 1, sine = 0;

  Turning() = default;
  Turning(const Coordinates& from, const Coordinates& to) {
    const double east = to[0] - from[0];
    const double angle = std::atan2(
        std::sin(east) * (std::sin(from[1]) + std::sin(to[1])),
        std::cos(from[1]) * std::cos(to[1]) + std::cos(east) * (1 + std::sin(from[1]) * std::sin(to[1])));
    cosine = std::cos(angle);
    sine = std::sin(angle);
  }
};

AirColumn column_at(const SavedRun::Air& saved, const std::vector<SavedRun::Term>& terms,
                    const Coordinates& place, bool is_sphere) {
  AirColumn column{std::vector<AirLevel>(saved.columns.front().levels.size())};
  for (const auto& [index, weight] : terms) {
    const Turning turn = is_sphere ? Turning(saved.places[index], place) : Turning();
    for (std::size_t k = 0; k < column.levels.size(); ++k) {
      const AirLevel& given = saved.columns[index].levels[k];
      AirLevel& air = column.levels[k];
      air.height += weight * given.height;
      air.log_pressure += weight * given.log_pressure;
      air.temperature += weight * given.temperature;
      air.humidity += weight * given.humidity;
      air.eastward_wind += weight * (turn.cosine * given.eastward_wind + turn.sine * given.northward_wind);
      air.northward_wind += weight * (turn.cosine * given.northward_wind - turn.sine * given.eastward_wind);
    }
  }
  return column;
}

/// The heights of the centres are then those of the checkpoint.
bool has_same_levels(Domain saved, const Domain& domain) {
  saved.single_precision = domain.single_precision;
  saved.terrain.checkpoint = domain.terrain.checkpoint;
  if (saved.has_terrain() || domain.has_terrain()) return saved == domain;
  return saved.levels().faces() == domain.levels().faces();
}

/// Other mountains displace another amount of air. The same ones at another resolution hardly do.
bool has_same_bounds(const Domain& saved, const Domain& domain) {
  return saved.z_max == domain.z_max && saved.radius == domain.radius &&
         saved.flat_ground == domain.flat_ground && saved.terrain.shape == domain.terrain.shape &&
         saved.terrain.file == domain.terrain.file && saved.terrain.variable == domain.terrain.variable;
}

std::string label_of(const Species& species) { return "state tracer " + species.variable.short_name; }

}  // namespace

void prefer_time_of_checkpoint(driver::Config& config) {
  checking(config, key, [&] {
    const driver::impl::Checkpoint checkpoint(config.text(key));
    const auto& header = checkpoint.header();
    prefer(config, "start_date", header.start_date);
    if (config.text("start_date") == header.start_date)
      prefer(config, "t_start", fmt::format("{}secs", driver::seconds(header.time)));
  });
}

void check_checkpoint(driver::Config& config, const Settings& settings) {
  checking(config, key, [&] {
    const SavedRun saved(config.text(key));
    const driver::impl::Checkpoint& checkpoint = saved.checkpoint();
    const Domain &before = saved.domain(), &now = settings.domain;
    const bool is_flat = !now.is_sphere() && !now.is_column();
    if (before.geometry != now.geometry || (is_flat && before.x_max != now.x_max) ||
        (now.geometry == Geometry::box && before.y_max != now.y_max) ||
        (before.members != 1 && before.members != now.members))
      checkpoint.refuse("is of another domain: " + checkpoint.header().grid +
                        ". Its shape and its widths must stay; resolution, precision and physics may change");

    auto& findings = layers_of(config).findings();
    const auto then = driver::impl::parse_date(checkpoint.header().start_date) + checkpoint.header().time;
    const auto start = driver::impl::parse_date(config.text("start_date")) + settings.t_start;
    findings.notice(
        fmt::format("The air is that of initial_checkpoint, of {}{}.", driver::impl::to_string(then),
                    then == start ? "" : ", but the run starts on " + driver::impl::to_string(start)));
    if (!has_same_bounds(before, now))
      findings.notice(
          "The ground, the lid or the planet's radius is not that of initial_checkpoint, so the pressure is "
          "kept in place of the total mass.");
    if (checkpoint.holds("state water") != settings.moisture.has_value())
      findings.notice(settings.moisture
                          ? "initial_checkpoint is of dry air, so the run starts without water."
                          : "The water of initial_checkpoint is left out, since the air of this run is dry.");
    for (const std::string& label : checkpoint.labels()) {
      if (label.starts_with("state tracer ") && std::ranges::count(settings.species, label, label_of) == 0)
        findings.notice("This run has no " + label.substr(label.find("tracer")) +
                        ", which initial_checkpoint holds. If it is a form of water, it stays in the total.");
    }
  });
}

GivenState read_checkpoint(const driver::Config& config, const Settings& settings,
                           const ColumnPoints& points) {
  const SavedRun run(config.text(key));
  const SavedRun::Air saved = run.air();
  const Domain& domain = settings.domain;
  GivenState state{.is_balanced = has_same_levels(run.domain(), domain) &&
                                  run.constants() == settings.constants &&
                                  (settings.moisture || saved.water == 0)};
  if (domain.members == 1 && has_same_bounds(run.domain(), domain)) state.totals = {saved.mass, saved.water};

  std::map<std::string, std::vector<double>> ratios;
  for (const Species& species : settings.species) {
    if (!run.checkpoint().holds(label_of(species))) continue;
    std::vector<double>& ratio = ratios[species.variable.short_name] =
        run.checkpoint().values(label_of(species));
    std::ranges::transform(ratio, run.checkpoint().values("state density"), ratio.begin(), std::divides());
  }
  for (std::size_t site = 0; site < points.places.size(); ++site) {
    const auto terms = run.terms_at(points.places[site], true);
    const AirColumn column = column_at(saved, terms, points.places[site], domain.is_sphere());
    const std::size_t count = column.levels.size();
    for (std::size_t k = 0; k < points.levels(); ++k) {
      const double z = points.heights[site * points.levels() + k];
      const AirLevel air = column.at(z, run.constants());
      state.air.push_back({air.temperature, std::exp(air.log_pressure), air.eastward_wind, air.northward_wind,
                           settings.moisture ? std::max(air.humidity, 0.0) : 0});
      const AirColumn::Between place = column.locate(z);
      for (const auto& [name, ratio] : ratios) {
        double sum = 0, least = 0;
        for (const auto& [index, weight] : terms) {
          const double value = std::lerp(ratio[index * count + place.below],
                                         ratio[index * count + place.below + 1], place.share);
          sum += weight * value;
          least = std::min(least, value);
        }
        state.species[name].push_back(std::max(sum, least));
      }
    }
  }
  return state;
}

}  // namespace meltemi::atmosphere::impl
