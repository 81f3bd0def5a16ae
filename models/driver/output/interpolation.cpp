#include <meltemi/models/driver/output/interpolation.hpp>

namespace meltemi::driver::impl {

OutputLayout interpolation_of(const Variable& variable, const std::vector<Variable>& all) {
  OutputLayout places;
  const std::string& name = variable.standard_name;
  if (name == "air_pressure" || name == "air_density") {
    places.extrapolation = Extrapolation::exponential;
  } else if (variable.units == "K" || name.ends_with("temperature") || name.starts_with("geopotential") ||
             name == "height" || name == "altitude") {
    places.extrapolation = Extrapolation::linear;
  }
  for (const std::string_view word : {"eastward", "northward"}) {
    const std::size_t at = name.find(word);
    if (at == std::string::npos) continue;
    const auto towards = [&](const char* other) { return std::string(name).replace(at, word.size(), other); };
    for (const Variable& other : all) {
      if (other.standard_name == towards("eastward")) places.eastward.push_back(other.short_name);
      if (other.standard_name == towards("northward")) places.northward.push_back(other.short_name);
    }
    break;
  }
  return places;
}

}  // namespace meltemi::driver::impl
