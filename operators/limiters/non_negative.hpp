#pragma once

#include <limits>

#include <meltemi/core/reductions/by_member.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/limiters/whole_elements.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi {
namespace impl {

/// Carries out an assignment, and fills the negative values of each level of an element that has enough.
template <class Copy>
struct FillWithinElements {
  Copy copy;

  template <class Element>
  MELTEMI_INLINE void operator()(const Element& element) const {
    using Lanes = typename Element::Lanes;
    constexpr int half = half_of<Position::center>;
    copy.for_all_members(element, [&] {
      auto amount = element[copy.source];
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
      element.store_through(copy.target, amount);
    });
  }
};

template <class Grid>
struct SurplusAndDeficit {
  CenterBundle<Grid> amount;
  SurfaceBundle<Grid> surplus, deficit;

  MELTEMI_INLINE void operator()(const auto& column) const {
    column.for_each_member(amount, [&] {
      const auto both =
          column[integral_below(power<2>(radius_ratio()) * east_north(max(amount, 0), max(-amount, 0)))];
      column.store(surplus, component<0>(at_top(both)));
      column.store(deficit, component<1>(at_top(both)));
    });
  }
};

}  // namespace impl

/// Removes the negative values of an amount per volume, and keeps its integral. What fills them is taken in
/// proportion from the same level of the element; if that has too little, from the column; and last from the
/// whole grid. The columns of a ColumnGrid stay independent.
template <class Grid>
class NonNegativeFilter {
  using Real = typename Grid::Real;
  using Surface = SurfaceSpace<Grid>;

 public:
  /// Allocates what filled() needs for any amount on this grid, or any bundle of so many members.
  explicit NonNegativeFilter(const Grid& grid, int members = 1)
      : filled_(grid.centers(), members, "amount without negative values"),
        surplus_(grid.surface(), members, "surplus"),
        deficit_(grid.surface(), members, "deficit"),
        kept_(per_member(grid, std::vector<double>(members, 1))),
        integrals_(grid.surface(), members),
        first_filled_(filled_[0]) {}

  /// A field that holds the result until the next call. `amount` is continuous, and so is the result. Call it
  /// on every rank; on a grid of elements it waits for the device.
  [[nodiscard]] const CenterField<Real, Grid>& filled(const CenterField<Real, Grid>& amount) const {
    if (filled_.size() != 1)
      throw InputError("This filter was made for a bundle, not for '" + amount.name() + "'.");
    fill(filled_, amount);
    return first_filled_;
  }
  /// The same for each member of a bundle.
  [[nodiscard]] const CenterBundle<Grid>& filled(const CenterBundle<Grid>& amounts) const {
    fill(filled_, amounts);
    return filled_;
  }
  /// The same in place.
  void apply(const CenterBundle<Grid>& amounts) const { fill(amounts, amounts); }

 private:
  template <class Amount>
  void fill(const CenterBundle<Grid>& result, const Amount& amount) const {
    if constexpr (Grid::GridShape::has_nodes) {
      const auto copy = impl::make_assignment(result, amount);
      impl::Inspector inspector(amount.name(), data_of(result.space().grid()).identity, true);
      copy.show_to(inspector);
      impl::launch_on_whole_elements(result.space(), {"negative values", {}, inspector.bytes()}, inspector,
                                     impl::FillWithinElements<decltype(copy)>{copy});
      dss(result);
    } else {
      assign(result, amount);
    }
    for_each_column("surplus and deficit", result.space().grid(),
                    impl::SurplusAndDeficit<Grid>{result, surplus_, deficit_});
    if constexpr (Grid::GridShape::has_nodes) share_over_grid();
    const auto kept_in_column = max(1 - deficit_ / max(surplus_, std::numeric_limits<Real>::min()), 0);
    assign(result, where(result < 0, 0, kept_ * kept_in_column * result));
  }

  /// Finds the share that the columns with a surplus keep, once the others are filled.
  void share_over_grid() const {
    std::vector<double> kept = integrals_(max(deficit_ - surplus_, 0));
    const bool lacks_any = std::ranges::any_of(kept, [](double lack) { return lack > 0; });
    const std::vector<double> spare = lacks_any ? integrals_(max(surplus_ - deficit_, 0)) : kept;
    for (std::size_t k = 0; k < kept.size(); ++k)
      kept[k] = kept[k] > 0 ? std::max(0.0, 1 - kept[k] / spare[k]) : 1;
    set_constants<Real>(kept_, kept);
  }

  CenterBundle<Grid> filled_;
  FieldBundle<Surface> surplus_, deficit_;
  MemberConstants<Real> kept_;
  impl::MemberIntegrals<Surface> integrals_;
  CenterField<Real, Grid> first_filled_;
};

}  // namespace meltemi
