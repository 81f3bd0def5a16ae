#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/config/settings.hpp>

namespace meltemi::atmosphere::impl {

double initial_ratio(const Tracer& tracer, const Settings& settings, double x, double y, double z) {
  constexpr double degree = std::numbers::pi / 180;
  double apart = std::hypot(x - tracer.x, settings.geometry == Geometry::box ? y - tracer.y : 0);
  if (settings.geometry == Geometry::sphere) {
    const double lat = tracer.y * degree;
    const double cosine =
        std::sin(lat) * std::sin(y) + std::cos(lat) * std::cos(y) * std::cos(x - tracer.x * degree);
    apart = settings.parameters.planet_radius * std::acos(std::clamp(cosine, -1.0, 1.0));
  }
  const double distance = std::hypot(apart / tracer.radius, (z - tracer.z) / tracer.depth);
  if (distance >= 1) return tracer.background;
  return std::lerp(tracer.background, tracer.peak,
                   tracer.sharp ? 1 : (1 + std::cos(std::numbers::pi * distance)) / 2);
}

}  // namespace meltemi::atmosphere::impl
