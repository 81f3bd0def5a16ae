#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/cases/tracer_patch.hpp>
#include <meltemi/models/atmosphere/config/list_entry.hpp>

namespace meltemi::atmosphere::impl {
namespace {

namespace rules = driver::rules;

bool is_short_name(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !name.empty() && name.size() <= 64 && is_letter(name[0]) && std::ranges::all_of(name, [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_';
  });
}

TracerPatch read_tracer(const ListEntry& entry, const Domain& domain) {
  TracerPatch tracer{entry.text("name", rules::text), entry.number("background", rules::number, 0)};
  tracer.peak = entry.number("peak", rules::number, tracer.background);
  tracer.sharp = entry.text("shape", rules::choice("bell cylinder")) == "cylinder";
  tracer.x = entry.number("x", rules::number, 0);
  tracer.y =
      entry.number("y", domain.geometry == Geometry::sphere ? rules::between(-90, 90) : rules::number, 0);
  tracer.z = entry.number("z", rules::number, 0);
  tracer.radius = entry.number("radius", rules::positive, tracer.radius);
  tracer.depth = entry.number("depth", rules::positive, tracer.depth);

  const bool bounded = entry.has("radius") || entry.has("depth");
  if (entry.has("peak") != bounded || (entry.has("shape") && !bounded))
    entry.reject("a patch needs a peak, and a radius or a depth");
  if ((entry.has("x") || entry.has("y")) && !entry.has("radius")) entry.reject("x and y need a radius");
  if (entry.has("z") && !entry.has("depth")) entry.reject("z needs a depth");
  if (entry.has("radius") && domain.geometry == Geometry::column)
    entry.reject("a column's patch has a depth only");
  return tracer;
}

}  // namespace

double TracerPatch::at(const Domain& domain, double east, double north, double height) const {
  constexpr double degree = std::numbers::pi / 180;
  double apart = std::hypot(std::remainder(east - x, domain.x_max),
                            domain.geometry == Geometry::box ? std::remainder(north - y, domain.y_max) : 0);
  if (domain.geometry == Geometry::sphere) {
    const double lat = y * degree;
    const double cosine =
        std::sin(lat) * std::sin(north) + std::cos(lat) * std::cos(north) * std::cos(east - x * degree);
    apart = domain.radius * std::acos(std::clamp(cosine, -1.0, 1.0));
  }
  const double distance = std::hypot(apart / radius, (height - z) / depth);
  if (distance >= 1) return background;
  return std::lerp(background, peak, sharp ? 1 : (1 + std::cos(std::numbers::pi * distance)) / 2);
}

std::vector<TracerPatch> read_tracers(LayeredConfig& config, const Domain& domain,
                                      std::vector<std::string> taken) {
  std::ranges::copy(
      driver::impl::words("time date lon lat x y z member node nv latitude longitude pressure_level"),
      std::back_inserter(taken));
  std::vector<TracerPatch> tracers;
  for (const auto& value : config.value("tracers").as_list()) {
    const ListEntry entry("tracers", value, "name background peak shape x y z radius depth",
                          config.findings());
    const TracerPatch tracer = read_tracer(entry, domain);
    if (tracer.name.empty()) continue;
    if (!is_short_name(tracer.name)) {
      entry.reject("a name has up to 64 letters, digits and underscores, and starts with a letter");
    } else if (std::ranges::find(taken, tracer.name) != taken.end()) {
      entry.reject("another variable is called " + tracer.name);
    }
    taken.push_back(tracer.name);
    tracers.push_back(tracer);
  }
  return tracers;
}

}  // namespace meltemi::atmosphere::impl
