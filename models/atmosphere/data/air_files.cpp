#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/data/air_files.hpp>
#include <meltemi/models/atmosphere/data/quantities.hpp>
#include <meltemi/models/atmosphere/thermodynamics/observed_humidity.hpp>
#include <meltemi/models/driver/input/stencils.hpp>
#include <meltemi/models/driver/input/time_axis.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::in_degrees, driver::impl::LevelKind, driver::impl::LevelReading,
    driver::impl::LonLatVariable;

/// The limit aloft is that of the stratosphere.
double humidity_from_relative(const AirLevel& air, const Constants& c) {
  const double p = std::exp(air.log_pressure);
  const double vapor = std::min(air.humidity * saturation_pressure(air.temperature, c), p / 2);
  return std::min(specific_humidity(vapor, p, c), p < 100e2 ? 3e-6 : 1);
}

double without_logarithm(const Quantity& quantity, double value) {
  return quantity.name == "log_surface_pressure" ? std::exp(value) : value;
}

}  // namespace

AirSources::AirSources(const driver::Config& config, std::string_view files_key,
                       std::string_view variables_key, const Constants& constants, bool needs_water) {
  const DataFiles files(config, files_key, variables_key, AirQuantities::names);
  const AirQuantities known(constants.gravity);
  temperature = files.require(known.temperature);
  if (temperature.constant)
    throw InputError("The temperature must be a variable, since its levels are those of the state.");
  const std::filesystem::path& beside = temperature.file;
  eastward_wind = files.require(known.eastward_wind, beside);
  northward_wind = files.require(known.northward_wind, beside);
  if (needs_water) humidity = files.find(known.humidity, beside);
  if (needs_water && !humidity) relative_humidity = files.find(known.relative_humidity, beside);
  if (needs_water && !humidity && !relative_humidity) {
    throw InputError(
        fmt::format("The humidity is missing, and the air of this run is moist. {} Or give one number, as in "
                    "{}: {{relative_humidity: {{value: 0.6}}}}.",
                    files.advice_for(known.humidity), variables_key));
  }
  const LonLatVariable variable({.file = beside, .variable = temperature.variable}, {},
                                LevelReading::as_stored);
  first_date = driver::impl::first_date(variable.file(), variable.axes());
  formula = level_formula(variable);
  height = files.find(known.height, beside);
  if (formula.kind != LevelKind::pressure) pressure = files.find(known.pressure, beside);
  if (formula.kind == LevelKind::none && !height && !pressure) {
    throw InputError(formula.problem +
                     " Levels that follow the terrain need formula_terms, or hyam and hybm, or a pressure or "
                     "a height at each point.");
  }
  find_base(files, constants);
}

void AirSources::note_unused(driver::Config& config, std::string_view variables_key) const {
  const std::vector<std::optional<DataSource>> used = {temperature, eastward_wind,     northward_wind,
                                                       humidity,    relative_humidity, height,
                                                       pressure,    base_height,       base_pressure};
  for (const auto& choice : layers_of(config).value(variables_key).items) {
    if (std::ranges::none_of(
            used, [&](const auto& source) { return source && source->quantity.name == choice.name; }))
      layers_of(config).findings().no_effect(fmt::format("{} in {}", choice.name, variables_key),
                                             "the state is found without it");
  }
}

void AirSources::find_base(const DataFiles& files, const Constants& constants) {
  const AirQuantities known(constants.gravity);
  const bool has_heights = height || formula.kind == LevelKind::height,
             has_pressures = pressure || formula.kind == LevelKind::pressure;
  const bool is_hybrid = !formula.b.empty();
  if (has_heights && has_pressures && !is_hybrid) return;
  const std::filesystem::path& beside = temperature.file;
  base_pressure = files.find(known.surface_pressure, beside);
  if (!base_pressure) base_pressure = files.find(known.log_surface_pressure, beside);
  base_height = files.find(known.surface_height, beside);
  if (is_hybrid && formula.kind == LevelKind::pressure && !base_pressure)
    base_pressure = files.require(known.surface_pressure);
  if (is_hybrid && formula.kind == LevelKind::height && !base_height)
    base_height = files.require(known.surface_height);
  if ((has_heights && has_pressures) || (base_pressure && base_height)) return;

  const DataSource sea_level{.quantity = known.surface_height, .constant = 0};
  if (const auto reduced = is_hybrid ? std::nullopt : files.find(known.sea_level_pressure, beside)) {
    base_pressure = reduced;
    base_height = sea_level;
  } else if (!base_pressure) {
    throw InputError(
        fmt::format("The levels have {0}s alone. They need the {1} at each point, or the surface pressure "
                    "with the surface height, or the sea-level pressure. {2}",
                    has_heights ? "height" : "pressure", has_heights ? "pressure" : "geopotential",
                    files.advice_for(has_heights ? known.pressure : known.height)));
  } else if (without_logarithm(base_pressure->quantity, base_pressure->least) > 850e2) {
    base_height = sea_level;
  } else {
    throw InputError("The surface pressure shows mountains, and their height is missing. " +
                     files.advice_for(known.surface_height));
  }
}

