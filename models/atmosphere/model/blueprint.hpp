#pragma once

#include <meltemi/models/atmosphere/cases/start.hpp>
#include <meltemi/models/atmosphere/model/catalog.hpp>
#include <meltemi/models/atmosphere/stepping/numerics.hpp>

namespace meltemi::atmosphere::impl {

/// All that defines one atmosphere.
struct Blueprint {
  std::shared_ptr<const Catalog> catalog;
  driver::Config config;
  Settings settings;
  Numerics numerics;
  Start start;
  std::vector<const Process*> processes;  ///< Those of the catalog that are on.

  /// What it can write.
  [[nodiscard]] std::vector<Output> variables() const;
  [[nodiscard]] bool has_pressure_levels() const;
};

/// Problems and notices are left in the config.
Blueprint read_blueprint(driver::Config& config, const std::shared_ptr<const Catalog>& catalog);

}  // namespace meltemi::atmosphere::impl
