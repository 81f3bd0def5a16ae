#pragma once

#include <meltemi/core/core.hpp>
#include <meltemi/models/atmosphere/model/atmosphere.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>

#include "models/config/from_yaml.hpp"
#include "support/fields.hpp"

namespace meltemi::tests {

using atmosphere::impl::Blueprint;
using atmosphere::impl::blueprint_from;
using atmosphere::impl::make_model;
using driver::impl::Reduction;
using driver::impl::Runnable;

inline Blueprint wave(const std::string& more = "") {
  return blueprint_from(
      "{FLOAT_TYPE: Float64, initial_condition: DryBaroclinicWave, dt: 400secs, "
      "disable_surface_flux_tendency: true, " +
      more + "}");
}

/// The initial air, before it is put on the grid.
inline atmosphere::impl::Profile profile_of(const Blueprint& blueprint) {
  return blueprint.start.chosen->make(blueprint.config, blueprint.settings);
}

inline void set_parameter(Blueprint& blueprint, std::string_view name, double value) {
  blueprint.settings.parameters.entry(name).parameter.value = value;
}

inline std::shared_ptr<Runnable> after_steps(const Blueprint& blueprint, int steps) {
  auto model = make_model(blueprint);
  for (int step = 0; step < steps; ++step) model->step(step * blueprint.settings.dt, blueprint.settings.dt);
  return model;
}

/// Of each field of the state, on a device with these limits.
template <class Grid>
std::vector<std::uint64_t> hashes_after_steps(const Blueprint& blueprint, int steps,
                                              const DeviceLimits& limits) {
  atmosphere::impl::Atmosphere<Grid> simulation(Context(limits), blueprint);
  for (int step = 0; step < steps; ++step) simulation.step();
  std::vector<std::uint64_t> result;
  for_each_field([&](const auto& field) { result.push_back(hash_of(field)); }, simulation.state());
  return result;
}

inline std::vector<double> snapshot(Runnable& model, const std::string& name, bool native = true) {
  const auto probe = model.probe(name, Reduction::snapshot, {.native = native, .points = {}});
  probe->sample(0);
  return probe->send()({});
}

inline double largest(const std::vector<double>& values) {
  double result = 0;
  for (const double x : values) result = std::isnan(x) ? x : std::max(result, std::abs(x));
  return result;
}

}  // namespace meltemi::tests
