#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <list>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/launch/execution_space.hpp>
#include <meltemi/layouts/portability.hpp>

namespace meltemi {
namespace {

DeviceLimits native_limits() {
#if defined(KOKKOS_ENABLE_CUDA)
  return DeviceLimits::cuda();
#elif defined(KOKKOS_ENABLE_HIP)
  return DeviceLimits::hip();
#else
  return DeviceLimits::cpu();
#endif
}

DeviceLimits limits_from_environment() {
  const char* const variable = std::getenv("MELTEMI_TILING");
  const std::string tiling = variable == nullptr ? "" : variable;
  if (tiling.empty()) return native_limits();
  if (tiling == "cuda") return DeviceLimits::cuda();
  if (tiling == "hip") return DeviceLimits::hip();
  throw InputError("MELTEMI_TILING is '" + tiling + "'. Set it to cuda or hip, or unset it.");
}

DeviceLimits within_device(DeviceLimits limits) {
  const DeviceLimits device = native_limits();
  limits.threads_span_levels = limits.threads_span_levels || device.threads_span_levels;
  limits.threads_per_block = std::min(limits.threads_per_block, device.threads_per_block);
  limits.scratch_bytes = std::min(limits.scratch_bytes, device.scratch_bytes);
  int least = limits.threads_per_block;
  for (int axis = 0; axis < 2; ++axis) {
    limits.threads_per_axis[axis] = std::min(limits.threads_per_axis[axis], device.threads_per_axis[axis]);
    limits.blocks_per_axis[axis] = std::min(limits.blocks_per_axis[axis], device.blocks_per_axis[axis]);
    least = std::min({least, limits.threads_per_axis[axis], limits.blocks_per_axis[axis]});
  }
  if (least < 1) throw InputError("Device limits must allow at least one thread and one block on each axis.");
  return limits;
}

bool is_named(std::string_view name, const impl::Label& label) {
  if (label.subject.empty()) return name == label.action;
  return name.size() == label.action.size() + 1 + label.subject.size() && name.starts_with(label.action) &&
         name.ends_with(label.subject);
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

struct Context::State {
  DeviceLimits limits;
  Communicator ranks;
  bool timed = false;
  std::list<KernelProfile> kernels;
};

Context::Context(const Communicator& ranks) : Context(limits_from_environment(), ranks) {}

Context::Context(const DeviceLimits& limits, const Communicator& ranks) {
  if (!Kokkos::is_initialized()) {
    throw InputError(
        "Start Kokkos before Meltemi: put `Kokkos::ScopeGuard kokkos(argc, argv);` first in main.");
  }
  state_ = std::make_shared<State>();
  state_->limits = within_device(limits);
  state_->ranks = ranks;
  space_ = std::make_shared<impl::ExecutionSpace>();
}

Context beside(const Context& context) {
  Context other = context;
  if constexpr (impl::on_gpu) {
    other.space_ = std::make_shared<impl::ExecutionSpace>(impl::ExecutionSpace{
        Kokkos::Experimental::partition_space(context.space_->instance, std::vector{1}).front()});
  }
  return other;
}

// Kokkos has no events.
void queue_behind([[maybe_unused]] const Context& later, const Context& earlier) {
  bool is_queued = false;
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaEvent_t done{}; cudaEventCreateWithFlags(&done, cudaEventDisableTiming) == cudaSuccess) {
    is_queued = cudaEventRecord(done, earlier.space_->instance.cuda_stream()) == cudaSuccess &&
                cudaStreamWaitEvent(later.space_->instance.cuda_stream(), done, 0) == cudaSuccess;
    static_cast<void>(cudaEventDestroy(done));
  }
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipEvent_t done{}; hipEventCreateWithFlags(&done, hipEventDisableTiming) == hipSuccess) {
    is_queued = hipEventRecord(done, earlier.space_->instance.hip_stream()) == hipSuccess &&
                hipStreamWaitEvent(later.space_->instance.hip_stream(), done, 0) == hipSuccess;
    static_cast<void>(hipEventDestroy(done));
  }
#endif
  if (!is_queued) earlier.wait();
}

const Communicator& Context::communicator() const { return state_->ranks; }

const DeviceLimits& Context::limits() const { return state_->limits; }

void Context::wait() const { space_->instance.fence("wait"); }

void Context::restart_profile(bool timed) const {
  state_->timed = timed;
  for (KernelProfile& kernel : state_->kernels) kernel = {.name = std::move(kernel.name)};
}

std::vector<KernelProfile> Context::profile() const {
  std::vector<KernelProfile> result;
  std::ranges::copy_if(state_->kernels, std::back_inserter(result),
                       [](const KernelProfile& kernel) { return kernel.launches > 0; });
  std::ranges::sort(result, {}, &KernelProfile::name);
  return result;
}

namespace impl {

Launch::Launch(const Context& context, const Label& label) : space_(context.space_.get()) {
  auto& kernels = context.state_->kernels;
  auto found =
      std::ranges::find_if(kernels, [&](const auto& kernel) { return is_named(kernel.name, label); });
  if (found == kernels.end()) {
    std::string name(label.action);
    if (!label.subject.empty()) name.append(" ").append(label.subject);
    found = kernels.insert(kernels.end(), {.name = name});
  }
  // Most recent first, so that the kernels of a time step are found at once.
  kernels.splice(kernels.begin(), kernels, found);
  profile_ = &*found;
  profile_->bytes += label.bytes;
  if (context.state_->timed) {
    space_->instance.fence("wait");
    start_ = now();
  }
}

Launch::~Launch() {
  if (start_ < 0) return;
  space_->instance.fence("wait");
  profile_->seconds += now() - start_;
}

const std::string& Launch::next() {
  ++profile_->launches;
  return profile_->name;
}

}  // namespace impl
}  // namespace meltemi
