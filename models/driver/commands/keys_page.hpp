#pragma once

#include <span>
#include <string>

#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::driver::impl {

/// The reference page of a program's keys and variables, as Markdown.
std::string keys_page(const std::string& program, std::span<const Definition> models);

}  // namespace meltemi::driver::impl
