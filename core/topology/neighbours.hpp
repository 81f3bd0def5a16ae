#pragma once

#include <vector>

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/topology/partition.hpp>

namespace meltemi::impl {

/// The elements that share a corner with one element. Where there are fewer, that element fills the list.
struct Neighbours {
  static constexpr int most = 8;
  int element[most];
};

std::vector<Neighbours> find_neighbours(const Mesh& mesh, Share share);

}  // namespace meltemi::impl
