#pragma once

#include <memory>
#include <vector>

#include <meltemi/core/topology/halo.hpp>
#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/storage/strided.hpp>

namespace meltemi::impl {

/// Fills the spare elements of arrays from other ranks, with one message to each of those for all arrays.
/// Call clear(), add() for each array, start(), and finish(); kernels may run between the last two. It
/// allocates only when it first meets a length of message.
template <class Real>
class HaloExchange {
 public:
  HaloExchange(const Context& context, const Halo& halo);
  ~HaloExchange();
  HaloExchange(const HaloExchange&) = delete;
  HaloExchange& operator=(const HaloExchange&) = delete;

  void clear();
  void add(const Strided<Real>& numbers, int levels, int components);
  /// Sends what the kernels launched so far leave. Those that follow must not touch what is sent or received.
  void start();
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Adds the spare elements to a table on the host, in the order [h][term][node].
void add_halo(std::vector<double>& table, int terms, const Halo& halo, const Communicator& ranks);

}  // namespace meltemi::impl