AirReader::AirReader(const AirSources& sources, const std::string& start_date, const Constants& constants,
                     const std::vector<Coordinates>& places)
    : start_date_(start_date),
      constants_(constants),
      places_(places),
      formula_(sources.formula),
      is_relative_(sources.relative_humidity.has_value()),
      temperature_(open(sources.temperature)),
      eastward_wind_(open(sources.eastward_wind, driver::Sampling::vector_component)),
      northward_wind_(open(sources.northward_wind, driver::Sampling::vector_component)),
      humidity_(open(is_relative_ ? sources.relative_humidity : sources.humidity)),
      height_(open(sources.height)),
      pressure_(open(sources.pressure)),
      base_height_(open(sources.base_height)),
      base_pressure_(open(sources.base_pressure)) {
  for (const Input* input :
       {&eastward_wind_, &northward_wind_, &humidity_, &height_, &pressure_, &base_height_, &base_pressure_})
    check_axes(*input);
}

AirReader::Input AirReader::open(const std::optional<DataSource>& source, driver::Sampling sampling) const {
  if (!source || source->constant) return {source};
  return {source, LonLatVariable({.file = source->file,
                                  .variable = source->variable,
                                  .sampling = sampling,
                                  .start_date = start_date_},
                                 places_, LevelReading::as_stored)};
}

void AirReader::check_axes(const Input& input) const {
  if (!input.variable) return;
  const LonLatVariable &own = *input.variable, &model = temperature_.variable.value();
  const auto differs = [&](const auto& axis, const auto& wanted) {
    if (!axis) return false;
    if (!wanted || axis->length != wanted->length) return true;
    return axis->coordinate && wanted->coordinate &&
           (axis->units != wanted->units || read_axis(own.file(), *axis) != read_axis(model.file(), *wanted));
  };
  if (differs(own.axes().level, model.axes().level))
    own.refuse("lies on other levels than the temperature. Give both on the same ones.");
  if (differs(own.axes().time, model.axes().time))
    own.refuse("has other times than the temperature. Give both at the same ones.");
}

AirReader::Layers AirReader::layers(const Input& input, std::size_t record) const {
  if (!input.source) return {};
  const DataSource& source = *input.source;
  const Quantity& quantity = source.quantity;
  Layers all = input.variable
                   ? input.variable->layers(source.records > 1 ? record : 0)
                   : Layers(quantity.has_levels ? length_of(temperature_.variable->axes().level) : 1,
                            std::vector(places_.size(), source.constant.value()));
  for (auto& layer : all) {
    for (std::size_t place = 0; place < layer.size(); ++place) {
      double& value = layer[place] = source.unit.to_si(layer[place]);
      if (value < quantity.least || value > quantity.most || (std::isnan(value) && !quantity.has_levels)) {
        input.variable.value().refuse(
            fmt::format("has {} around {} in record {}. Fill it in, or mark missing values with _FillValue.",
                        std::isnan(value) ? "a gap" : fmt::format("the impossible value {:g}", value),
                        in_degrees(places_[place]), record + 1));
      }
      value = without_logarithm(quantity, value);
    }
  }
  return all;
}

AirReader::Layers AirReader::of_formula(LevelKind kind, const Layers& base) const {
  if (formula_.kind != kind) return {};
  Layers all;
  for (std::size_t k = 0; k < formula_.a.size(); ++k) {
    std::vector<double>& layer = all.emplace_back(places_.size(), formula_.a[k]);
    for (std::size_t place = 0; place < layer.size() && !formula_.b.empty(); ++place)
      layer[place] += formula_.b[k] * base[0][place];
  }
  return all;
}

