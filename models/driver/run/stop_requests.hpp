#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <optional>
#include <string>

namespace meltemi::driver::impl {

/// The file that asks a run to stop once it holds a digit other than 0.
inline constexpr const char* exit_file_name = "graceful_exit.dat";

/// Watches for the reasons to stop a run early. While it lives, SIGTERM, SIGINT and SIGUSR1 are among them.
class StopRequests {
 public:
  using Clock = std::chrono::steady_clock;

  StopRequests(std::filesystem::path exit_file, std::optional<Clock::time_point> deadline);
  ~StopRequests();
  StopRequests(const StopRequests&) = delete;
  StopRequests& operator=(const StopRequests&) = delete;

  /// Whether there has been a request. It is cheap enough for every step.
  bool any();
  /// What made it, such as "SIGTERM".
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::filesystem::path exit_file_;
  std::optional<Clock::time_point> deadline_;
  Clock::time_point next_look_ = Clock::now();
  std::array<struct sigaction, 3> earlier_actions_{};
  std::string cause_;
};

}  // namespace meltemi::driver::impl
