#pragma once

// The three ways to launch a kernel:
//
// for_each_tile<Lanes>(context, label, loops, body)
//   calls body(v, row, outer) once for every row, outer index and v = 0, width, 2 · width and so on.
// reduce_tiles<Lanes, Accumulator>(context, label, loops, body)
//   also passes an accumulator. Accumulator{} is the empty one, and join() must not depend on order.
// for_each_team<Real, OnChip, MostThreads, Resident>(context, label, shape, body)
//   calls body(team) for each team.
#include <meltemi/layouts/simd/pack.hpp>

#ifdef MELTEMI_GPU
#include <meltemi/layouts/launch/gpu_launches.hpp>
#else
#include <meltemi/layouts/launch/cpu_launches.hpp>
#endif
