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
    result(v, node, 0, h) =
        below + past(low) / (past(low) - past(high)) * (numbers(high, node, 0, h) - below);
  }
};

}  // namespace

template <class Real>
VIJFH<Real> interpolate_columns(const Context& context, const Extents& extents, const Strided<Real>& numbers,
                                const Strided<Real>& coordinate, std::span<const double> targets,
                                Beyond beyond) {
  if (targets.empty() || !std::ranges::all_of(targets, [](double x) { return std::isfinite(x); })) {
    throw InputError("Give at least one level to interpolate to, each with a finite value.");
  }
  const auto on_device = upload<Real>("target levels", std::vector<Real>(targets.begin(), targets.end()));
  const int count = static_cast<int>(targets.size());
  VIJFH<Real> result("values on other levels", {count, extents.nodes, extents.elements});
  for_each_tile<Real>(
      context, {"remap levels"}, {count, extents.nodes, extents.elements},
      InterpolateColumn<Real>{result.strided(), numbers, coordinate, on_device.get(), extents.levels,
                              beyond == Beyond::missing ? std::numeric_limits<Real>::quiet_NaN() : 0});
  context.wait();
  return result;
}

template VIJFH<float> interpolate_columns(const Context&, const Extents&, const Strided<float>&,
                                          const Strided<float>&, std::span<const double>, Beyond);
template VIJFH<double> interpolate_columns(const Context&, const Extents&, const Strided<double>&,
                                           const Strided<double>&, std::span<const double>, Beyond);

}  // namespace meltemi::impl
