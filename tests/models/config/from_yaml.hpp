#pragma once

#include <string_view>

#include <meltemi/models/atmosphere/model/definition.hpp>
#include <meltemi/models/driver/interface/common_keys.hpp>

namespace meltemi::atmosphere::impl {

inline const std::shared_ptr<const Catalog>& bundled() {
  static const auto catalog = std::make_shared<const Catalog>();
  return catalog;
}

/// From the text of one config file, with a step of 600 s unless it gives one. Throws an InputError that
/// lists every problem.
inline Blueprint blueprint_from(std::string_view yaml) {
  const driver::Definition definition = definition_of_input(bundled());
  driver::Config config(driver::impl::LayeredConfig(driver::impl::keys_of(definition)));
  layers_of(config).add_text(yaml, "config");
  const Blueprint blueprint = read_blueprint(config, bundled());
  layers_of(config).findings().throw_errors();
  return blueprint;
}

inline bool is_on(const Blueprint& blueprint, std::string_view process) {
  return std::ranges::count(blueprint.processes, process, &Process::name) > 0;
}

}  // namespace meltemi::atmosphere::impl
