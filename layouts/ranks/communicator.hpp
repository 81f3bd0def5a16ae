#pragma once

#include <memory>

namespace meltemi {
namespace impl {

class Link;

class LinkHandle {
 public:
  LinkHandle() = default;
  explicit LinkHandle(std::shared_ptr<const Link> link) : link_(std::move(link)) {}

  /// Null for one rank.
  friend const Link* link_of(const LinkHandle& ranks) { return ranks.link_.get(); }

 private:
  std::shared_ptr<const Link> link_;
};

}  // namespace impl

/// The processes, or ranks, among which grids are divided. <meltemi/layouts/ranks/mpi.hpp> makes one of your
/// own MPI communicator.
class Communicator : public impl::LinkHandle {
 public:
  using LinkHandle::LinkHandle;
  /// This process alone.
  Communicator() = default;
  /// All ranks, if a launcher such as mpirun started this process or MPI is running; otherwise this process
  /// alone. Every rank must make the first call, which starts MPI if need be.
  static Communicator world();

  /// This process's number, from 0.
  [[nodiscard]] int rank() const;
  /// The count of ranks.
  [[nodiscard]] int size() const;
};

}  // namespace meltemi
