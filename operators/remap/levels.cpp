#include <algorithm>
#include <cmath>
#include <limits>

#include <meltemi/layouts/launch/tiles.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/operators/remap/levels.hpp>

namespace meltemi::impl {
namespace {

template <class Real>
struct InterpolateColumn {
  Strided<Real> result;
  Strided<Real> numbers;
  Strided<Real> coordinate;
  const Real* targets;
  int levels;
  Real beyond;  ///< Added to the nearest value.
  bool logarithmic;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    int low = 0;
    int high = levels - 1;
    const Real sign = coordinate(high, node, 0, h) < coordinate(low, node, 0, h) ? -1 : 1;
    const auto past = [&](int level) { return sign * (coordinate(level, node, 0, h) - targets[v]); };
    if (past(low) >= 0 || past(high) <= 0) {
      const int end = past(low) >= 0 ? low : high;
      result(v, node, 0, h) = numbers(end, node, 0, h) + (past(end) == 0 ? 0 : beyond);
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
    result(v, node, 0, h) = below + share * (numbers(high, node, 0, h) - below);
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
                                   const Strided<Real>& coordinate) const {
  const Real beyond = beyond_ == Beyond::missing ? std::numeric_limits<Real>::quiet_NaN() : 0;
  for_each_tile<Real>(context, {"remap levels"}, {count_, extents.nodes, extents.elements},
                      InterpolateColumn<Real>{result, numbers, coordinate, targets_.get(), extents.levels,
                                              beyond, logarithmic_});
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
