#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace meltemi {

/// What a device allows one launch to ask for. It is plain data, so any device's plans can be made anywhere.
struct DeviceLimits {
  /// A GPU puts its threads along levels; a CPU thread takes whole columns.
  bool threads_span_levels = false;
  int threads_per_block = 1;                  ///< In one tile or team.
  std::array<int, 2> threads_per_axis{1, 1};  ///< The same along each axis.
  std::array<int, 2> blocks_per_axis{1, 1};   ///< The tiles of one launch.
  std::size_t scratch_bytes = 0;              ///< The fast memory of one team.

  /// Any CPU.
  static DeviceLimits cpu();
  /// An NVIDIA GPU.
  static DeviceLimits cuda();
  /// An AMD GPU.
  static DeviceLimits hip();
};

namespace impl {

/// A loop nest, with levels · rows below 2^30. Levels are adjacent in memory; `outer` is the long axis.
struct Loops {
  int levels = 1;
  int rows = 1;
  int outer = 1;
};

/// A rank-2 launch over (lane + lanes · row, outer). Lane l takes steps l, l + lanes and so on.
struct TilePlan {
  int lanes = 1;
  std::array<int, 2> extent{};
  std::array<int, 2> tile{};
  std::array<int, 2> per_launch{};  ///< A longer axis takes several launches.
};

TilePlan plan_tiles(const Loops& loops, int kernel_threads, const DeviceLimits& limits, int cpu_threads);

/// Teams of `lanes` × rows threads. Lanes run through levels and on into the next element, so none is wasted.
struct ElementPlan {
  int lanes = 1;
  std::int64_t teams = 0;
  int per_launch = 1;
};

ElementPlan plan_element_teams(const Loops& loops, std::size_t scratch_per_thread, int kernel_threads,
                               const DeviceLimits& limits);

/// Teams that each take `columns` whole columns, all from one of the `outer` groups of `rows` columns.
struct ColumnPlan {
  int columns = 1;
  int lanes = 1;    ///< Threads along levels.
  int threads = 1;  ///< A multiple of that.
  int teams_per_group = 1;
  /// Each level has its own thread, and scratch is fast memory. Otherwise threads loop over main memory.
  bool on_chip = true;
  std::int64_t teams = 0;
  int per_launch = 1;
};

ColumnPlan plan_column_teams(const Loops& loops, std::size_t scratch_per_column, int kernel_threads,
                             const DeviceLimits& limits);

}  // namespace impl
}  // namespace meltemi
