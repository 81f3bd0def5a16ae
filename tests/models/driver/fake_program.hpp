#pragma once

#include <meltemi/models/atmosphere/model/definition.hpp>
#include <meltemi/models/driver/commands/backend.hpp>

#include "fake_model.hpp"

namespace meltemi::test {

class FakeBackend final : public driver::impl::Backend {
 public:
  [[nodiscard]] std::string name() const override { return "Fake"; }
  [[nodiscard]] bool is_gpu() const override { return false; }
  std::string start(int /*threads*/) override { return "a fake back end"; }
  [[nodiscard]] double free_bytes() const override { return 1e8; }
};

/// The atmosphere's keys over a FakeModel. Gravity scales the output, and a step of over a day blows up.
inline driver::Definition fake_atmosphere() {
  const auto catalog = std::make_shared<const atmosphere::impl::Catalog>();
  driver::Definition definition = atmosphere::impl::definition_of_input(catalog);
  definition.make_float32 = [catalog](driver::Config config) {
    const atmosphere::Settings settings = atmosphere::impl::read_blueprint(config, catalog).settings;
    auto model = std::make_shared<FakeModel>();
    model->given.single_precision = settings.domain.single_precision;
    model->scale = settings.constants.gravity;
    if (settings.dt > std::chrono::days(1)) model->blows_up_at = 2;
    return model;
  };
  definition.make_float64 = definition.make_float32;
  definition.estimate = [](const driver::Config& config) {
    const double points = 96 * config.real("h_elem") * config.real("h_elem") * config.real("z_elem");
    return driver::Estimate{static_cast<std::int64_t>(points), 400 * points, "0.5 horizontal", {"ua"}};
  };
  return definition;
}

}  // namespace meltemi::test
