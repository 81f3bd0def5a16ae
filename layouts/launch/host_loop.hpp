#pragma once

#include <cstddef>
#include <functional>

namespace meltemi::impl {

/// Calls body(k) for k below `count`, on several threads of the host even in a GPU build. It must not throw.
void for_each_on_host(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace meltemi::impl
