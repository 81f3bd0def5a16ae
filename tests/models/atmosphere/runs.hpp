#pragma once

#include <meltemi/models/atmosphere/model.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/run/runnable.hpp>

#include "models/config/from_yaml.hpp"
#include "support/fields.hpp"

namespace meltemi::tests {

using atmosphere::impl::make_model;
using atmosphere::impl::Settings;
using atmosphere::impl::settings_from_yaml;
using driver::impl::Reduction;
using driver::impl::Runnable;

inline Settings wave(const std::string& more = "") {
  return settings_from_yaml(
      "{FLOAT_TYPE: Float64, initial_condition: DryBaroclinicWave, dt: 400secs, "
      "disable_surface_flux_tendency: true, " +
      more + "}");
}

inline std::shared_ptr<Runnable> after_steps(const Settings& settings, int steps) {
  auto model = make_model(settings);
  for (int step = 0; step < steps; ++step) model->step(step * settings.dt, settings.dt);
  return model;
}

/// Of each field of the state, on a device with these limits.
template <class Grid>
std::vector<std::uint64_t> hashes_after_steps(const Settings& settings, int steps,
                                              const DeviceLimits& limits) {
  atmosphere::impl::Simulation simulation(atmosphere::impl::make_grid<Grid>(Context(limits), settings),
                                          settings);
  for (int step = 0; step < steps; ++step) simulation.step();
  std::vector<std::uint64_t> result;
  for_each_field([&](const auto& field) { result.push_back(hash_of(field)); }, simulation.state());
  return result;
}

inline std::vector<double> snapshot(Runnable& model, const std::string& name, bool native = true) {
  const auto probe = model.probe(name, Reduction::snapshot, {.native = native, .points = {}});
  probe->sample(0);
  return probe->send()();
}

inline double largest(const std::vector<double>& values) {
  double result = 0;
  for (const double x : values) result = std::isnan(x) ? x : std::max(result, std::abs(x));
  return result;
}

}  // namespace meltemi::tests
