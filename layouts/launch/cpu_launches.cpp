#include <meltemi/layouts/portability.hpp>

#ifndef MELTEMI_GPU

#include <algorithm>

#include <meltemi/layouts/launch/cpu_launches.hpp>
#include <meltemi/layouts/launch/execution_space.hpp>

namespace meltemi::impl {

void run_tiles(const Context& context, const Label& label, const Loops& loops, int width,
               TileFunction function, const void* body) {
  if (loops.outer == 0) return;
  Launch launch(context, label);
  const auto& space = launch.space().instance;
  const TilePlan plan = plan_tiles({(loops.levels + width - 1) / width, loops.rows, loops.outer},
                                   tile_threads, context.limits(), space.concurrency());
  const Divisor lanes(plan.lanes);
  const auto launch_from = [&](const std::array<int, 2>& first) {
    const auto tiles_along = [&](int axis) {
      return (std::min(plan.per_launch[axis], plan.extent[axis] - first[axis]) - 1) / plan.tile[axis] + 1;
    };
    const std::int64_t across = tiles_along(0);
    // In chunks of one, so that each thread gets as many tiles.
    const Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>> policy(space, 0, across * tiles_along(1),
                                                                      Kokkos::ChunkSize(1));
    Kokkos::parallel_for(launch.next(), policy, [&](std::int64_t index) {
      const auto inner = static_cast<int>(first[0] + index % across * plan.tile[0]);
      const auto outer = static_cast<int>(first[1] + index / across * plan.tile[1]);
      function(body, {inner, inner + std::min(plan.tile[0], plan.extent[0] - inner), outer,
                      outer + std::min(plan.tile[1], plan.extent[1] - outer), loops.levels, lanes});
    });
  };
  for (std::int64_t outer = 0; outer < plan.extent[1]; outer += plan.per_launch[1]) {
    for (std::int64_t inner = 0; inner < plan.extent[0]; inner += plan.per_launch[0])
      launch_from({static_cast<int>(inner), static_cast<int>(outer)});
  }
}

void run_teams(const Context& context, const Label& label, const TeamShape& shape, TeamFunction function,
               const void* body) {
  Launch launch(context, label);
  for (std::int64_t first = 0; first < shape.teams; first += shape.per_launch) {
    const auto teams = static_cast<int>(std::min<std::int64_t>(shape.per_launch, shape.teams - first));
    Kokkos::TeamPolicy<> policy(launch.space().instance, teams, 1);
    policy.set_scratch_size(1, Kokkos::PerTeam(shape.scratch_bytes + scratch_alignment));
    Kokkos::parallel_for(launch.next(), policy, [&](const Kokkos::TeamPolicy<>::member_type& member) {
      function(body, first + member.league_rank(),
               member.team_scratch(1).get_shmem_aligned(shape.scratch_bytes, scratch_alignment));
    });
  }
}

}  // namespace meltemi::impl

#endif
