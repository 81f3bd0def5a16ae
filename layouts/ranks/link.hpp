#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <meltemi/layouts/ranks/communicator.hpp>

// All that the project asks of MPI. Every rank must make the same calls in the same order.
namespace meltemi::impl {

struct Message {
  int rank;
  void* data;
  std::size_t bytes;
};

/// Messages that travel again and again between the same buffers.
class Messages {
 public:
  virtual ~Messages() = default;
  virtual void start() = 0;
  virtual void wait() = 0;
};

/// A rank among several.
struct Seat {
  int rank = 0;
  int size = 1;
};

class Link {
 public:
  Seat seat;
  Seat on_machine;
  bool takes_device_memory = false;

  virtual ~Link() = default;
  virtual void all_gather(const void* own, void* all, std::size_t bytes) const = 0;
  /// Sets each bit that any rank has set.
  virtual void merge_bits(void* data, std::size_t bytes) const = 0;
  /// The bytes of all ranks in order, on the first; nothing on the others.
  [[nodiscard]] virtual std::vector<std::byte> gather(std::span<const std::byte> own) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Messages> prepare(std::span<const Message> sends,
                                                          std::span<const Message> receives) const = 0;
  /// For a rank that cannot go on. Of those that call it, one calls `report`. If all do, it returns;
  /// otherwise it ends every rank with this exit code.
  virtual void fail(int code, const std::function<void()>& report) const = 0;
};

inline Seat seat_on_machine(const Communicator& ranks) {
  return link_of(ranks) != nullptr ? link_of(ranks)->on_machine : Seat{};
}

template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> from_each_rank(const Communicator& ranks, const T& own) {
  std::vector<T> all(ranks.size(), own);
  if (const Link* link = link_of(ranks)) link->all_gather(&own, all.data(), sizeof(T));
  return all;
}

/// The accumulators of all ranks in one.
template <class Accumulator>
Accumulator joined_over(const Communicator& ranks, const Accumulator& own) {
  if (ranks.size() == 1) return own;
  Accumulator total{};
  for (const Accumulator& part : from_each_rank(ranks, own)) total.join(part);
  return total;
}

/// The same for each of a list, in one message.
template <class Accumulator>
std::vector<Accumulator> each_joined_over(const Communicator& ranks, const std::vector<Accumulator>& own) {
  if (ranks.size() == 1) return own;
  std::vector<Accumulator> all(own.size() * ranks.size()), totals(own.size());
  link_of(ranks)->all_gather(own.data(), all.data(), own.size() * sizeof(Accumulator));
  for (std::size_t k = 0; k < all.size(); ++k) totals[k % own.size()].join(all[k]);
  return totals;
}

/// The flags that any rank has set.
inline unsigned on_any_rank(const Communicator& ranks, unsigned flags) {
  if (const Link* link = link_of(ranks)) link->merge_bits(&flags, sizeof(flags));
  return flags;
}

}  // namespace meltemi::impl
