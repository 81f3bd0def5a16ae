#pragma once

#include <functional>

#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi::impl {

/// Of a horizontal vector's component.
enum class Direction : std::uint8_t { east, north };

/// Places that are computed when they are asked for, since a rank has no room for those of all ranks.
struct Places {
  int count = 0;
  std::function<Coordinates(int)> at;
};

}  // namespace meltemi::impl
