#pragma once

#include <meltemi/models/atmosphere/stepping/equations.hpp>

namespace meltemi::atmosphere::impl {

/// Advances the state of its equations by one step from the time t. It gives the number of parts that the
/// flow made it take.
using Advance = std::function<int(double t)>;

/// These refer to the equations.
template <class Grid>
Advance forward_backward_stepper(Equations<Grid>& equations);
template <class Grid>
Advance runge_kutta_stepper(Equations<Grid>& equations);

}  // namespace meltemi::atmosphere::impl
