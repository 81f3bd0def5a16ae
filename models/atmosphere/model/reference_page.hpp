#pragma once

#include <string>

#include <meltemi/models/atmosphere/model/catalog.hpp>

namespace meltemi::atmosphere::impl {

/// The Markdown that the command `keys` prints after the keys.
std::string describe(const Catalog& catalog);

}  // namespace meltemi::atmosphere::impl
