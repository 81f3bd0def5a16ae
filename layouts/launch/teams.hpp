#pragma once

#include <algorithm>

#include <Kokkos_Core.hpp>

#include <meltemi/layouts/launch/tiles.hpp>

namespace meltemi::impl {

/// The threads that share a piece of scratch memory. On a CPU it is always one thread.
template <class Real>
struct Team {
  std::int64_t index;
  int rank;
  int size;
  Real* scratch;
  bool on_chip;  ///< A constant of each kernel.

  // Kokkos's own barrier holds a branch, and the compiler does not move loads across one.
  MELTEMI_INLINE void barrier() const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __syncthreads();
#endif
  }
};

struct TeamShape {
  std::int64_t teams;
  int per_launch;
  int threads;
  std::size_t scratch_bytes;
};

inline constexpr int scratch_alignment = on_gpu ? 16 : 64;

template <class Real, bool OnChip, class Body>
struct TeamKernel {
  Body body;
  std::int64_t first_team;
  int scratch_bytes;

  MELTEMI_FLATTEN void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    auto* scratch = static_cast<Real*>(
        member.team_scratch(OnChip ? 0 : 1).get_shmem_aligned(scratch_bytes, scratch_alignment));
    if constexpr (OnChip) scratch = assume_on_chip(scratch);
    const Team<Real> team{first_team + member.league_rank(), on_gpu ? member.team_rank() : 0,
                          on_gpu ? member.team_size() : 1, scratch, OnChip};
    body(team);
    // Kokkos may hand these threads and this scratch to another team next.
    team.barrier();
  }
};

/// Calls body(team) for each team. A kernel's registers are limited so that `Resident` teams of `MostThreads`
/// fit on one multiprocessor. Never inline, as launch_tiles().
template <class Real, bool OnChip, int MostThreads, int Resident, class Body>
[[gnu::noinline]] void for_each_team(const Context& context, const Label& label, const TeamShape& shape,
                                     const Body& body) {
  using Policy =
      Kokkos::TeamPolicy<Kokkos::LaunchBounds<MostThreads, Resident>, typename Delivery<Body>::type>;
  Launch launch(context, label);
  for (std::int64_t first = 0; first < shape.teams; first += shape.per_launch) {
    Policy policy(launch.space(),
                  static_cast<int>(std::min<std::int64_t>(shape.per_launch, shape.teams - first)),
                  on_gpu ? shape.threads : 1);
    policy.set_scratch_size(OnChip ? 0 : 1, Kokkos::PerTeam(shape.scratch_bytes + scratch_alignment));
    Kokkos::parallel_for(launch.next(), policy,
                         TeamKernel<Real, OnChip, Body>{body, first, static_cast<int>(shape.scratch_bytes)});
  }
}

}  // namespace meltemi::impl
