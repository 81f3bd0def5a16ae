#pragma once

#include <meltemi/models/atmosphere/equations.hpp>

namespace meltemi::atmosphere::impl {

/// A function that advances y from the time t by one step of `ode_algo: ForwardBackward`. It gives the
/// number of parts that the flow made it take, and refers to the equations.
template <class Grid>
std::function<int(double t)> forward_backward_stepper(Equations<Grid>& equations, const WholeState<Grid>& y);

}  // namespace meltemi::atmosphere::impl
