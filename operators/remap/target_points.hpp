#pragma once

#include <functional>

#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi::impl {

/// Of a horizontal vector's component.
enum class Direction : std::uint8_t { east, north };

/// They are computed when they are asked for, since those of all ranks would not fit in one.
struct TargetPoints {
  int count = 0;
  std::function<Coordinates(int)> at;
};

}  // namespace meltemi::impl
