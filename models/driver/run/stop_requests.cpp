#include <atomic>
#include <bit>
#include <fstream>
#include <utility>

#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/run/stop_requests.hpp>

namespace meltemi::driver::impl {
namespace {

constexpr std::array<std::pair<int, const char*>, StopRequests::signal_count> signals = {
    {{SIGTERM, "SIGTERM"},
     {SIGINT, "SIGINT"},
     {SIGUSR1, "SIGUSR1"},
     {SIGUSR2, "SIGUSR2"},
     {SIGHUP, "SIGHUP"},
     {SIGXCPU, "SIGXCPU"}}};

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

StopRequests::StopRequests(Communicator ranks, std::filesystem::path exit_file,
                           std::optional<Clock::time_point> deadline)
    : ranks_(std::move(ranks)), exit_file_(std::move(exit_file)), deadline_(deadline) {
  received = 0;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;  // A write that is under way must not fail.
  sigemptyset(&action.sa_mask);
  for (std::size_t k = 0; k < signals.size(); ++k) {
    sigaction(signals[k].first, nullptr, &earlier_actions_[k]);
    const bool is_nohup = signals[k].first == SIGHUP && earlier_actions_[k].sa_handler == SIG_IGN;
    if (!is_nohup) sigaction(signals[k].first, &action, nullptr);
  }
  // A hang-up or Ctrl-C also ends a program that the messages are piped to, such as tee.
  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, &earlier_pipe_action_);
}

StopRequests::~StopRequests() {
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k].first, &earlier_actions_[k], nullptr);
  sigaction(SIGPIPE, &earlier_pipe_action_, nullptr);
}

bool StopRequests::any(std::int64_t step) {
  if (!cause_.empty() || std::exchange(asked_at_, step) == step) return !cause_.empty();
  const Clock::time_point now = Clock::now();
  const bool looks = ranks_.rank() == 0 && now >= next_look_;
  if (looks) next_look_ = now + time_between_looks;
  std::array<std::pair<bool, const char*>, 2 + signals.size()> causes = {
      {{deadline_ && now >= *deadline_, "wall_time_limit"},
       {looks && asks_to_stop(exit_file_), exit_file_name}}};
  for (std::size_t k = 0; k < signals.size(); ++k)
    causes[2 + k] = {received == signals[k].first, signals[k].second};

  unsigned flags = 0;
  for (std::size_t k = 0; k < causes.size(); ++k) flags |= causes[k].first ? 1U << k : 0U;
  flags = meltemi::impl::on_any_rank(ranks_, flags);
  if (flags != 0) cause_ = causes[std::bit_width(flags) - 1].second;
  return !cause_.empty();
}

}  // namespace meltemi::driver::impl
