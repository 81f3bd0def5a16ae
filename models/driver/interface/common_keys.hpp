#pragma once

#include <span>
#include <vector>

#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::driver::impl {

/// The keys of time, output, checks and restarts, which every model has.
std::span<const Key> common_keys();

/// A model's name and precisions, as keys, and then its own keys. They refer to the definition.
std::vector<Key> own_keys(const Definition& model);

/// Those, and the common keys that they do not replace.
std::vector<Key> keys_of(const Definition& model);

}  // namespace meltemi::driver::impl
