#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <meltemi/layouts/ranks/launcher.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/ranks/mpi.hpp>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace meltemi {
namespace impl {
namespace {

using namespace std::chrono_literals;

// MPI's state belongs to the process.
std::optional<int> code_of_failure;  // The first rank's, once all have failed.
int agreed_code = 0;
bool started_here = false;

bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

Seat seat_in(MPI_Comm ranks) {
  Seat seat;
  MPI_Comm_rank(ranks, &seat.rank);
  MPI_Comm_size(ranks, &seat.size);
  return seat;
}

bool is_gpu_aware() {
#if defined(MELTEMI_HIP) && defined(OMPI_HAVE_MPI_EXT_ROCM)
  if (MPIX_Query_rocm_support() == 1) return true;
#elif defined(MELTEMI_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  if (MPIX_Query_hip_support() == 1) return true;
#elif !defined(MELTEMI_HIP) && (defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA))
  if (MPIX_Query_cuda_support() == 1) return true;
#endif
  const char* const cray = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return cray != nullptr && std::string_view(cray) == "1";
}

class PersistentMessages final : public Messages {
 public:
  PersistentMessages(MPI_Comm ranks, std::span<const Message> sends, std::span<const Message> receives) {
    for (const auto& [rank, data, bytes] : receives)
      MPI_Recv_init(data, static_cast<int>(bytes), MPI_BYTE, rank, 0, ranks, &requests_.emplace_back());
    for (const auto& [rank, data, bytes] : sends)
      MPI_Send_init(data, static_cast<int>(bytes), MPI_BYTE, rank, 0, ranks, &requests_.emplace_back());
  }
  ~PersistentMessages() override {
    if (has_ended()) return;
    for (MPI_Request& request : requests_) MPI_Request_free(&request);
  }
  PersistentMessages(const PersistentMessages&) = delete;
  PersistentMessages& operator=(const PersistentMessages&) = delete;

  void start() override {
    if (!requests_.empty()) MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
  }
  void wait() override {
    if (!requests_.empty())
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

 private:
  std::vector<MPI_Request> requests_;
};

class MpiLink final : public Link {
 public:
  explicit MpiLink(MPI_Comm ranks) {
    MPI_Comm_dup(ranks, &ranks_);
    MPI_Comm_dup(ranks, &alarms_);
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
    seat = seat_in(ranks_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, seat.rank, MPI_INFO_NULL, &machine);
    on_machine = seat_in(machine);
    MPI_Comm_free(&machine);
    takes_device_memory = is_gpu_aware();
  }
  ~MpiLink() override {
    if (has_ended()) return;
    MPI_Comm_free(&ranks_);
    MPI_Comm_free(&alarms_);
  }
  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;

  void all_gather(const void* own, void* all, std::size_t bytes) const override {
    MPI_Allgather(own, static_cast<int>(bytes), MPI_BYTE, all, static_cast<int>(bytes), MPI_BYTE, ranks_);
  }

  void merge_bits(void* data, std::size_t bytes) const override {
    constexpr std::size_t most = 1U << 30U;
    for (std::size_t done = 0; done < bytes; done += most) {
      MPI_Allreduce(MPI_IN_PLACE, static_cast<char*>(data) + done,
                    static_cast<int>(std::min(most, bytes - done)), MPI_BYTE, MPI_BOR, ranks_);
    }
  }

  [[nodiscard]] std::vector<std::byte> gather(std::span<const std::byte> own) const override {
    const auto count = static_cast<int>(own.size());
    std::vector<int> counts(seat.rank == 0 ? seat.size : 0);
    MPI_Gather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, ranks_);
    std::vector<int> starts(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<std::byte> all(starts.back());
    MPI_Gatherv(own.data(), count, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, 0, ranks_);
    return all;
  }

  [[nodiscard]] std::unique_ptr<Messages> prepare(std::span<const Message> sends,
                                                  std::span<const Message> receives) const override {
    return std::make_unique<PersistentMessages>(ranks_, sends, receives);
  }

  // The others may be waiting for this rank, and so cannot be asked. Those that fail too leave the report to
  // any rank that has told them to: a lower one, or one that has reported already.
  void fail(int code, const std::function<void()>& report) const override {
    MPI_Request roll_call = MPI_REQUEST_NULL;
    MPI_Ibarrier(alarms_, &roll_call);
    if (!completes_within(roll_call, 1000ms)) {
      silence(seat.rank + 1, seat.size);
      if (!completes_within(roll_call, 500ms) && !(is_silenced() && completes_within(roll_call, 20s))) {
        silence(0, seat.rank);
        report();
        MPI_Abort(ranks_, code);
      }
    }
    if (seat.rank == 0 && !is_silenced()) report();
    MPI_Barrier(alarms_);
    MPI_Bcast(&code, 1, MPI_INT, 0, alarms_);
    code_of_failure = code;
  }

 private:
  static bool completes_within(MPI_Request& request, std::chrono::milliseconds patience) {
    const auto end = std::chrono::steady_clock::now() + patience;
    int complete = 0;
    while (MPI_Test(&request, &complete, MPI_STATUS_IGNORE) == MPI_SUCCESS && complete == 0 &&
           std::chrono::steady_clock::now() < end)
      std::this_thread::sleep_for(1ms);
    return complete != 0;
  }

  void silence(int first, int end) const {
    for (int rank = first; rank < end; ++rank) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, alarms_, &request);
      MPI_Request_free(&request);
    }
  }

  [[nodiscard]] bool is_silenced() const {
    int told = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, alarms_, &told, MPI_STATUS_IGNORE);
    return told != 0;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  MPI_Comm alarms_ = MPI_COMM_NULL;
};

Communicator checked_world() {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0 && was_launched()) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    started = 1;
    started_here = true;
    on_exit([](int code, void* /*unused*/) { end_ranks(code); }, nullptr);
  }
  std::string library(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(library.data(), &length);
  library.resize(library.find_first_of(std::string_view(",\n\0", 3)));
  refuse_copies(
      started != 0 ? seat_in(MPI_COMM_WORLD).size : 1,
      "Use the mpirun of this build's MPI (" + library + "), or srun with an --mpi option that suits it.");
  if (started == 0) return {};
  // MPI's world belongs to the process, and lasts as long.
  static const auto* const all = new Communicator(communicator_from(MPI_COMM_WORLD));
  return *all;
}

}  // namespace

int agree_on_exit(int code) {
  agreed_code = std::exchange(code_of_failure, std::nullopt).value_or(code);
  return agreed_code;
}

// On a rank that fails alone, MPI_Finalize would wait for those that are waiting for it. Without that call
// the launcher kills the others, and may give their signal as the exit code.
void end_ranks(int code) {
  if (started_here && (code == 0 || code == agreed_code) && !has_ended()) MPI_Finalize();
}

}  // namespace impl

Communicator communicator_from(MPI_Comm ranks) {
  if (impl::seat_in(ranks).size == 1) return {};
  return Communicator(std::make_shared<const impl::MpiLink>(ranks));
}

Communicator Communicator::world() { return impl::has_ended() ? Communicator() : impl::checked_world(); }

}  // namespace meltemi
