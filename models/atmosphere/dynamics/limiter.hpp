#pragma once

#include <functional>

#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

/// Keeps the water and the tracers within the bounds of an earlier state.
template <class Grid>
struct Limiter {
  std::function<void(const State<Grid>&)> note_bounds, apply;
};

/// For states like this one.
template <class Grid>
Limiter<Grid> limiter_for(const State<Grid>& like, const Constants& constants);

}  // namespace meltemi::atmosphere::impl
