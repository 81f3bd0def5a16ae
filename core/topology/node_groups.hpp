#pragma once

#include <functional>
#include <span>
#include <vector>

#include <meltemi/core/topology/halo.hpp>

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

/// Calls visit(copies) for each point of a share. The copies are stored nodes, h · nodes + node, with those
/// received from other ranks. They are in the order of the mesh, so that no partition changes it.
void for_each_point(const Mesh& mesh, const Halo& halo, int nq,
                    const std::function<void(std::span<const std::size_t>)>& visit);

template <class Groups>
struct GroupsOfNodes {
  Groups interior;         ///< The points that one rank has to itself.
  Groups shared_interior;  ///< Without those inside elements.
  Groups border;           ///< The points that other ranks have too.
  Groups own_border;       ///< This rank's copies of those, each by itself.
};

/// Each group holds every copy of its points. `areas` has the horizontal Jacobian of each stored node.
template <class Real>
GroupsOfNodes<std::vector<NodeGroup<Real>>> group_nodes(const Mesh& mesh, const Halo& halo, int nq,
                                                        std::span<const double> areas);

}  // namespace meltemi::impl
