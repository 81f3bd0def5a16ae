#pragma once

#include <string_view>

#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/config/common_keys.hpp>

namespace meltemi::atmosphere::impl {

/// From the text of one config file. Throws an InputError that lists every problem.
inline Settings settings_from_yaml(std::string_view yaml) {
  const driver::Definition definition = definition_of_input();
  driver::impl::LayeredConfig config(driver::impl::keys_of(definition));
  config.add_text(yaml, "config");
  const Settings settings = read_settings(config);
  config.findings().throw_errors();
  return settings;
}

}  // namespace meltemi::atmosphere::impl
