#pragma once

#include <vector>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi {
namespace impl {

/// Each thread takes some elements of one member, and leaves its accumulator for the host to join.
template <class Space, class E, class Accumulator>
struct MemberParts {
  using Real = typename Space::Real;
  Tables<Real> grid;
  E expression;
  int levels;
  int elements_per_part;
  int members;
  const SumScale<Real>* scales;
  Accumulator* parts;

  MELTEMI_INLINE void operator()(int /*v*/, int member, int part) const {
    using At = Point<Real, ShapeOf<Space>, half_of<Space::position>>;
    Accumulator accumulator;
    const int last = math::min((part + 1) * elements_per_part, grid.elements);
    for (int h = part * elements_per_part; h < last; ++h) {
      for (int node = 0; node < grid.nodes; ++node) {
        for (int v = 0; v < levels; ++v)
          accumulator.add(scales[member](expression.at(At{&grid, v, node, h, grid.nodes, 0, member})));
      }
    }
    parts[std::int64_t{part} * members + member] = accumulator;
  }
};

/// Integrates bundles of one size in two launches and two messages, and keeps the memory for that.
template <class Space>
class MemberIntegrals {
  using Real = typename Space::Real;
  static constexpr int most_parts = on_gpu ? 1024 : 64;

 public:
  MemberIntegrals(const Space& space, int members)
      : space_(space),
        members_(members),
        elements_per_part_(space.extents().elements / most_parts + 1),
        parts_((space.extents().elements + elements_per_part_ - 1) / elements_per_part_),
        scales_(allocate("scales of sums", sizeof(SumScale<Real>) * members)),
        accumulators_(allocate("parts of sums", sizeof(FixedPointSum) * members * parts_)) {
    static_assert(sizeof(Extremes<Real>) <= sizeof(FixedPointSum));
  }

  template <class X>
  std::vector<double> operator()(const X& x) const {
    const auto expression = make_expression(TimesMeasure{}, as_expression<Real>(x));
    std::vector<SumScale<Real>> scales(members_);
    const auto extremes = joined<Extremes<Real>>("extremes", expression, scales);
    for (int k = 0; k < members_; ++k) scales[k] = SumScale<Real>(extremes[k]);
    const auto sums = std::ranges::all_of(scales, &SumScale<Real>::is_trivial)
                          ? std::vector<FixedPointSum>()
                          : joined<FixedPointSum>("sum", expression, scales);
    std::vector<double> result(members_, std::numeric_limits<double>::quiet_NaN());
    for (int k = 0; k < members_; ++k) {
      if (extremes[k].any_nan != 0) continue;
      result[k] = scales[k].is_trivial ? extremes[k].least + extremes[k].greatest : scales[k].undone(sums[k]);
    }
    return result;
  }

 private:
  template <class Accumulator, class E>
  std::vector<Accumulator> joined(const char* action, const E& expression,
                                  const std::vector<SumScale<Real>>& scales) const {
    const auto grid = kernel_grid(space_);
    Inspector inspector("the reduction", grid.data.identity, Space::has_levels, grid.place);
    inspector.set_members(members_);
    inspector.read_expression(expression);
    copy_to_device(scales_.get(), scales.data(), sizeof(scales[0]) * members_);
    for_each_tile<Real>(grid.data.context, {action, {}, inspector.bytes()}, {1, members_, parts_},
                        MemberParts<Space, E, Accumulator>{grid.tables, expression, space_.extents().levels,
                                                           elements_per_part_, members_,
                                                           static_cast<const SumScale<Real>*>(scales_.get()),
                                                           static_cast<Accumulator*>(accumulators_.get())});
    std::vector<Accumulator> parts(std::size_t{1} * parts_ * members_), own(members_);
    copy_to_host(parts.data(), accumulators_.get(), sizeof(Accumulator) * parts.size());
    for (std::size_t k = 0; k < parts.size(); ++k) own[k % members_].join(parts[k]);
    return each_joined_over(grid.data.ranks, own);
  }

  Space space_;
  int members_;
  int elements_per_part_;
  int parts_;
  std::shared_ptr<void> scales_;
  std::shared_ptr<void> accumulators_;
};

}  // namespace impl

/// integral() of each member of a bundle, or of an expression that holds one. Its launches and messages do
/// not grow with the count.
template <class Grid, Position P, impl::Operand X>
std::vector<double> integrals(const Space<Grid, P>& space, const X& x) {
  using E = impl::ExpressionOf<typename Grid::Real, X>;
  static_assert(impl::holds<impl::trait::bundle, X>, "This holds no bundle. Use integral().");
  if constexpr (E::spectral || impl::takes_columns<Space<Grid, P>, E> || impl::holds<impl::trait::view, X>) {
    return integrals(space, evaluate(space, x));
  } else {
    const int members = impl::members_in(impl::as_expression<typename Grid::Real>(x));
    return members == 0 ? std::vector<double>() : impl::MemberIntegrals<Space<Grid, P>>(space, members)(x);
  }
}

}  // namespace meltemi
