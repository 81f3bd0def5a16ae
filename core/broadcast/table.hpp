#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi {
namespace impl {

template <class Real, int Rank>
struct TableLookup {
  const Real* axes[Rank];
  int sizes[Rank];
  const Real* values;

  template <class... X>
  MELTEMI_INLINE Real operator()(X... x) const {
    const Real place[] = {static_cast<Real>(x)...};
    return along<0>(place, 0);
  }

 private:
  template <int Axis>
  MELTEMI_INLINE Real along(const Real (&place)[Rank], int outer) const {
    if constexpr (Axis == Rank) {
      return values[outer];
    } else {
      const Real* const points = axes[Axis];
      const Real x = math::min(math::max(place[Axis], points[0]), points[sizes[Axis] - 1]);
      int low = 0;
      for (int count = sizes[Axis] - 1; count > 1; count -= count / 2)
        low += points[low + count / 2] <= x ? count / 2 : 0;
      const Real share = (x - points[low]) / (points[low + 1] - points[low]);
      const int first = outer * sizes[Axis] + low;
      return (1 - share) * along<Axis + 1>(place, first) + share * along<Axis + 1>(place, first + 1);
    }
  }
};

/// Tells an expression the table's precision.
template <class RealT, int Rank>
struct FromTable : LaneByLane<TableLookup<RealT, Rank>> {
  using Real = RealT;
};

struct TableMemory final : Counted {
  std::vector<std::shared_ptr<const void>> parts;
  [[nodiscard]] std::string subject() const override { return "a table"; }
};

}  // namespace impl

/// A function of `Rank` numbers, given at the points of a grid and linear between them along each axis.
/// Beyond an axis it keeps the value at its end. It is a handle, which kernels hold by value.
template <class Real, int Rank = 1>
class LookupTable {
 public:
  /// Each axis rises or falls through at least two points. In `values` the last axis varies fastest.
  LookupTable(std::array<std::vector<double>, Rank> axes, std::vector<double> values) {
    std::size_t inner = 1;
    for (const auto& axis : axes) inner *= axis.size();
    if (values.size() != inner) {
      throw InputError("The axes of this table have " + std::to_string(inner) + " points, but it has " +
                       std::to_string(values.size()) + " values.");
    }
    auto* const memory = new impl::TableMemory;
    owner_ = impl::Owner(memory);
    const auto upload = [&](const std::vector<Real>& numbers) {
      if (!std::ranges::all_of(numbers, [](Real x) { return std::isfinite(x); }))
        throw InputError("A table's axes and values must be finite in its precision.");
      return static_cast<const Real*>(memory->parts.emplace_back(impl::upload<Real>("table", numbers)).get());
    };
    for (int k = 0; k < Rank; ++k) {
      std::vector<Real> axis(axes[k].begin(), axes[k].end());
      if (axis.size() < 2) throw InputError("Each axis of a table needs at least two points.");
      inner /= axis.size();
      if (axis.front() > axis.back()) reverse(axis, values, inner);
      if (std::ranges::adjacent_find(axis, std::greater_equal{}) != axis.end())
        throw InputError("Axis " + std::to_string(k) + " of this table must rise, or fall, at every point.");
      lookup_.axes[k] = upload(axis);
      lookup_.sizes[k] = static_cast<int>(axis.size());
    }
    lookup_.values = upload({values.begin(), values.end()});
  }
  /// A table of one number.
  LookupTable(const std::vector<double>& axis, std::vector<double> values)
    requires(Rank == 1)
      : LookupTable(std::array{axis}, std::move(values)) {}

  /// Of fields and expressions, an expression. Inside a kernel it takes plain numbers too.
  template <class... X>
    requires(sizeof...(X) == Rank)
  MELTEMI_INLINE auto operator()(const X&... x) const {
    if constexpr (impl::holds<impl::trait::unknown, X...>) {
      static_assert(impl::never<X...>, MELTEMI_NOT_LINEAR);
    } else if constexpr ((impl::is_local<X> || ...)) {
      return impl::operate(impl::FromTable<Real, Rank>{{lookup_}}, x...);
    } else if constexpr (impl::AnyOperand<X...>) {
      return impl::owning(
          impl::make_expression(impl::FromTable<Real, Rank>{{lookup_}}, impl::as_expression<Real>(x)...),
          *this, x...);
    } else {
      return lookup_(x...);
    }
  }

  /// The library's.
  MELTEMI_INLINE friend const impl::Counted* owned_by(const LookupTable& table) { return table.owner_.get(); }

 private:
  /// Along an axis on which neighbours lie `inner` values apart.
  static void reverse(std::vector<Real>& axis, std::vector<double>& values, std::size_t inner) {
    std::ranges::reverse(axis);
    for (auto block = values.begin(); block != values.end(); block += axis.size() * inner) {
      for (std::size_t k = 0; k < axis.size() / 2; ++k)
        std::swap_ranges(block + k * inner, block + (k + 1) * inner, block + (axis.size() - 1 - k) * inner);
    }
  }

  impl::TableLookup<Real, Rank> lookup_{};
  impl::Owner owner_;
};

}  // namespace meltemi
