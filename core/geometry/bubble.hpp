#pragma once

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/quadrature/gll.hpp>

namespace meltemi::impl {

/// Whether the correction scales a node's Jacobian. Degree 1 has no inner nodes, so it scales all.
inline bool in_bubble(int i, int j, int nq) {
  return nq == 2 || (i > 0 && j > 0 && i < nq - 1 && j < nq - 1);
}

/// The factor on those nodes that makes the rule give the element's true area.
double bubble_factor(const Mesh& mesh, int element, const GllRule& rule);

}  // namespace meltemi::impl
