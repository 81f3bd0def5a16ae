#pragma once

#include <meltemi/core/core.hpp>
#include <meltemi/models/driver/input/shared_variable.hpp>

namespace meltemi::driver {
namespace impl {

/// Column code: interpolates between two records, and between their levels.
template <class Real>
struct FromFileLevels {
  Real weight_of_later;

  /// `wanted` and `levels` rise with height. Beyond the levels, the nearest value holds.
  MELTEMI_INLINE void operator()(auto result, auto wanted, auto levels, auto earlier, auto later) const {
    const auto on_level = [&](int k) {
      return earlier[k][0] + weight_of_later * (later[k][0] - earlier[k][0]);
    };
    int below = 0;
    for (int v = 0; v < result.size(); ++v) {
      while (below > 0 && levels[below][0] > wanted[v]) --below;
      while (below + 2 < levels.size() && levels[below + 1][0] <= wanted[v]) ++below;
      const Real share = (wanted[v] - levels[below][0]) / (levels[below + 1][0] - levels[below][0]);
      result[v] =
          on_level(below) + min(max(share, Real(0)), Real(1)) * (on_level(below + 1) - on_level(below));
    }
  }
};

}  // namespace impl

/// A variable of a longitude-latitude NetCDF file, on the columns of a grid. It keeps two of the file's
/// records on the device, and reads another when the time asks for it. All ranks must make each call.
template <class Grid>
class InputData {
  using Real = typename Grid::Real;

 public:
  /// Opens the file and checks it. Throws InputError, as do the other members, on all ranks alike.
  InputData(const Grid& grid, const InputSource& source)
      : grid_(grid), variable_(source, impl::layout_of(grid), data_of(grid).ranks) {
    std::vector<double> levels = variable_.file().levels();
    if (variable_.file().level_kind() == impl::LevelKind::pressure) {
      for (double& level : levels) level = -std::log(level);
    }
    levels_ = per_member(grid, levels);
  }

  /// As the file gives them; values are not converted.
  [[nodiscard]] const std::string& units() const { return variable_.file().units(); }

  /// Sets a field of numbers to the variable, so many seconds after `start_date`. A variable without levels
  /// fills a surface, and one on heights or depths fills centres or faces. One that varies needs the time.
  template <class Space>
  void read(const Field<Real, Space>& field, std::optional<double> seconds = {}) {
    variable_.require(Space::has_levels ? impl::LevelKind::height : impl::LevelKind::none);
    const Real weight = load(seconds);
    if constexpr (Space::has_levels) {
      interpolate(field, weight, meltemi::impl::operate(meltemi::impl::Pinned<Space::position>{}, height()));
    } else {
      assign(field, earlier().values[0] + weight * (later().values[0] - earlier().values[0]));
    }
  }

  /// The same for a variable on pressure levels. `pressure` is a field or an expression in Pa, on the points
  /// of `field`.
  template <class Space, meltemi::impl::Operand Pressure>
  void read_at_pressure(const Field<Real, Space>& field, const Pressure& pressure,
                        std::optional<double> seconds = {}) {
    static_assert(Space::has_levels, "Give a field with levels.");
    variable_.require(impl::LevelKind::pressure);
    interpolate(field, load(seconds),
                meltemi::impl::operate(meltemi::impl::Pinned<Space::position>{}, -log(pressure)));
  }

 private:
  struct Record {
    std::optional<std::size_t> index;
    SurfaceBundle<Grid> values;  ///< A member for each of the file's levels.
  };

  [[nodiscard]] const Record& earlier() const { return records_[0]; }
  [[nodiscard]] const Record& later() const { return records_[1].index ? records_[1] : records_[0]; }

  /// Returns the weight of the later record.
  Real load(std::optional<double> seconds) {
    const auto bracket = variable_.bracket(seconds);
    if (records_[1].index == bracket.earlier ||
        (records_[0].index == bracket.later && bracket.later != bracket.earlier))
      std::swap(records_[0], records_[1]);
    load(records_[0], bracket.earlier);
    if (variable_.file().varies_in_time()) load(records_[1], bracket.later);
    return static_cast<Real>(bracket.weight_of_later);
  }

  void load(Record& record, std::size_t index) const {
    if (record.index == index) return;
    const std::vector<double> values = variable_.read(index);
    if (record.values.empty())
      record.values = {grid_.surface(), std::max(levels_.size(), 1), "record of an input file"};
    copy_from_fortran(record.values, std::vector<Real>(values.begin(), values.end()));
    record.index = index;
  }

  template <class Space, class FileCoordinate>
  void interpolate(const Field<Real, Space>& field, Real weight, const FileCoordinate& wanted) const {
    for_each_column("input", field.space().grid(), impl::FromFileLevels<Real>{weight}, field, wanted,
                    read_only(levels_), read_only(earlier().values), read_only(later().values));
  }

  Grid grid_;
  impl::SharedVariable variable_;
  MemberConstants<Real> levels_;
  std::array<Record, 2> records_;
};

/// A new field that holds a variable of a file with one record.
template <class Grid, Position P>
auto read_field(const Space<Grid, P>& space, const InputSource& source) {
  const auto field = make_field(space, source.variable);
  InputData<Grid>(space.grid(), source).read(field);
  return field;
}

}  // namespace meltemi::driver
