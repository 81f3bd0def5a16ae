#pragma once

#include <span>

#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi::impl {

/// East and north turn right round a pole, so there a smooth vector's component is P cos(lon) + Q sin(lon)
/// with smooth P and Q. This makes the least change, chiefly near the place, to the `weights` of one
/// element's `nodes` that gives the exact value at `place` for linear P and Q, or for constant ones if there
/// are only four nodes.
void fit_to_vector_component(std::span<double> weights, std::span<const Coordinates> nodes,
                             const Coordinates& place);

}  // namespace meltemi::impl
