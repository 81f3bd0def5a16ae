#pragma once

#include <span>
#include <vector>

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/topology/partition.hpp>

namespace meltemi::impl {

/// Four stored nodes that one thread averages. A group with fewer repeats some of them.
template <class Real>
struct alignas(16) NodeGroup {
  static constexpr int size = 4;
  int element[size];
  int node[size];
  Real weight[size];  ///< Each copy's share of its point.
  int copies;         ///< Of each point: 1 inside elements, 2 on edges, 4 at corners.
};

inline int nodes_per_element(const Mesh& mesh, int nq) { return mesh.dimensions() == 1 ? nq : nq * nq; }

/// For each stored node, the next copy of the same point, in a ring that rises except where it closes.
std::vector<std::size_t> rings_of_copies(const Mesh& mesh, Share share, int nq);

/// Sorts all nodes into groups, each holding every copy of its points, in an order that depends on the mesh
/// alone. `areas` holds the horizontal Jacobian of each node.
template <class Real>
std::vector<NodeGroup<Real>> group_nodes(const Mesh& mesh, Share share, int nq,
                                         std::span<const double> areas);

}  // namespace meltemi::impl
