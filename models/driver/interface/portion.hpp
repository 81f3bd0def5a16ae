#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi::driver::impl {

/// The values of an array that this rank has: the same ones of each layer, such as a level or a component.
struct Portion {
  std::size_t layer = 0;  ///< The size of a whole one. Zero says that every rank has the whole array.
  std::size_t first = 0;
  std::size_t count = 0;
  std::shared_ptr<const std::vector<int>>
      scattered{};  ///< If set, their rising indices, in place of `first`.
};

/// The most values that a rank takes from the others, or from a file, at once.
inline constexpr std::size_t piece_size = 1U << 20U;

/// Takes some consecutive values of an array.
using PieceTaker = std::function<void(std::size_t first, std::span<const double>)>;

/// This rank's values of a whole array.
std::vector<double> own_part(const Portion& portion, std::span<const double> whole);

/// Brings an array of `size` values to the first rank, piece by piece and in order. Every rank must call it.
void collect(const Communicator& ranks, std::size_t size, const Portion& portion, std::span<const double> own,
             const PieceTaker& take);

}  // namespace meltemi::driver::impl
