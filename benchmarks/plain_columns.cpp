// Plain column code beside the same function in a hand-written Kokkos kernel, on the same memory.
#include <meltemi/operators/operators.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {
namespace {

/// Light: what falls is carried down, and a part of it stays in each cell.
template <class Real>
struct Settling {
  KOKKOS_FUNCTION void operator()(auto result, auto amount, auto speed) const {
    Real falling = 0;
    for (int k = result.size() - 1; k >= 0; --k) {
      result[k] = (amount[k] + falling) * speed[k] / 4;
      falling = amount[k] > Real(1.1) ? result[k] : 0;
    }
  }
};

/// Heavy: a few Newton steps in each cell, from the result of the one below.
template <class Real>
struct Ascent {
  KOKKOS_FUNCTION void operator()(auto result, auto energy, auto latent) const {
    Real x = 0;
    for (int k = 0; k < result.size(); ++k) {
      for (int iteration = 0; iteration < 8; ++iteration) {
        const Real vapor = latent[k] * exp(x);
        const Real change = (energy[k] - x - vapor) / (1 + vapor);
        x += change;
        if (abs(change) < Real(1e-2)) break;
      }
      result[k] = x;
    }
  }
};

template <class Real>
struct RawColumn {
  Real* first;
  int levels;
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return levels; }
  KOKKOS_FUNCTION Real& operator[](int level) const { return first[level]; }
};

template <class Real, class Function>
struct RawKernel {
  Real *a, *b, *c;
  int levels;
  std::size_t stride;

  KOKKOS_FUNCTION void operator()(std::size_t column) const {
    const auto of = [&](Real* data) { return RawColumn<Real>{data + column * stride, levels}; };
    Function{}(of(a), of(b), of(c));
  }
};

template <class Real, class Function>
double compare_with_kokkos(benchmark::UserCounters& counters) {
  const ExtrudedGrid<Real> grid(HorizontalGrid<Real>(Context(), CubedSphere(6.371e6, impl::on_gpu ? 60 : 24)),
                                Levels::uniform(63, 60000));
  const auto field = [&](double phase) {
    return evaluate(grid.centers(), 2 + sin(phase + 9 * longitude() + 7 * latitude() + 1e-4 * height()));
  };
  const auto a = field(0), b = field(1), c = field(2);
  const auto view = kokkos_view(a);
  const RawKernel<Real, Function> raw{view.data(), kokkos_view(b).data(), kokkos_view(c).data(), 63,
                                      view.stride(1)};
  const Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>> columns(0, view.extent(1) * view.extent(3));

  // They alternate, since a shared machine's speed drifts.
  double ours = 1e9, theirs = 1e9;
  for (int round = 0; round < 3; ++round) {
    theirs = std::min(theirs, measure(grid.context(), [&] { Kokkos::parallel_for(columns, raw); }).seconds);
    ours = std::min(ours, measure(grid.context(), [&] {
                            for_each_column("plain", grid, Function{}, a, read_only(b), read_only(c));
                          }).seconds);
  }
  counters["over_raw_kokkos"] = ours / theirs;
  return ours;
}

template <class Real>
void add_both() {
  add("plain/settling/" + precision_name<Real>(), compare_with_kokkos<Real, Settling<Real>>);
  add("plain/ascent/" + precision_name<Real>(), compare_with_kokkos<Real, Ascent<Real>>);
}

}  // namespace

void add_plain_column_benchmarks() {
  add_both<float>();
  add_both<double>();
}

}  // namespace meltemi::benchmarks
