#pragma once

// All operators, and all of core.
#include <meltemi/core/core.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/elliptic/conjugate_gradients.hpp>
#include <meltemi/operators/limiters/non_negative.hpp>
#include <meltemi/operators/limiters/quasi_monotone.hpp>
#include <meltemi/operators/matrix/solve.hpp>
#include <meltemi/operators/remap/remap.hpp>
#include <meltemi/operators/spectral/spectral.hpp>
#include <meltemi/operators/vertical/flux_limiters.hpp>
#include <meltemi/operators/vertical/scan.hpp>
#include <meltemi/operators/vertical/stencils.hpp>
#include <meltemi/operators/vertical/upwind.hpp>
