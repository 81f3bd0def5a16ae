// Stands in for the Kokkos model behind the command line. Gravity scales the output, and a step of over a
// day blows up.
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>

#include "fake_model.hpp"

namespace meltemi::atmosphere {

Backend::Backend(int /*threads*/) {}
Backend::~Backend() = default;
bool Backend::is_gpu() { return false; }
std::string Backend::name() { return "Fake"; }
std::string Backend::describe() const { return "a fake back end"; }

Estimate estimate(const Settings& settings) {
  const std::int64_t points = std::int64_t{96} * settings.h_elem * settings.h_elem * settings.z_elem;
  return {points, 400 * static_cast<double>(points), 0.5, 20};
}

std::unique_ptr<driver::Model> make_model(const Settings& settings) {
  auto model = std::make_unique<test::FakeModel>();
  model->given.variables = variables(settings);
  model->given.default_averages = default_averages(settings);
  model->given.single_precision = settings.single_precision;
  model->scale = settings.parameters.gravity;
  if (settings.dt > std::chrono::days(1)) model->blows_up_at = 2;
  return model;
}

}  // namespace meltemi::atmosphere
