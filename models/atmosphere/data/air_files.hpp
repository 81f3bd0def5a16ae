#pragma once

#include <meltemi/models/atmosphere/data/air_column.hpp>
#include <meltemi/models/atmosphere/data/data_files.hpp>
#include <meltemi/models/atmosphere/data/level_formula.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::atmosphere::impl {

/// Where a three-dimensional state is in some files. All that is wrong with them is an InputError.
struct AirSources {
  AirSources(const driver::Config& config, std::string_view files_key, std::string_view variables_key,
             const Constants& constants, bool needs_water);

  DataSource temperature, eastward_wind, northward_wind;
  std::optional<DataSource> humidity, relative_humidity, height, pressure;
  /// Of the ground, or of sea level. They are there as far as the levels need them.
  std::optional<DataSource> base_height, base_pressure;
  LevelFormula formula;
  std::optional<driver::impl::Date> first_date;

  /// Notes what that key gives in vain.
  void note_unused(driver::Config& config, std::string_view variables_key) const;

 private:
  void find_base(const DataFiles& files, const Constants& constants);
};

/// Reads that state at fixed places.
class AirReader {
 public:
  AirReader(const AirSources& sources, const std::string& start_date, const Constants& constants,
            const std::vector<Coordinates>& places);

  [[nodiscard]] driver::impl::LonLatVariable::Bracket bracket(double seconds) const {
    return temperature_.variable.value().bracket(seconds);
  }
  [[nodiscard]] std::vector<AirColumn> read(std::size_t record) const;

 private:
  using Layers = std::vector<std::vector<double>>;
  struct Input {
    std::optional<DataSource> source{};
    std::optional<driver::impl::LonLatVariable> variable{};
  };
  [[nodiscard]] Input open(const std::optional<DataSource>& source,
                           driver::Sampling sampling = driver::Sampling::bilinear) const;
  void check_axes(const Input& input) const;
  [[nodiscard]] Layers layers(const Input& input, std::size_t record) const;
  [[nodiscard]] Layers of_formula(driver::impl::LevelKind kind, const Layers& base) const;
  void trim(AirColumn& column, std::size_t place, std::size_t record) const;
  void complete(AirColumn& column, double base_height, double base_pressure) const;

  std::string start_date_;
  Constants constants_;
  std::vector<Coordinates> places_;
  LevelFormula formula_;
  bool is_relative_;
  Input temperature_, eastward_wind_, northward_wind_, humidity_, height_, pressure_, base_height_,
      base_pressure_;
};

}  // namespace meltemi::atmosphere::impl
