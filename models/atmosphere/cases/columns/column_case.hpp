#pragma once

#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/piecewise.hpp>

namespace meltemi::atmosphere::impl {

/// The air of a column case. It starts without condensate, so a cloud forms in the first steps.
struct CaseAir {
  using OfHeight = std::function<double(double z)>;
  double surface_pressure;
  OfHeight theta;
  OfHeight humidity{}, eastward_wind{}, northward_wind{};  ///< Any may be empty.
};

Profile hydrostatic(const CaseAir& air, const Settings& settings);

/// Its lid is at `z_max`, unless the config says otherwise.
Case column_case(const std::string& name, double z_max, const CaseAir& air, const Scenario& scenario);

/// Lets the case's surface act.
void prefer_surface(driver::Config& config);

inline Scenario::Series always(double value) {
  return [value](double /*t*/) { return value; };
}

inline Scenario::Section steady(const CaseAir::OfHeight& profile) {
  return [profile](double /*t*/, double z) { return profile(z); };
}

inline CaseAir::OfHeight uniform(double value) { return always(value); }

/// The change of temperature that goes with one of θ, in the lowest kilometres of the tropics.
inline double heating_of(double kelvin_a_day, double z) { return kelvin_a_day / 86400 * (1.004 - z / 31000); }

/// Of RICO, whose air another case shares.
CaseAir rico_air();

}  // namespace meltemi::atmosphere::impl
