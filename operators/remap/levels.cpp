#include <algorithm>
#include <cmath>
#include <limits>

#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/operators/remap/levels.hpp>

namespace meltemi::impl {
namespace {

/// The levels nearest to the ground or the lid of one column.
template <class Real>
struct ColumnEnd {
  const Strided<Real>& heights;
  int node, h;
  int last;
  int inwards;  ///< 1 or -1.
  int levels;

  [[nodiscard]] MELTEMI_INLINE Real of(const Strided<Real>& numbers, int depth) const {
    return numbers(last + depth * inwards, node, 0, h);
  }

  [[nodiscard]] MELTEMI_INLINE Real extrapolate(const Strided<Real>& numbers, Extrapolation rule,
                                                Real z) const {
    const Real x0 = of(numbers, 0);
    if (rule == Extrapolation::constant || levels < 2) return x0;
    const Real x1 = of(numbers, 1), z0 = of(heights, 0), z1 = of(heights, 1);
    if (rule == Extrapolation::linear || x0 <= 0 || x1 <= 0) return x0 + (z - z0) * (x1 - x0) / (z1 - z0);
    Real slope = Kokkos::log(x1 / x0) / (z1 - z0);
    if (levels > 2 && of(numbers, 2) > 0) {
      const Real z2 = of(heights, 2);
      slope += (z - z1) * (Kokkos::log(of(numbers, 2) / x1) / (z2 - z1) - slope) / (z2 - z0);
    }
    return x0 * Kokkos::exp(slope * (z - z0));
  }
};

template <class Real>
struct InterpolateColumn {
  static constexpr Real rounding = 4 * std::numeric_limits<Real>::epsilon();

  Strided<Real> result;
  Strided<Real> numbers;
  Strided<Real> coordinate;
  const Real* targets;
  int levels;
  int nodes;
  Real beyond;  ///< Added to a value that the column does not reach.
  bool logarithmic;
  ColumnEnds<Real> ends;

  /// For a target that lies outside the lowest value, or the highest. `outwards` is the sign of that.
  [[nodiscard]] MELTEMI_INLINE Real past_end(Real target, bool is_below, Real outwards, int node,
                                             int h) const {
    const ColumnEnd<Real> end{ends.heights, node, h, is_below ? 0 : levels - 1, is_below ? 1 : -1, levels};
    const Real start = end.of(coordinate, 0);
    if (target == start) return end.of(numbers, 0);
    if (ends.ground == nullptr) return end.of(numbers, 0) + beyond;
    const Real z_limit = is_below ? ends.ground[std::int64_t{h} * nodes + node] : ends.lid;
    const Strided<Real>& given = is_below ? ends.at_ground : ends.at_lid;
    Real limit = z_limit;
    if (logarithmic) {
      limit = given.data != nullptr ? given(0, node, 0, h)
                                    : end.extrapolate(coordinate, Extrapolation::exponential, z_limit);
    }
    if (!(outwards * (target - limit) <= rounding * Kokkos::abs(limit))) return beyond;
    Real z = target;
    if (logarithmic) {
      const Real z_start = end.of(ends.heights, 0);
      z = z_start + (z_limit - z_start) * Kokkos::fmin(Real(1), Kokkos::abs(Kokkos::log(target / start) /
                                                                            Kokkos::log(limit / start)));
      // Pressure itself must then come out as the level's.
      if (ends.extrapolation == Extrapolation::exponential && end.of(numbers, 0) == start) return target;
    }
    return end.extrapolate(numbers, ends.extrapolation, z);
  }

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    int low = 0;
    int high = levels - 1;
    const bool falls = levels > 1 ? coordinate(high, node, 0, h) < coordinate(low, node, 0, h) : logarithmic;
    const Real sign = falls ? -1 : 1;
    const auto past = [&](int level) { return sign * (coordinate(level, node, 0, h) - targets[v]); };
    if (past(low) >= 0 || past(high) <= 0) {
      const bool is_below = past(low) >= 0;
      result(v, node, 0, h) = past_end(targets[v], is_below, is_below ? -sign : sign, node, h);
      return;
    }
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (past(middle) > 0 ? high : low) = middle;
    }
    const Real below = numbers(low, node, 0, h);
    const Real start = coordinate(low, node, 0, h);
    const Real share =
        logarithmic ? Kokkos::log(targets[v] / start) / Kokkos::log(coordinate(high, node, 0, h) / start)
                    : past(low) / (past(low) - past(high));
    const Real above = numbers(high, node, 0, h);
    const bool is_exponential = ends.extrapolation == Extrapolation::exponential && below > 0 && above > 0;
    result(v, node, 0, h) = is_exponential ? below * Kokkos::exp(share * Kokkos::log(above / below))
                                           : below + share * (above - below);
  }
};

}  // namespace

template <class Real>
LevelChange<Real>::LevelChange(std::span<const double> targets, Beyond beyond, bool logarithmic)
    : count_(static_cast<int>(targets.size())), beyond_(beyond), logarithmic_(logarithmic) {
  if (targets.empty() || !std::ranges::all_of(targets, [](double x) { return std::isfinite(x); })) {
    throw InputError("Give at least one level to interpolate to, each with a finite value.");
  }
  targets_ = upload<Real>("target levels", std::vector<Real>(targets.begin(), targets.end()));
}

template <class Real>
void LevelChange<Real>::operator()(const Context& context, const Extents& extents,
                                   const Strided<Real>& result, const Strided<Real>& numbers,
                                   const Strided<Real>& coordinate, const ColumnEnds<Real>& ends) const {
  const Real beyond =
      beyond_ == Beyond::missing || ends.ground != nullptr ? std::numeric_limits<Real>::quiet_NaN() : 0;
  for_each_tile<Real>(context, {"remap levels"}, {count_, extents.nodes, extents.elements},
                      InterpolateColumn<Real>{result, numbers, coordinate, targets_.get(), extents.levels,
                                              extents.nodes, beyond, logarithmic_, ends});
}

template class LevelChange<float>;
template class LevelChange<double>;

template <class Real>
VIJFH<Real> interpolate_columns(const Context& context, const Extents& extents, const Strided<Real>& numbers,
                                const Strided<Real>& coordinate, std::span<const double> targets,
                                Beyond beyond) {
  const LevelChange<Real> change(targets, beyond);
  VIJFH<Real> result("values on other levels",
                     {static_cast<int>(targets.size()), extents.nodes, extents.elements}, StoredElements{1});
  change(context, extents, result.strided(), numbers, coordinate);
  context.wait();
  return result;
}

template VIJFH<float> interpolate_columns(const Context&, const Extents&, const Strided<float>&,
                                          const Strided<float>&, std::span<const double>, Beyond);
template VIJFH<double> interpolate_columns(const Context&, const Extents&, const Strided<double>&,
                                           const Strided<double>&, std::span<const double>, Beyond);

}  // namespace meltemi::impl
