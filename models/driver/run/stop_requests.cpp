#include <atomic>
#include <fstream>
#include <utility>

#include <meltemi/models/driver/run/stop_requests.hpp>

namespace meltemi::driver::impl {
namespace {

constexpr std::array<std::pair<int, const char*>, 3> signals = {
    {{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}, {SIGUSR1, "SIGUSR1"}}};

// Opening a file on a shared file system can take longer than a step.
constexpr std::chrono::milliseconds time_between_looks(100);

// A signal goes to the whole process, so this cannot belong to one run.
std::atomic<int> received{0};
static_assert(std::atomic<int>::is_always_lock_free);

void note_signal(int number) { received = number; }

bool asks_to_stop(const std::filesystem::path& path) {
  std::string start(16, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start.find_first_of("123456789") != std::string::npos;
}

}  // namespace

StopRequests::StopRequests(std::filesystem::path exit_file, std::optional<Clock::time_point> deadline)
    : exit_file_(std::move(exit_file)), deadline_(deadline) {
  received = 0;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;  // A write that is under way must not fail.
  sigemptyset(&action.sa_mask);
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k].first, &action, &earlier_actions_[k]);
}

StopRequests::~StopRequests() {
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k].first, &earlier_actions_[k], nullptr);
}

bool StopRequests::any() {
  if (!cause_.empty()) return true;
  const Clock::time_point now = Clock::now();
  if (deadline_ && now >= *deadline_) cause_ = "wall_time_limit";
  if (now >= next_look_) {
    next_look_ = now + time_between_looks;
    if (asks_to_stop(exit_file_)) cause_ = exit_file_name;
  }
  for (const auto& [number, name] : signals) {
    if (received == number) cause_ = name;
  }
  return !cause_.empty();
}

}  // namespace meltemi::driver::impl
