#pragma once

#include <mutex>

#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/launch/divisor.hpp>
#include <meltemi/layouts/launch/team.hpp>
#include <meltemi/layouts/simd/pack.hpp>

// The calls of launches.hpp on a CPU. All kernels share two Kokkos launches, which call them through a
// pointer: a launch for each kernel's type would take longer to compile than most kernels do.
namespace meltemi::impl {

/// One thread's part of a TilePlan.
struct Tile {
  int inner_first, inner_last, outer_first, outer_last;
  int levels;
  Divisor lanes;
};

using TileFunction = void (*)(const void* body, const Tile& tile);
using TeamFunction = void (*)(const void* body, std::int64_t index, void* scratch);

void run_tiles(const Context& context, const Label& label, const Loops& loops, int width,
               TileFunction function, const void* body);
void run_teams(const Context& context, const Label& label, const TeamShape& shape, TeamFunction function,
               const void* body);

template <class Lanes, class Body, class... Accumulator>
inline void visit_tile(const Body& body, Tile tile, Accumulator&... accumulator) {
  constexpr int width = width_of<Lanes>;
  for (int outer = tile.outer_first; outer < tile.outer_last; ++outer) {
    for (int inner = tile.inner_first; inner < tile.inner_last; ++inner) {
      const auto [row, lane] = tile.lanes.divide(inner);
      MELTEMI_NO_UNROLL
      for (int v = lane * width; v < tile.levels; v += tile.lanes.value() * width)
        body(v, row, outer, accumulator...);
    }
  }
}

template <class Lanes, class Body>
MELTEMI_FLATTEN void tile_kernel(const void* body, const Tile& tile) {
  visit_tile<Lanes>(*static_cast<const Body*>(body), tile);
}

template <class Lanes, class Body>
void for_each_tile(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  run_tiles(context, label, loops, width_of<Lanes>, &tile_kernel<Lanes, Body>, &body);
}

template <class Accumulator, class Body>
struct Reducing {
  const Body& body;
  mutable Accumulator total{};
  mutable std::mutex joining{};
};

template <class Lanes, class Accumulator, class Body>
MELTEMI_FLATTEN void reducing_kernel(const void* reduction, const Tile& tile) {
  const auto& shared = *static_cast<const Reducing<Accumulator, Body>*>(reduction);
  Accumulator part{};
  visit_tile<Lanes>(shared.body, tile, part);
  const std::scoped_lock lock(shared.joining);
  shared.total.join(part);
}

template <class Lanes, class Accumulator, class Body>
Accumulator reduce_tiles(const Context& context, const Label& label, const Loops& loops, const Body& body) {
  const Reducing<Accumulator, Body> reduction{body};
  run_tiles(context, label, loops, width_of<Lanes>, &reducing_kernel<Lanes, Accumulator, Body>, &reduction);
  return reduction.total;
}

template <class Real, class Body>
MELTEMI_FLATTEN void team_kernel(const void* body, std::int64_t index, void* scratch) {
  (*static_cast<const Body*>(body))(Team<Real>{index, 0, 1, static_cast<Real*>(scratch), false});
}

template <class Real, bool OnChip, int MostThreads, int Resident, class Body>
void for_each_team(const Context& context, const Label& label, const TeamShape& shape, const Body& body) {
  run_teams(context, label, shape, &team_kernel<Real, Body>, &body);
}

}  // namespace meltemi::impl
