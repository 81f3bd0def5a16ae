#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/files/checkpoint_names.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/compare.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

// Coordinates computed by two builds may differ by rounding.
constexpr double coordinate_tolerance = 1e-6;
constexpr const char* not_finite = "holds values that are not finite";

struct Spread {
  double largest_difference = 0;
  double largest_value = 0;
  bool is_finite = true;
  std::size_t missing_in_one = 0;

  void add(double first, double second) {
    is_finite = is_finite && std::isfinite(first) && std::isfinite(second);
    largest_difference = std::max(largest_difference, std::abs(first - second));
    largest_value = std::max({largest_value, std::abs(first), std::abs(second)});
  }
  [[nodiscard]] double relative() const { return largest_value > 0 ? largest_difference / largest_value : 0; }
};

Spread compare_variable(const NetcdfFile& first, int first_id, const NetcdfFile& second, int second_id) {
  const auto shape = first.shape(first_id);
  const std::size_t records = shape.empty() ? 1 : shape.front();
  const std::size_t at_once = shape.size() > 1 ? 1 : records;
  const auto first_fill = first.fill_value(first_id);
  const auto second_fill = second.fill_value(second_id);
  Spread spread;
  for (std::size_t record = 0; record < records; record += at_once) {
    const auto first_values = first.read_records(first_id, record, at_once);
    const auto second_values = second.read_records(second_id, record, at_once);
    for (std::size_t i = 0; i < first_values.size(); ++i) {
      const bool is_missing = first_values[i] == first_fill;
      if (is_missing != (second_values[i] == second_fill)) {
        ++spread.missing_in_one;
      } else if (!is_missing) {
        spread.add(first_values[i], second_values[i]);
      }
    }
  }
  return spread;
}

// The bounds of cells follow from their coordinates, and not every file has them.
std::vector<std::string> names_to_compare(const NetcdfFile& file) {
  const std::vector<std::string> all = file.variable_names();
  std::vector<std::string> names = all;
  for (int id = 0; id < std::ssize(all); ++id) {
    if (all[id] != "time") std::erase(names, file.attribute(id, "bounds"));
  }
  return names;
}

int id_of(const NetcdfFile& file, const std::string& name) {
  const auto names = file.variable_names();
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

Difference compare_netcdf(const fs::path& first_path, const fs::path& second_path) {
  const NetcdfFile first(first_path, NetcdfFile::Mode::read);
  const NetcdfFile second(second_path, NetcdfFile::Mode::read);
  const auto names = names_to_compare(first);
  Difference result{.file = first_path.filename().string()};
  const auto mismatch = [&](std::string why) { return Difference{result.file, 0, std::move(why)}; };
  if (!std::ranges::is_permutation(names, names_to_compare(second))) return mismatch("holds other variables");
  for (const std::string& name : names) {
    const int id = id_of(first, name);
    const int second_id = id_of(second, name);
    if (first.shape(id) != second.shape(second_id)) {
      return mismatch(fmt::format("{} has the shapes ({}) and ({})", name, fmt::join(first.shape(id), ", "),
                                  fmt::join(second.shape(second_id), ", ")));
    }
    if (first.attribute(id, "units") != second.attribute(second_id, "units"))
      return mismatch(name + " has other units");
    const Spread spread = compare_variable(first, id, second, second_id);
    if (!spread.is_finite) return mismatch(not_finite);
    if (spread.missing_in_one > 0)
      return mismatch(fmt::format("{} values are missing in one run alone", spread.missing_in_one));
    const bool is_data = !first.attribute(id, "short_name").empty();
    const bool is_time = name.starts_with("time");
    if (is_data) {
      result.relative = std::max(result.relative, spread.relative());
    } else if (spread.relative() > (is_time ? 0 : coordinate_tolerance)) {
      return mismatch("the values of " + name + " differ");
    }
  }
  return result;
}

Difference compare_text(const fs::path& first_path, const fs::path& second_path) {
  const std::string file = first_path.filename().string();
  std::ifstream first(first_path);
  std::ifstream second(second_path);
  if (!first || !second) throw InputError((first ? second_path : first_path).string() + ": cannot be read");
  Spread spread;
  std::string first_line;
  std::string second_line;
  while (std::getline(first, first_line)) {
    if (!std::getline(second, second_line)) return {file, 0, "the counts of records differ"};
    const auto first_words = words(first_line);
    const auto second_words = words(second_line);
    if (first_words.size() != second_words.size()) return {file, 0, "the sizes of records differ"};
    if (!first_words.empty() && first_words[0] != second_words[0])
      return {file, 0, "the values of time differ"};
    for (std::size_t i = 1; i < first_words.size(); ++i) {
      spread.add(parse_number(first_words[i]).value_or(NAN), parse_number(second_words[i]).value_or(NAN));
    }
  }
  if (std::getline(second, second_line)) return {file, 0, "the counts of records differ"};
  return {file, spread.relative(), spread.is_finite ? "" : not_finite};
}

fs::path run_folder(const fs::path& path) {
  if (!fs::is_directory(path)) throw InputError(path.string() + ": no such folder");
  return fs::is_directory(path / "output_active") ? path / "output_active" : path;
}

// A text series starts with a time. Other text files, such as a user's notes, and checkpoints are not output.
bool is_series(const fs::path& path) {
  if (time_of_checkpoint(path.filename().string())) return false;
  if (path.extension() != ".txt") return path.extension() == ".nc";
  std::string first_word;
  std::ifstream(path) >> first_word;
  return parse_number(first_word).has_value();
}

}  // namespace

std::vector<Difference> compare_output(const fs::path& first, const fs::path& second) {
  const fs::path first_folder = run_folder(first);
  const fs::path second_folder = run_folder(second);
  std::set<fs::path> names;
  for (const fs::path& folder : {first_folder, second_folder}) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.is_regular_file() && is_series(entry.path())) names.insert(entry.path().filename());
    }
  }
  if (names.empty()) throw InputError("neither folder holds output to compare");
  std::vector<Difference> result;
  for (const fs::path& name : names) {
    const fs::path in_first = first_folder / name;
    const fs::path in_second = second_folder / name;
    if (!fs::exists(in_first) || !fs::exists(in_second)) {
      result.push_back(
          {name.string(), 0, "missing from " + (fs::exists(in_first) ? second : first).string()});
    } else {
      result.push_back(name.extension() == ".nc" ? compare_netcdf(in_first, in_second)
                                                 : compare_text(in_first, in_second));
    }
  }
  return result;
}

}  // namespace meltemi::driver::impl
