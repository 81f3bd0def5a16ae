#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace meltemi::tests {

/// max|actual - expected| / max|expected|; NaN if any value is, or if the lists do not pair up.
template <class A, class B>
double relative_error(const std::vector<A>& actual, const std::vector<B>& expected) {
  if (actual.size() != expected.size() || actual.empty()) return std::numeric_limits<double>::quiet_NaN();
  double error = 0;
  double size = std::numeric_limits<double>::min();
  for (std::size_t k = 0; k < actual.size(); ++k) {
    const double difference = std::abs(static_cast<double>(actual[k]) - expected[k]);
    if (std::isnan(difference)) return difference;
    error = std::max(error, difference);
    size = std::max<double>(size, std::abs(expected[k]));
  }
  return error / size;
}

/// A CSV file with one header row.
class Table {
 public:
  explicit Table(const std::filesystem::path& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("Cannot read " + path.string());
    const auto cells = [](const std::string& line) {
      std::vector<std::string> result;
      std::istringstream stream(line);
      for (std::string cell; std::getline(stream, cell, ',');) result.push_back(cell);
      return result;
    };
    std::string line;
    std::getline(file, line);
    const std::vector<std::string> names = cells(line);
    while (std::getline(file, line)) {
      const std::vector<std::string> row = cells(line);
      for (std::size_t k = 0; k < names.size(); ++k) columns_[names[k]].push_back(row.at(k));
    }
  }

  [[nodiscard]] const std::vector<std::string>& text(const std::string& name) const {
    return columns_.at(name);
  }
  std::vector<double> operator[](const std::string& name) const {
    std::vector<double> numbers;
    for (const std::string& cell : text(name)) numbers.push_back(std::strtod(cell.c_str(), nullptr));
    return numbers;
  }

 private:
  std::map<std::string, std::vector<std::string>> columns_;
};

inline void write_table(const std::filesystem::path& path,
                        const std::map<std::string, std::vector<double>>& columns) {
  std::ofstream file(path);
  file.precision(17);
  const auto end_of = [&](const std::string& name) { return name == columns.rbegin()->first ? '\n' : ','; };
  for (const auto& [name, values] : columns) file << name << end_of(name);
  for (std::size_t row = 0; row < columns.begin()->second.size(); ++row) {
    for (const auto& [name, values] : columns) file << values.at(row) << end_of(name);
  }
}

/// For tests against numbers that others have computed; by default, ClimaCore.jl.
class ReferenceTest : public testing::Test {
 protected:
  explicit ReferenceTest(std::string subject = "climacore") : subject_(std::move(subject)) {}
  void SetUp() override {
    const char* const given = std::getenv("MELTEMI_REFERENCE_DIR");
    if (given == nullptr || *given == '\0') GTEST_SKIP() << "MELTEMI_REFERENCE_DIR is not set.";
    folder_ = std::filesystem::path(given) / subject_;
    if (!exists(folder_)) folder_ = std::filesystem::path(given) / "reference" / subject_;
  }
  [[nodiscard]] Table table(const std::string& name) const { return Table(folder_ / (name + ".csv")); }

 private:
  std::string subject_;
  std::filesystem::path folder_;
};

}  // namespace meltemi::tests
