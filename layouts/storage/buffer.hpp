#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace meltemi::impl {

/// Zeroed memory on the device. Throws MachineError, with the name and the size, if there is not enough.
std::shared_ptr<void> allocate(const std::string& name, std::size_t bytes);
/// Host memory, not zeroed, that the device reaches too.
std::shared_ptr<void> allocate_pinned(const std::string& name, std::size_t bytes);
void copy_to_device(void* device, const void* host, std::size_t bytes);
void copy_to_host(void* host, const void* device, std::size_t bytes);

/// A copy of a table on the device.
template <class T>
std::shared_ptr<const T> upload(const std::string& name, std::span<const T> table) {
  auto memory = allocate(name, table.size_bytes());
  copy_to_device(memory.get(), table.data(), table.size_bytes());
  return std::static_pointer_cast<const T>(memory);
}

}  // namespace meltemi::impl
