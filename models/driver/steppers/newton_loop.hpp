#pragma once

#include <cstdint>

namespace meltemi::driver::impl {

/// Whether the iteration that has settled is the last, or one more must follow it.
enum class Closing : std::uint8_t { none, one_more };

/// Calls iterate(is_first, is_last) up to `most` times, and after each has_settled(is_first). Says whether it
/// has. `is_last` is known in advance only for the closing iteration, and for the one that reaches `most`.
template <class Iterate, class HasSettled>
bool newton_loop(int most, Closing closing, const Iterate& iterate, const HasSettled& has_settled) {
  bool settled = false;
  for (int iteration = 1; iteration <= most; ++iteration) {
    iterate(iteration == 1, settled || iteration == most);
    if (settled) break;
    settled = has_settled(iteration == 1);
    if (settled && closing == Closing::none) break;
  }
  return settled;
}

}  // namespace meltemi::driver::impl
