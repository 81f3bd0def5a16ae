#pragma once

#include <span>
#include <vector>

#include <meltemi/core/fields/field.hpp>
#include <meltemi/operators/remap/extrapolation.hpp>

namespace meltemi {

/// What a level below the lowest value of a column, or above the highest, gets.
enum class Beyond : std::uint8_t {
  nearest,  ///< That value.
  missing,  ///< NaN.
};

/// Levels on which a vertical coordinate, such as height or the logarithm of pressure, has given values.
template <class Space>
struct LevelsOf {
  Field<typename Space::Real, Space> coordinate;  ///< It must rise, or fall, through each column.
  std::vector<double> values;                     ///< One for each new level.
  Beyond beyond = Beyond::nearest;                ///< For values outside a column.
};

template <class Real, class Space, class... Rest>
LevelsOf(Field<Real, Space>, std::vector<double>, Rest...) -> LevelsOf<Space>;

namespace impl {

/// The ground and the lid, up to which values are extrapolated. Levels beyond them are NaN.
template <class Real>
struct ColumnEnds {
  Strided<Real> heights{};       ///< Of the values.
  const Real* ground = nullptr;  ///< Its height, by element and node.
  Real lid = 0;                  ///< Its height.
  /// The coordinate there, if it is logarithmic; otherwise it is the height. Without data, it is
  /// extrapolated.
  Strided<Real> at_ground{}, at_lid{};
  Extrapolation extrapolation = Extrapolation::constant;
};

/// Moves columns to the levels at which a coordinate has given values. It neither allocates nor waits.
template <class Real>
class LevelChange {
 public:
  /// If `logarithmic`, values are taken to be linear in the logarithm of the coordinate.
  LevelChange(std::span<const double> targets, Beyond beyond, bool logarithmic = false);
  /// `extents` are those of `numbers` and `coordinate`. Given `ends`, they take the place of `beyond`.
  void operator()(const Context& context, const Extents& extents, const Strided<Real>& result,
                  const Strided<Real>& numbers, const Strided<Real>& coordinate,
                  const ColumnEnds<Real>& ends = {}) const;

 private:
  std::shared_ptr<const Real> targets_;
  int count_;
  Beyond beyond_;
  bool logarithmic_;
};

template <class Real>
VIJFH<Real> interpolate_columns(const Context& context, const Extents& extents, const Strided<Real>& numbers,
                                const Strided<Real>& coordinate, std::span<const double> targets,
                                Beyond beyond);

template <class Real, class Space>
VIJFH<Real> on_levels(const Field<Real, Space>& field, const LevelsOf<Space>& levels) {
  static_assert(Space::has_levels, "A field on a surface has no levels to interpolate between.");
  const auto& grid = data_of(field.space().grid());
  Inspector(field.name(), grid.identity, true).read(access_of(levels.coordinate).use());
  return interpolate_columns(grid.context, field.space().extents(), to_read(field).strided(),
                             to_read(levels.coordinate).strided(), levels.values, levels.beyond);
}

}  // namespace impl

/// A field on other levels, linear in their coordinate: a copy on the host, in the order of Field::values().
template <class Real, class Space>
std::vector<Real> values_on(const Field<Real, Space>& field, const LevelsOf<Space>& levels) {
  return impl::on_levels(field, levels).values();
}

}  // namespace meltemi
