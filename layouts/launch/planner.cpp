#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/planner.hpp>

namespace meltemi {
namespace {

// Leaves room for a tile past the last index, so that no index arithmetic overflows.
constexpr int longest_axis = 1 << 30;
// Kokkos keeps about 8 KiB of a team's scratch for itself.
constexpr std::size_t kibibyte = 1024;
constexpr std::size_t reserved_scratch = 8 * kibibyte + 64;

template <class Integer>
Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

/// The part size that splits `count` as evenly as possible into parts of at most `most`.
int even_share(int count, int most) { return divide_up(count, divide_up(count, most)); }

int clamped(std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(count, longest_axis)); }

}  // namespace

DeviceLimits DeviceLimits::cpu() {
  return {false, longest_axis, {longest_axis, longest_axis}, {longest_axis, longest_axis}, 256 * kibibyte};
}

DeviceLimits DeviceLimits::cuda() {
  return {
      true, 1024, {1024, 1024}, {std::numeric_limits<int>::max(), 65535}, 48 * kibibyte - reserved_scratch};
}

DeviceLimits DeviceLimits::hip() {
  return {true, 1024, {1024, 1024}, {(1 << 22) - 1, 65535}, 64 * kibibyte - reserved_scratch};
}

namespace impl {

TilePlan plan_tiles(const Loops& loops, int kernel_threads, const DeviceLimits& limits, int cpu_threads) {
  TilePlan plan;
  plan.lanes = limits.threads_span_levels ? loops.levels : 1;
  plan.extent = {plan.lanes * loops.rows, loops.outer};

  int points = std::min(kernel_threads, limits.threads_per_block);
  std::array<int, 2> wanted = plan.extent;
  if (!limits.threads_span_levels) {
    // Kokkos deals tiles to CPU threads in turn. With one each, a thread keeps its elements in every kernel.
    points = limits.threads_per_block;
    wanted = {divide_up(loops.rows, divide_up(cpu_threads, loops.outer)),
              divide_up(loops.outer, cpu_threads)};
  }
  plan.tile[0] = even_share(plan.extent[0], std::min({points, limits.threads_per_axis[0], wanted[0]}));
  plan.tile[1] = std::min({points / plan.tile[0], limits.threads_per_axis[1], wanted[1]});
  for (int axis = 0; axis < 2; ++axis) {
    plan.per_launch[axis] = clamped(std::int64_t{plan.tile[axis]} * limits.blocks_per_axis[axis]);
  }
  return plan;
}

ElementPlan plan_element_teams(const Loops& loops, std::size_t scratch_per_thread, int kernel_threads,
                               const DeviceLimits& limits) {
  const int fit = clamped(static_cast<std::int64_t>(limits.scratch_bytes / scratch_per_thread));
  const int threads = std::min({kernel_threads, limits.threads_per_block, limits.threads_per_axis[1], fit});
  if (threads < loops.rows) {
    throw MachineError("One level of an element needs a team of " + std::to_string(loops.rows) +
                       " threads, and this device allows " + std::to_string(threads) + ".");
  }
  const int lanes = threads / loops.rows;
  return {lanes, divide_up<std::int64_t>(std::int64_t{loops.levels} * loops.outer, lanes),
          clamped(limits.blocks_per_axis[0])};
}

ColumnPlan plan_column_teams(const Loops& loops, std::size_t scratch_per_column, int kernel_threads,
                             const DeviceLimits& limits) {
  constexpr std::size_t most_columns = 16;
  const std::size_t fit = limits.scratch_bytes / std::max<std::size_t>(scratch_per_column, 1);
  ColumnPlan plan;
  plan.columns =
      even_share(loops.rows, static_cast<int>(std::bit_floor(std::clamp<std::size_t>(fit, 1, most_columns))));
  if (limits.threads_span_levels) {
    const int threads = std::min({kernel_threads, limits.threads_per_block, limits.threads_per_axis[1]});
    plan.lanes = even_share(loops.levels, threads);
    // Small teams leave room for many, whose work then hides each other's serial solves.
    constexpr int enough_threads = 112;
    const int wanted =
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(divide_up(enough_threads, plan.lanes))));
    plan.threads = plan.lanes * std::min({wanted, plan.columns, threads / plan.lanes});
  }
  plan.on_chip = fit > 0 && plan.lanes == loops.levels;
  plan.teams_per_group = divide_up(loops.rows, plan.columns);
  plan.teams = std::int64_t{plan.teams_per_group} * loops.outer;
  plan.per_launch = clamped(limits.blocks_per_axis[0]);
  return plan;
}

}  // namespace impl
}  // namespace meltemi
