#pragma once

#include <string>

#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi::driver::impl {

/// What this build computes on. Once started, it runs until it is destroyed.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual bool is_gpu() const = 0;
  /// Those that run this program. Throws MachineError.
  [[nodiscard]] virtual Communicator ranks() const { return {}; }
  /// Gives one line on its threads or device. `threads` = 0 leaves the count to the environment. Throws
  /// MachineError.
  virtual std::string start(int threads) = 0;
  /// The memory that fields could take, once it has started.
  [[nodiscard]] virtual double free_bytes() const = 0;
};

}  // namespace meltemi::driver::impl
