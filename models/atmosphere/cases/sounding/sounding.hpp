#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/cases/piecewise.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

namespace sounding_file {
class Table;
}

/// A vertical profile from a text file: a table with a header row, a listing of the University of Wyoming, or
/// the input_sounding of WRF and CM1. Heights are altitudes.
///
/// Each column is linear in height between the rows that give it. Beyond them the nearest temperature,
/// humidity and wind hold, but a humidity that holds upwards stays within saturation. Pressure is
/// hydrostatic, starting from the lowest p given, or else from the sea-level pressure at z = 0. The other
/// values of p only get a sanity check.
class Sounding {
 public:
  struct Level {
    double temperature, pressure, humidity, eastward_wind, northward_wind;
  };

  /// Throws an InputError with the file, the line, the value found and what is allowed.
  Sounding(const std::filesystem::path& path, const Constants& constants);

  [[nodiscard]] Level at(double height) const;
  /// The height of the highest row.
  [[nodiscard]] double top() const { return heights_.back(); }
  /// The height of the station: that of the lowest row, if the table gives pressures there. Otherwise 0.
  [[nodiscard]] double ground() const { return ground_; }
  /// What was left out or assumed, for the user.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Whether any humidity is above zero.
  [[nodiscard]] bool is_moist() const;

 private:
  void balance(const sounding_file::Table& table);
  [[nodiscard]] Piecewise humidity_in(const sounding_file::Table& table) const;
  [[nodiscard]] double exner(double pressure) const;
  [[nodiscard]] Level carry(const Level& start, double from, double to) const;
  void integrate(std::size_t row, double pressure);
  bool anchor(double height, double pressure);

  Constants constants_;
  double ground_ = 0;
  std::vector<std::string> notes_;
  bool is_potential_ = false;
  Piecewise temperature_, humidity_, eastward_wind_, northward_wind_;
  std::vector<double> heights_;
  std::vector<Level> levels_;
};

}  // namespace meltemi::atmosphere::impl
