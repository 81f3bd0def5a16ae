#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <numbers>

#include <meltemi/models/driver/interface/runnable.hpp>

namespace meltemi::shallow_water::impl {

enum class Case : std::uint8_t { steady_flow, mountain, rossby_haurwitz_wave, jet };

struct Settings {
  int h_elem;
  int nh_poly;
  Case kind;
  double tilt;            ///< Of the steady flow and the axis of rotation, in radians.
  bool perturb;           ///< The jet.
  double hyperdiffusion;  ///< Viscosity over the cube of the node spacing, m/s.
  double radius;
  double rotation_rate;
  double gravity;
};

/// The mean distance between nodes.
inline double node_spacing(const Settings& s) {
  return s.radius * std::sqrt(4 * std::numbers::pi / 6) / (s.h_elem * s.nh_poly);
}

/// Needs a running back end.
template <class Real>
std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings);

}  // namespace meltemi::shallow_water::impl
