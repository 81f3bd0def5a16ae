// Single kernels through the public interface, as a share of the bandwidth of a copy.
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/storage/bandwidth.hpp>
#include <meltemi/operators/operators.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {
namespace {

template <class Real>
struct Parcel {
  Real density;
  UV<Real> wind;
  Real temperature;
};

/// Fields far larger than any cache, with values that vary: zeros would run faster than real data.
template <class Real>
struct Bench {
  ExtrudedGrid<Real> grid{HorizontalGrid<Real>(Context(), CubedSphere(6.371e6, impl::on_gpu ? 60 : 40)),
                          Levels::tanh(63, 60000, 30), Depth::deep};

  [[nodiscard]] auto field(double phase) const {
    return evaluate(grid.centers(), 2 + sin(phase + 9 * longitude() + 7 * latitude() + 1e-3 * height()));
  }
  [[nodiscard]] Cost cost(const std::function<void()>& work) const { return measure(grid.context(), work); }
};

template <class Real>
Cost triad(const Bench<Real>& bench) {
  const auto a = bench.field(0), b = bench.field(1), c = bench.field(2);
  return bench.cost([&] { assign(a, b + 0.3 * c); });
}

template <class Real>
Cost struct_members(const Bench<Real>& bench) {
  const auto a = bench.field(0);
  const auto parcels = make_field<Parcel<Real>>(bench.grid.centers());
  for (int f = 0; f < 4; ++f) assign(parcels.component(f), bench.field(f));
  const auto density = parcels.member(&Parcel<Real>::density);
  const auto wind = parcels.member(&Parcel<Real>::wind);
  return bench.cost([&] { assign(a, 0.5 * density * norm_squared(wind)); });
}

template <class Real>
Cost whole_structs(const Bench<Real>& bench) {
  const auto a = make_field<Parcel<Real>>(bench.grid.centers()),
             b = make_field<Parcel<Real>>(bench.grid.centers());
  for (int f = 0; f < 4; ++f) assign(b.component(f), bench.field(f));
  return bench.cost([&] { assign(a, a + 0.3 * b); });
}

template <class Real>
Cost mixed_layouts(const Bench<Real>& bench) {
  const auto a = bench.field(0), b = bench.field(1);
  const auto profile = evaluate(bench.grid.column().centers(), exp(-height() / 8000));
  const auto map = evaluate(bench.grid.surface(), cos(latitude()));
  return bench.cost([&] { assign(a, b * profile + map); });
}

template <class Real>
Cost vertical_diffusion(const Bench<Real>& bench) {
  const auto a = bench.field(0), b = bench.field(1);
  return bench.cost([&] { assign(a, div_z(grad_z(b, extrapolate()))); });
}

template <class Real>
Cost vertical_with_mixed_layouts(const Bench<Real>& bench) {
  const auto a = bench.field(0);
  const auto parcels = make_field<Parcel<Real>>(bench.grid.centers());
  const auto temperature = parcels.member(&Parcel<Real>::temperature);
  assign(temperature, bench.field(1));
  const auto diffusivity = evaluate(bench.grid.column().faces(), exp(-height() / 8000));
  const auto ground = evaluate(bench.grid.surface(), cos(latitude()));
  return bench.cost(
      [&] { assign(a, div_z(diffusivity * grad_z(temperature, set_value(ground), extrapolate()))); });
}

template <class Real>
Cost horizontal_laplacian(const Bench<Real>& bench) {
  const auto a = bench.field(0), b = bench.field(1);
  return bench.cost([&] { assign(a, laplacian(b)); });
}

template <class Real>
Cost summation(const Bench<Real>& bench) {
  const auto a = bench.field(0);
  return bench.cost([&] { dss(a); });
}

template <class Real>
Cost column_solve(const Bench<Real>& bench) {
  const auto x = bench.field(0), lower = bench.field(1), diagonal = bench.field(2), upper = bench.field(3);
  const auto right = bench.field(4);
  assign(diagonal, diagonal + 6);
  return bench.cost([&] { assign(x, solve(banded_matrix(lower, diagonal, upper), right)); });
}

template <class Real>
void add_kernels(double copy_bandwidth) {
  const std::pair<const char*, Cost (*)(const Bench<Real>&)> kernels[] = {
      {"pointwise", triad<Real>},
      {"struct_members", struct_members<Real>},
      {"whole_structs", whole_structs<Real>},
      {"mixed_layouts", mixed_layouts<Real>},
      {"vertical", vertical_diffusion<Real>},
      {"vertical_mixed", vertical_with_mixed_layouts<Real>},
      {"laplacian", horizontal_laplacian<Real>},
      {"dss", summation<Real>},
      {"column_solve", column_solve<Real>}};
  for (const auto& kernel : kernels) {
    add(std::string("kernel/") + kernel.first + "/" + precision_name<Real>(),
        [=](benchmark::UserCounters& counters) {
          const Cost cost = kernel.second(Bench<Real>{});
          counters["percent_of_copy"] = 100 * cost.bytes / cost.seconds / copy_bandwidth;
          return cost.seconds;
        });
  }
}

template <class Real>
double triad_seconds() {
  const Bench<Real> bench;
  return triad(bench).seconds / static_cast<double>(bench.grid.centers().extents().points());
}

}  // namespace

Baselines measure_baselines() {
  return {measure_copy_bandwidth(), triad_seconds<float>(), triad_seconds<double>()};
}

void add_kernel_benchmarks(const Baselines& baselines) {
  add_kernels<float>(baselines.copy_bandwidth);
  add_kernels<double>(baselines.copy_bandwidth);
}

}  // namespace meltemi::benchmarks
