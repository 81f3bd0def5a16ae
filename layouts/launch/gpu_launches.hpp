#pragma once

#include <algorithm>

#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/launch/divisor.hpp>
#include <meltemi/layouts/launch/execution_space.hpp>
#include <meltemi/layouts/launch/team.hpp>

// The calls of launches.hpp on a GPU, where each kernel needs a Kokkos launch of its own type.
namespace meltemi::impl {

/// How a kernel reaches a GPU: as an argument if it fits in 4 KB with its policy, and otherwise through
/// constant memory, which triples the cost of a launch.
template <class Kernel>
struct Delivery {
  static_assert(
      sizeof(Kernel) < 32000,
      "This expression takes more than the 32 KB that a GPU kernel can receive. Assign a part of it first.");
  using Hints = Kokkos::Experimental::WorkItemProperty;
  using type =
      std::conditional_t<(sizeof(Kernel) < 3600), Hints::HintLightWeight_t, Hints::HintHeavyWeight_t>;
};

/// How a compiler is told that so many blocks must fit on a multiprocessor.
constexpr int residency(int threads, int blocks) {
#if defined(KOKKOS_ENABLE_HIP)
  // HIP counts the 64-lane waves on each of a compute unit's four SIMDs.
  return std::max(1, (threads + 63) / 64 * blocks / 4);
#elif defined(KOKKOS_ARCH_TURING75)
  return std::min(blocks, 1024 / threads);
#else
  return std::min(blocks, 1536 / threads);
#endif
}

template <int Threads, int Blocks>
using LaunchBounds = Kokkos::LaunchBounds<Threads, residency(Threads, Blocks)>;

template <class Kernel>
using TilePolicy = Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                                         Kokkos::IndexType<int>, LaunchBounds<tile_threads, 2>,
                                         typename Delivery<Kernel>::type>;

template <class Body>
struct TileKernel {
  Body body;
  Divisor lanes;

  template <class... Accumulator>
  MELTEMI_FLATTEN void operator()(int inner, int outer, Accumulator&... accumulator) const {
    const auto [row, lane] = lanes.divide(inner);
    body(lane, row, outer, accumulator...);
  }
};

/// Calls launch(name, policy, kernel) as often as the plan asks. Never inline, so that no KernelScope reaches
/// into the caller.
template <class Body, class LaunchOne>
[[gnu::noinline]] void launch_tiles(const Context& context, const Label& label, const Loops& loops,
                                    const Body& body, const LaunchOne& launch_one) {
  if (loops.outer == 0) return;
  Launch launch(context, label);
  const TilePlan plan = plan_tiles(loops, tile_threads, context.limits(), 1);
  const TileKernel<Body> kernel{body, Divisor(plan.lanes)};
  for (int outer = 0, outer_count = 0; outer < plan.extent[1]; outer += outer_count) {
    outer_count = std::min(plan.per_launch[1], plan.extent[1] - outer);
    for (int inner = 0, inner_count = 0; inner < plan.extent[0]; inner += inner_count) {
      inner_count = std::min(plan.per_launch[0], plan.extent[0] - inner);
      launch_one(launch.next(),
                 TilePolicy<Body>(launch.space().instance, {inner, outer},
                                  {inner + inner_count, outer + outer_count}, {plan.tile[0], plan.tile[1]}),
                 kernel);
    }
  }
}

template <class Lanes, class Body>
void for_each_tile(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  launch_tiles(context, label, loops, body,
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

template <class Lanes, class Accumulator, class Body>
Accumulator reduce_tiles(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  Accumulator total{};
  launch_tiles(
      context, label, loops, body,
      [&]<class Kernel>(const std::string& name, const TilePolicy<Body>& policy, const Kernel& kernel) {
        Accumulator part{};
        Kokkos::parallel_reduce(name, policy, Reducing<Accumulator, Kernel>{kernel}, part);
        total.join(part);
      });
  return total;
}

template <class Real, bool OnChip, class Body>
struct TeamKernel {
  Body body;
  std::int64_t first_team;
  int scratch_bytes;

  MELTEMI_FLATTEN void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    auto* scratch = static_cast<Real*>(
        member.team_scratch(OnChip ? 0 : 1).get_shmem_aligned(scratch_bytes, scratch_alignment));
    if constexpr (OnChip) scratch = assume_on_chip(scratch);
    const Team<Real> team{first_team + member.league_rank(), member.team_rank(), member.team_size(), scratch,
                          OnChip};
    body(team);
    // Kokkos may hand these threads and this scratch to another team next.
    team.barrier();
  }
};

/// A kernel's registers are limited so that `Resident` teams of `MostThreads`
/// fit on one multiprocessor. Never inline, as launch_tiles().
template <class Real, bool OnChip, int MostThreads, int Resident, class Body>
[[gnu::noinline]] void for_each_team(const Context& context, const Label& label, const TeamShape& shape,
                                     const Body& body) {
  using Policy = Kokkos::TeamPolicy<LaunchBounds<MostThreads, Resident>, typename Delivery<Body>::type>;
  Launch launch(context, label);
  for (std::int64_t first = 0; first < shape.teams; first += shape.per_launch) {
    Policy policy(launch.space().instance,
                  static_cast<int>(std::min<std::int64_t>(shape.per_launch, shape.teams - first)),
                  shape.threads);
    policy.set_scratch_size(OnChip ? 0 : 1, Kokkos::PerTeam(shape.scratch_bytes + scratch_alignment));
    Kokkos::parallel_for(launch.next(), policy,
                         TeamKernel<Real, OnChip, Body>{body, first, static_cast<int>(shape.scratch_bytes)});
  }
}

}  // namespace meltemi::impl
