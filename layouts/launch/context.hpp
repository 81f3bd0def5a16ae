#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <meltemi/layouts/launch/planner.hpp>
#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi {

/// What the launches of one kernel have cost.
struct KernelProfile {
  std::string name;           ///< As Kokkos Tools shows it.
  std::int64_t launches = 0;  ///< Since the profile was restarted.
  double seconds = 0;         ///< Zero unless the context was timing.
  double bytes = 0;           ///< Each input and each output of each launch, once.
};

namespace impl {
class Launch;
struct ExecutionSpace;
}  // namespace impl

/// Where kernels run, how they are tiled, and which ranks divide a grid. Every grid has one; copies share
/// their state. Kokkos must be initialised first. One thread at a time may launch through a context.
class Context {
 public:
  /// On all ranks.
  Context() : Context(Communicator::world()) {}
  /// Tiles for this build's device; or for a GPU, if the environment has MELTEMI_TILING=cuda or hip.
  explicit Context(const Communicator& ranks);
  /// Tiles within these limits, as well as the device's own.
  explicit Context(const DeviceLimits& limits, const Communicator& ranks = Communicator::world());

  /// The ranks that divide its grids.
  [[nodiscard]] const Communicator& communicator() const;
  /// What its launches stay within.
  [[nodiscard]] const DeviceLimits& limits() const;
  /// Returns when every kernel launched so far has finished.
  void wait() const;

  /// Forgets the profile so far. While `timed`, each launch is waited for and timed.
  void restart_profile(bool timed) const;
  /// The kernels launched since then, by name.
  [[nodiscard]] std::vector<KernelProfile> profile() const;

 private:
  friend class impl::Launch;
  /// On a GPU its kernels may run while those of `context` do, and wait() is for its own.
  friend Context beside(const Context& context);
  /// The next kernels of `later` start after those launched so far through `earlier`. The host goes on.
  friend void queue_behind(const Context& later, const Context& earlier);
  struct State;
  std::shared_ptr<State> state_;
  std::shared_ptr<const impl::ExecutionSpace> space_;
};

namespace impl {

/// Names a kernel as "action subject", and says how many bytes it must move.
struct Label {
  std::string_view action;
  std::string_view subject = {};
  double bytes = 0;
};

/// Accounts for the launches made during its lifetime.
class Launch {
 public:
  Launch(const Context& context, const Label& label);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// Counts one launch and gives its name for Kokkos.
  const std::string& next();
  /// Making a new instance for each policy would allocate.
  [[nodiscard]] const ExecutionSpace& space() const { return *space_; }

 private:
  const ExecutionSpace* space_;
  KernelProfile* profile_;
  double start_ = -1;
};

}  // namespace impl
}  // namespace meltemi
