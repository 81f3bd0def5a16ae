#pragma once

#include <vector>

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/topology/partition.hpp>

namespace meltemi::impl {

/// What one rank swaps with those around it: nodes, or whole elements as if they had one node. An array has
/// spare elements after its own, whose nodes take what is received, one after the other.
struct Halo {
  struct Item {
    int element;  ///< In the whole mesh.
    int node;
  };
  struct Peer {
    int rank;
    std::vector<Item> sent{};  ///< Both lists are in the order of the mesh.
    std::vector<Item> received{};
  };
  Share share;
  int nodes = 1;
  std::vector<Peer> peers{};  ///< By rank.

  /// Of all peers, in order.
  [[nodiscard]] std::vector<Item> all(std::vector<Item> Peer::* list) const;
  /// With the spare ones.
  [[nodiscard]] int stored_elements() const;
};

/// The elements that touch another rank's, and those that they touch.
Halo halo_of_elements(const Mesh& mesh, int parts, int part);

/// The nodes that have a copy on another rank, and those copies.
Halo halo_of_nodes(const Mesh& mesh, int parts, int part, int nq);

}  // namespace meltemi::impl
