#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi::driver::impl {

/// The file that asks a run to stop once it holds a digit other than 0.
inline constexpr const char* exit_file_name = "graceful_exit.dat";

/// Watches for the reasons to stop a run early. While it lives, the signals that terminals and batch systems
/// send are among them.
class StopRequests {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t signal_count = 6;

  /// Only the first rank reads the file.
  StopRequests(Communicator ranks, std::filesystem::path exit_file,
               std::optional<Clock::time_point> deadline);
  ~StopRequests();
  StopRequests(const StopRequests&) = delete;
  StopRequests& operator=(const StopRequests&) = delete;

  /// Whether any rank had a request before this step. Each must ask about every step, at least once.
  bool any(std::int64_t step);
  /// What made it, such as "SIGTERM".
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Communicator ranks_;
  std::int64_t asked_at_ = -1;
  std::filesystem::path exit_file_;
  std::optional<Clock::time_point> deadline_;
  Clock::time_point next_look_ = Clock::now();
  std::array<struct sigaction, signal_count> earlier_actions_{};
  struct sigaction earlier_pipe_action_{};
  std::string cause_;
};

}  // namespace meltemi::driver::impl
