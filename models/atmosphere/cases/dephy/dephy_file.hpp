#pragma once

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::atmosphere::impl {

/// A case file in DEPHY's format for single-column models, version 1, as functions of time and height. What
/// is wrong with it throws an InputError that names the file.
class DephyFile {
 public:
  explicit DephyFile(const std::filesystem::path& path);

  [[noreturn]] void refuse(const std::string& problem) const { file_.refuse(problem); }
  [[nodiscard]] const std::vector<std::string>& variables() const { return names_; }
  [[nodiscard]] bool has(const std::string& variable) const;
  /// A global attribute. One that is absent is empty, or 0.
  [[nodiscard]] std::string text(const std::string& attribute) const;
  [[nodiscard]] double number(const std::string& attribute) const;

  [[nodiscard]] driver::impl::Date start() const { return start_; }
  /// These three are in seconds since then, and metres above the ground.
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double end_of_forcing() const { return times_.back(); }
  [[nodiscard]] double top() const { return std::max(heights_.front(), heights_.back()); }

  /// All its numbers, with the level fastest.
  [[nodiscard]] std::vector<double> values(const std::string& variable) const;
  /// These three take the values() of the named variable, or numbers that were made from them. Beyond the
  /// file's times and heights, the nearest values hold.
  [[nodiscard]] Piecewise profile(const std::string& variable, std::vector<double> numbers) const;
  [[nodiscard]] Scenario::Section section(const std::string& variable,
                                          const std::vector<double>& numbers) const;
  [[nodiscard]] Scenario::Series series(const std::string& variable) const;

 private:
  [[nodiscard]] driver::impl::Date date(const std::string& text, const std::string& what) const;
  [[nodiscard]] Piecewise by_height(std::vector<double> heights, std::vector<double> numbers) const;

  driver::impl::NetcdfFile file_;
  std::vector<std::string> names_;
  driver::impl::Date start_;
  double length_ = 0;
  std::vector<double> heights_, times_;
};

}  // namespace meltemi::atmosphere::impl
