#pragma once

#include <limits>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/limiters/whole_elements.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi {
namespace impl {

template <class Access, class Source>
struct FillWithinElements {
  Access target;
  Source source;

  template <class Element>
  MELTEMI_INLINE void operator()(const Element& element) const {
    using Lanes = typename Element::Lanes;
    constexpr int half = half_of<Position::center>;
    auto amount = element[source];
    const Lanes surplus =
        element_integral<half>(element, [&](int n) { return math::max(amount.nodes[n], Lanes(0)); });
    const Lanes deficit =
        element_integral<half>(element, [&](int n) { return math::max(-amount.nodes[n], Lanes(0)); });
    const auto can_fill = surplus > deficit;
    const Lanes kept = Lanes(1) - deficit / select(can_fill, surplus, Lanes(1));
    element.for_each_node([&](int n) {
      amount.nodes[n] = select(can_fill && amount.nodes[n] < Lanes(0), Lanes(0),
                               select(can_fill, kept * amount.nodes[n], amount.nodes[n]));
    });
    element.store_through(target, amount);
  }
};

}  // namespace impl

/// Removes the negative values of an amount per volume, and keeps its integral. What fills them is taken in
/// proportion from the same level of the element; if that has too little, from the column; and last from the
/// whole grid. The columns of a ColumnGrid stay independent.
template <class Grid>
class NonNegativeFilter {
  using Real = typename Grid::Real;

 public:
  /// Allocates what filled() needs for any amount on this grid.
  explicit NonNegativeFilter(const Grid& grid)
      : filled_(grid.centers(), "amount without negative values"),
        columns_(grid.surface(), "surplus and deficit") {}

  /// A field that holds the result until the next call. `amount` is continuous, and so is the result. Call it
  /// on every rank; on a grid of elements it waits for the device.
  [[nodiscard]] const CenterField<Real, Grid>& filled(const CenterField<Real, Grid>& amount) const {
    if constexpr (Grid::GridShape::has_nodes) fill_within_elements(amount);
    const auto& x = Grid::GridShape::has_nodes ? filled_ : amount;
    assign(columns_, column_integral(power<2>(radius_ratio()) * east_north(max(x, 0), max(-x, 0))));
    const auto surplus = component<0>(columns_);
    const auto deficit = component<1>(columns_);
    double kept = 1;
    if constexpr (Grid::GridShape::has_nodes) {
      if (const double lacking = integral(max(deficit - surplus, 0)); lacking > 0)
        kept = std::max(0.0, 1 - lacking / integral(max(surplus - deficit, 0)));
    }
    const auto kept_in_column = max(1 - deficit / max(surplus, std::numeric_limits<Real>::min()), 0);
    assign(filled_, where(x < 0, 0, kept * kept_in_column * x));
    return filled_;
  }

 private:
  void fill_within_elements(const CenterField<Real, Grid>& amount) const {
    const auto copy = impl::make_assignment(filled_, amount);
    impl::Inspector inspector(amount.name(), data_of(filled_.space().grid()).identity, true);
    copy.show_to(inspector);
    impl::launch_on_whole_elements(
        filled_.space(), {"negative values", {}, inspector.bytes()}, inspector,
        impl::FillWithinElements<decltype(copy.target), decltype(copy.source)>{copy.target, copy.source});
    dss(filled_);
  }

  CenterField<Real, Grid> filled_;
  SurfaceField<UV<Real>, Grid> columns_;
};

}  // namespace meltemi
