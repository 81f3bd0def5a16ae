#pragma once

#include <algorithm>

#include <Kokkos_Core.hpp>

#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/launch/divisor.hpp>
#include <meltemi/layouts/simd/pack.hpp>

namespace meltemi::impl {

/// How a kernel reaches a GPU: as an argument if it fits in 4 KB with its policy, and otherwise through
/// constant memory, which triples the cost of a launch.
template <class Kernel>
struct Delivery {
  static_assert(
      !on_gpu || sizeof(Kernel) < 32000,
      "This expression takes more than the 32 KB that a GPU kernel can receive. Assign a part of it first.");
  using Hints = Kokkos::Experimental::WorkItemProperty;
  using type =
      std::conditional_t<(sizeof(Kernel) < 3600), Hints::HintLightWeight_t, Hints::HintHeavyWeight_t>;
};

// The compiler limits registers so that two such blocks always fit on a multiprocessor.
inline constexpr int tile_threads = 256;

template <class Kernel>
using TilePolicy = Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                                         Kokkos::IndexType<int>, Kokkos::LaunchBounds<tile_threads, 2>,
                                         typename Delivery<Kernel>::type>;

template <int Width, class Body>
struct TileKernel {
  Body body;
  int levels;
  Divisor lanes;

  template <class... Accumulator>
  MELTEMI_FLATTEN void operator()(int inner, int outer, Accumulator&... accumulator) const {
    const auto [row, lane] = lanes.divide(inner);
    if constexpr (on_gpu) {
      body(lane, row, outer, accumulator...);
    } else {
      MELTEMI_NO_UNROLL
      for (int v = lane * Width; v < levels; v += lanes.value() * Width) body(v, row, outer, accumulator...);
    }
  }
};

/// Calls launch(name, policy, kernel) as often as the plan asks. Never inline, so that no KernelScope reaches
/// into the caller.
template <class Lanes, class Body, class LaunchOne>
[[gnu::noinline]] void launch_tiles(const Context& context, const Label& label, const Loops& loops,
                                    const Body& body, const LaunchOne& launch_one) {
  constexpr int width = width_of<Lanes>;
  if (loops.outer == 0) return;
  Launch launch(context, label);
  const TilePlan plan = plan_tiles({(loops.levels + width - 1) / width, loops.rows, loops.outer},
                                   tile_threads, context.limits(), on_gpu ? 1 : launch.space().concurrency());
  const TileKernel<width, Body> kernel{body, loops.levels, Divisor(plan.lanes)};
  for (int outer = 0, outer_count = 0; outer < plan.extent[1]; outer += outer_count) {
    outer_count = std::min(plan.per_launch[1], plan.extent[1] - outer);
    for (int inner = 0, inner_count = 0; inner < plan.extent[0]; inner += inner_count) {
      inner_count = std::min(plan.per_launch[0], plan.extent[0] - inner);
      launch_one(launch.next(),
                 TilePolicy<Body>(launch.space(), {inner, outer}, {inner + inner_count, outer + outer_count},
                                  {plan.tile[0], plan.tile[1]}),
                 kernel);
    }
  }
}

/// Calls body(v, row, outer) once for every row, outer index and v = 0, width, 2 · width and so on.
template <class Lanes, class Body>
void for_each_tile(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  launch_tiles<Lanes>(context, label, loops, body,
                      [](const std::string& name, const TilePolicy<Body>& policy, const auto& kernel) {
                        Kokkos::parallel_for(name, policy, kernel);
                      });
}

template <class Accumulator, class Kernel>
struct Reducing {
  using value_type = Accumulator;
  Kernel kernel;

  MELTEMI_INLINE void init(Accumulator& accumulator) const { accumulator = Accumulator{}; }
  MELTEMI_INLINE void join(Accumulator& accumulator, const Accumulator& other) const {
    accumulator.join(other);
  }
  MELTEMI_INLINE void operator()(int inner, int outer, Accumulator& accumulator) const {
    kernel(inner, outer, accumulator);
  }
};

/// As for_each_tile, with an accumulator as the body's last argument. Accumulator{} is the empty one, and the
/// result of join() must not depend on order.
template <class Lanes, class Accumulator, class Body>
Accumulator reduce_tiles(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  Accumulator total{};
  launch_tiles<Lanes>(
      context, label, loops, body,
      [&]<class Kernel>(const std::string& name, const TilePolicy<Body>& policy, const Kernel& kernel) {
        Accumulator part{};
        Kokkos::parallel_reduce(name, policy, Reducing<Accumulator, Kernel>{kernel}, part);
        total.join(part);
      });
  return total;
}

}  // namespace meltemi::impl
