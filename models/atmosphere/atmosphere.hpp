#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere {

/// Starts the back end, and stops it on destruction.
class Backend {
 public:
  /// `threads` = 0 leaves the count to the environment. Throws MachineError.
  explicit Backend(int threads = 0);
  ~Backend();
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  /// Whether this build runs on a GPU.
  static bool is_gpu();
  /// Of the back end that this build runs on.
  static std::string name();
  /// One line: the back end and its threads or device.
  [[nodiscard]] std::string describe() const;
};

/// What a model would need, and how close its time step is to the limits.
struct Estimate {
  std::int64_t points = 0;
  double bytes = 0;
  double horizontal_acoustic_courant = 0;
  double vertical_acoustic_courant = 0;
};

/// Allocates nothing large and needs no Backend. Throws InputError for an impossible grid.
Estimate estimate(const Settings& settings);

/// Needs a live Backend. Throws InputError or MachineError.
std::unique_ptr<driver::Model> make_model(const Settings& settings);

}  // namespace meltemi::atmosphere
