#pragma once

#include <numbers>

#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

/// A sponge's share of its peak. It rises as sin² from the height `start` above flat ground to 1 at the lid.
inline auto sponge_profile(const Domain& domain, const auto& start) {
  const auto z = height() - domain.flat_ground;
  return where(z > start, power<2>(sin(std::numbers::pi / 2 / (domain.z_max - start) * (z - start))), 0);
}

/// The same in the highest cell.
inline double sponge_in_top_cell(const Domain& domain, double start) {
  const double z = domain.levels().centers().back() - domain.flat_ground;
  return z > start ? std::pow(std::sin(std::numbers::pi / 2 * (z - start) / (domain.z_max - start)), 2) : 0;
}

inline Parameter rayleigh_height() {
  return {"zd_rayleigh", 15000, driver::rules::number, "m", "Height at which the Rayleigh sponge starts"};
}

}  // namespace meltemi::atmosphere::impl
