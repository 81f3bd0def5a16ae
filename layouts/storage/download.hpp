#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <meltemi/layouts/launch/context.hpp>

namespace meltemi::impl {

/// Carries what a kernel has written to the host, through pinned memory, while later kernels run.
class Download {
 public:
  /// Throws MachineError if there is not enough memory.
  Download(const Context& context, const std::string& name, std::size_t bytes);
  ~Download();
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;

  /// Where kernels put the bytes. Launch none between start() and the last use of arrived().
  [[nodiscard]] void* on_device() const;
  /// Waits for the kernels launched so far, and begins the copy.
  void start() const;
  /// Waits for the copy alone. Any thread may call it.
  [[nodiscard]] const void* arrived() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace meltemi::impl
