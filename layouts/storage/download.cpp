#include <Kokkos_Core.hpp>

#include <meltemi/layouts/portability.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/layouts/storage/download.hpp>

namespace meltemi::impl {
namespace {

using Queue = Kokkos::DefaultExecutionSpace;
using Pinned = Kokkos::SharedHostPinnedSpace;

template <class Space>
auto bytes_at(const std::shared_ptr<void>& memory, std::size_t bytes) {
  return Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>(static_cast<char*>(memory.get()), bytes);
}

// A GPU runs a copy beside kernels only if it is in another queue than theirs.
Queue queue_for_copies() {
  return on_gpu ? Kokkos::Experimental::partition_space(Queue(), std::vector{1}).front() : Queue();
}

}  // namespace

struct Download::State {
  Context context;
  std::size_t bytes;
  std::shared_ptr<void> device;
  std::shared_ptr<void> host;  // On a CPU, the same memory.
  Queue copies;
};

Download::Download(const Context& context, const std::string& name, std::size_t bytes) {
  const auto device = allocate(name, bytes);
  state_ = std::make_unique<State>(
      State{context, bytes, device, on_gpu ? allocate_pinned(name, bytes) : device, queue_for_copies()});
}

Download::~Download() { static_cast<void>(arrived()); }

void* Download::on_device() const { return state_->device.get(); }

void Download::start() const {
  const auto& [context, bytes, device, host, copies] = *state_;
  context.wait();
  if (on_gpu)
    Kokkos::deep_copy(copies, bytes_at<Pinned>(host, bytes), bytes_at<Queue::memory_space>(device, bytes));
}

const void* Download::arrived() const {
  if (on_gpu) state_->copies.fence("download");
  return state_->host.get();
}

}  // namespace meltemi::impl
