#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/driver/input/lon_lat_variable.hpp>

namespace meltemi::atmosphere::impl {

struct Unit {
  std::string_view spellings;  ///< Between spaces, each without blanks, case or marks of powers.
  double factor = 1, offset = 0;

  [[nodiscard]] double to_si(double value) const { return factor * value + offset; }
};

/// Something that a file may hold, and how it is recognised. Lists of names are between spaces, the best
/// first.
struct Quantity {
  std::string_view name;  ///< In the config.
  std::string_view standard_names, short_names;
  bool has_levels;
  std::vector<Unit>
      units;  ///< The first is the SI one. Without a stated unit, the first that suits the values holds.
  double least, most;  ///< Of any value.
  double least_peak;   ///< Of the greatest on the globe.
};

/// Where a quantity is.
struct DataSource {
  Quantity quantity;
  std::filesystem::path file{};
  std::string variable{};
  Unit unit{};
  std::optional<double> constant{};  ///< If the config gives it in place of a variable.
  double least = 0;                  ///< Of its values at survey_places().
  std::size_t records = 1;
};

/// Some places all over the globe, at which each rank can check a file alike.
std::vector<Coordinates> survey_places();

/// Longitude-latitude files, and what a key of the config says of their variables. All that is wrong is an
/// InputError.
class DataFiles {
 public:
  /// `names` are all the quantities that `variables_key` may mention.
  DataFiles(const driver::Config& config, std::string_view files_key, std::string_view variables_key,
            std::string_view names);

  /// Checks the unit against the first record. Of several matches, one in the file `beside` comes first.
  [[nodiscard]] std::optional<DataSource> find(const Quantity& quantity,
                                               const std::filesystem::path& beside = {}) const;
  [[nodiscard]] DataSource require(const Quantity& quantity, const std::filesystem::path& beside = {}) const;
  /// Says what was looked for, and how to name it.
  [[nodiscard]] std::string advice_for(const Quantity& quantity) const;

 private:
  struct Candidate {
    std::filesystem::path file;
    std::string name, standard_name, units;
    bool has_levels;
    std::size_t records;
  };
  [[nodiscard]] std::string chosen(const Quantity& quantity, std::string_view field) const;
  [[nodiscard]] const Candidate* best_for(const Quantity& quantity,
                                          const std::filesystem::path& beside) const;
  void settle_unit(DataSource& source, const std::string& stated) const;

  std::string variables_key_;
  driver::impl::Value choices_;
  std::vector<Candidate> candidates_;
};

}  // namespace meltemi::atmosphere::impl
