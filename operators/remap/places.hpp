#pragma once

#include <functional>

#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi::impl {

/// Places that are computed when they are asked for, since a rank has no room for those of all ranks.
struct Places {
  int count = 0;
  std::function<Coordinates(int)> at;
};

}  // namespace meltemi::impl
