#pragma once

#include <meltemi/core/topology/halo.hpp>

namespace meltemi::impl {

/// The stored elements that share a corner with one element. Where there are fewer, that element fills the
/// list.
struct Neighbours {
  static constexpr int most = 8;
  int element[most];
  bool on_border;  ///< Some are another rank's.
};

/// For a halo of elements.
std::vector<Neighbours> find_neighbours(const Mesh& mesh, const Halo& halo);

}  // namespace meltemi::impl