/// Levels under the ground or above a lid may be missing, but none between others.
void AirReader::trim(AirColumn& column, std::size_t place, std::size_t record) const {
  const auto lacking = [&](const AirLevel& air) -> const Input* {
    for (const auto& [value, input] : {std::pair{air.temperature, &temperature_},
                                       {air.eastward_wind, &eastward_wind_},
                                       {air.northward_wind, &northward_wind_},
                                       {air.humidity, &humidity_},
                                       {air.height, &height_},
                                       {air.log_pressure, &pressure_}}) {
      if (std::isnan(value)) return input->variable ? input : &temperature_;
    }
    return nullptr;
  };
  auto& levels = column.levels;
  const auto first = std::ranges::find(levels, nullptr, lacking);
  const auto end = std::ranges::find_if(first, levels.end(), lacking);
  const bool is_empty = end - first < 2;
  if (is_empty || std::ranges::find(end, levels.end(), nullptr, lacking) != levels.end()) {
    const auto gap = is_empty ? std::ranges::find_if(levels, lacking) : end;
    lacking(*gap)->variable.value().refuse(
        fmt::format("has a gap around {}, on level {} of record {}. Only levels under the ground or above "
                    "the top may be missing; fill it in, as with cdo setmisstonn.",
                    in_degrees(places_[place]), gap - levels.begin() + 1, record + 1));
  }
  levels = {first, end};
}

void AirReader::complete(AirColumn& column, double base_height, double base_pressure) const {
  const bool has_heights = height_.source || formula_.kind == LevelKind::height,
             has_pressures = pressure_.source || formula_.kind == LevelKind::pressure;
  auto& levels = column.levels;
  const auto is_below = [&](const AirLevel& one, const AirLevel& other) {
    return has_pressures ? one.log_pressure > other.log_pressure : one.height < other.height;
  };
  if (is_below(levels.back(), levels.front())) std::ranges::reverse(levels);
  if (!has_pressures && is_relative_) {
    AirColumn dry = column;
    for (AirLevel& air : dry.levels) air.humidity = 0;
    dry.find_pressures(base_height, std::log(base_pressure), constants_);
    for (std::size_t k = 0; k < levels.size(); ++k) levels[k].log_pressure = dry.levels[k].log_pressure;
  }
  for (AirLevel& air : levels)
    air.humidity = std::max(is_relative_ ? humidity_from_relative(air, constants_) : air.humidity, 0.0);
  if (!has_pressures) column.find_pressures(base_height, std::log(base_pressure), constants_);
  if (!has_heights) column.find_heights(base_height, std::log(base_pressure), constants_);
}

std::vector<AirColumn> AirReader::read(std::size_t record) const {
  const Layers T = layers(temperature_, record), u = layers(eastward_wind_, record),
               v = layers(northward_wind_, record), q = layers(humidity_, record);
  const Layers base_z = layers(base_height_, record), base_p = layers(base_pressure_, record);
  const Layers z = height_.source ? layers(height_, record) : of_formula(LevelKind::height, base_z);
  const Layers p = pressure_.source ? layers(pressure_, record) : of_formula(LevelKind::pressure, base_p);
  std::vector<AirColumn> columns(places_.size());
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const auto at = [&](const Layers& all, std::size_t k, double absent) {
      return all.empty() ? absent : all[k][place];
    };
    AirColumn& column = columns[place];
    for (std::size_t k = 0; k < T.size(); ++k)
      column.levels.push_back(
          {at(z, k, 0), std::log(at(p, k, 1)), T[k][place], u[k][place], v[k][place], at(q, k, 0)});
    trim(column, place, record);
    complete(column, at(base_z, 0, 0), at(base_p, 0, 1));
    const double ratio = column.depth_ratio(constants_);
    const auto is_flat = [](const AirLevel& lower, const AirLevel& upper) {
      return !(upper.height > lower.height);
    };
    if (!(ratio > 0.8 && ratio < 1.25) ||
        std::ranges::adjacent_find(column.levels, is_flat) != column.levels.end()) {
      (height_.variable ? height_ : temperature_)
          .variable.value()
          .refuse(
              fmt::format("has heights around {} that are out of order, or {:.3g} times what its pressures "
                          "and temperatures imply. Check the units of the heights and of the levels.",
                          in_degrees(places_[place]), ratio));
    }
  }
  return columns;
}

}  // namespace meltemi::atmosphere::impl
