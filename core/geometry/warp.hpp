#pragma once

#include <limits>
#include <string>

#include <meltemi/core/meshes/levels.hpp>

namespace meltemi {

/// How levels follow the ground: each is raised by a share of the ground's height, which falls from 1 at the
/// bottom to 0 at the top.
class Warp {
 public:
  /// The share falls in proportion to height.
  static Warp linear() { return {}; }
  /// It falls as a hyperbolic sine, to 0 at the fraction `flat_above` of the depth. A smaller `scale`
  /// flattens the levels sooner. This is the SLEVE coordinate with one scale.
  static Warp sleve(double flat_above = 0.7, double scale = 10);

  /// For the level that lies at height z over flat ground.
  [[nodiscard]] double share_of_ground(double z, const Levels& levels) const;
  /// Equal for equal warps, and for no others.
  [[nodiscard]] std::string description() const;

 private:
  Warp() = default;

  double flat_above_ = 1;
  double scale_ = std::numeric_limits<double>::infinity();
};

namespace impl {

/// Throws InputError if ground this high would make levels cross.
void check_fits(const Warp& warp, double ground, const Levels& levels);

}  // namespace impl
}  // namespace meltemi
