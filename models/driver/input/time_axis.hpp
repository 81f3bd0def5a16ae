#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/input/lon_lat_variable.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::driver::impl {

/// When each record of a file holds, in the model's calendar.
class TimeAxis {
 public:
  /// The file must outlive this.
  TimeAxis(const NetcdfFile& file, const std::optional<FileAxis>& axis, const InputSource& source);

  [[nodiscard]] LonLatVariable::Bracket bracket(double seconds) const;

  struct Entry {
    Duration time;
    std::size_t record;
  };
  /// In rising order of time.
  using Schedule = std::vector<Entry>;

 private:
  void schedule_dates(const FileAxis& axis, bool is_yearly);
  void schedule_months(const std::vector<double>& months);
  [[nodiscard]] LonLatVariable::Bracket bracket_in_year(Date date) const;

  const NetcdfFile& file_;
  Date start_{};
  Duration period_{};                 // 0 unless the records repeat with a fixed period.
  Schedule dated_;                    // Since the epoch of Date. Empty for one record, or a yearly cycle.
  Schedule common_year_, leap_year_;  // Since New Year. Empty but for a yearly cycle.
};

/// That of a variable's first record, if the file gives one.
std::optional<Date> first_date(const NetcdfFile& file, const Axes& axes);

}  // namespace meltemi::driver::impl
