#pragma once

#include <numbers>

#include <meltemi/models/atmosphere/domain/domain.hpp>
#include <meltemi/models/atmosphere/domain/jablonowski_williamson_jets.hpp>

// Analytic shapes of the ground, in metres.
namespace meltemi::atmosphere::impl {

/// Rings of ridges around 270°E on the equator, from the 2012 Dynamical Core Model Intercomparison Project.
inline double ringed_mountain(double lon, double lat) {
  using std::numbers::pi;
  const double angle = std::acos(std::cos(lat) * std::cos(lon - 1.5 * pi));
  return angle < 0.75 * pi ? 1000 * (1 + std::cos(angle / 0.75)) * to_the<2>(std::cos(16 * angle)) : 0;
}

/// The two ridges at 45°N of Hughes and Jablonowski (2023).
inline double two_ridges(double lon, double lat) {
  constexpr double degree = std::numbers::pi / 180;
  const auto ridge = [&](double crest) {
    const double across = std::remainder(lon / degree - crest, 360.0) / 3.5;
    return 2000 * std::pow(0.1, to_the<6>((lat / degree - 45) / 20) + to_the<2>(across));
  };
  return ridge(72) + ridge(140);
}

/// At a longitude and a latitude, or at x and y. The Earth's is read from a file instead.
inline double analytic_ground(Topography shape, const Constants& constants, double x, double y) {
  using std::numbers::pi;
  const double from_crest = x - 50e3;
  switch (shape) {
    case Topography::dcmip200:
      return ringed_mountain(x, y);
    case Topography::hughes2023:
      return two_ridges(x, y);
    case Topography::jablonowski_williamson:
      return JablonowskiWilliamson(constants, y).geopotential(1) / constants.gravity;
    case Topography::agnesi:
      return 25 / (1 + to_the<2>(from_crest / 5000));
    case Topography::schar:
      return 25 * std::exp(-to_the<2>(from_crest / 5000)) * to_the<2>(std::cos(pi * from_crest / 4000));
    case Topography::cosine_2d:
      return 25 * std::cos(2 * pi * x / 25e3);
    case Topography::cosine_3d:
      return 25 * std::cos(2 * pi * x / 25e3) * std::cos(2 * pi * y / 25e3);
    default:
      return 0;
  }
}

}  // namespace meltemi::atmosphere::impl
