#pragma once

#include <memory>

namespace meltemi {

namespace impl {
class Link;
}

/// The processes, or ranks, among which grids are divided. <meltemi/layouts/ranks/mpi.hpp> makes one of your
/// own MPI communicator.
class Communicator {
 public:
  /// This process alone.
  Communicator() = default;
  /// All ranks, if a launcher such as mpirun started this process or MPI is running; otherwise this process
  /// alone. Every rank must make the first call, which starts MPI if need be.
  static Communicator world();

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  // The library's ways in; not for programs.
  explicit Communicator(std::shared_ptr<const impl::Link> link) : link_(std::move(link)) {}
  /// Null for one rank.
  friend const impl::Link* link_of(const Communicator& ranks) { return ranks.link_.get(); }

 private:
  std::shared_ptr<const impl::Link> link_;
};

}  // namespace meltemi
