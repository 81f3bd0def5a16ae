#pragma once

#include <meltemi/core/topology/halo.hpp>

namespace meltemi::impl {

/// The stored elements that share a corner with one element. That element fills any spare places.
struct Neighbours {
  static constexpr int most = 8;
  int element[most];
  bool on_border;  ///< Some are another rank's.
};

/// For a halo of elements.
std::vector<Neighbours> find_neighbours(const Mesh& mesh, const Halo& halo);

}  // namespace meltemi::impl
