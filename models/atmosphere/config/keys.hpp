#pragma once

#include <span>
#include <string>

#include <meltemi/models/driver/config/key.hpp>

namespace meltemi::atmosphere {

/// Every key of a config, built or not.
std::span<const driver::Key> keys();

/// The reference page of keys, parameters and variables, as Markdown.
std::string reference_page();

}  // namespace meltemi::atmosphere
