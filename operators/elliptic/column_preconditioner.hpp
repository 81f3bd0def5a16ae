#pragma once

#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/matrix/solve.hpp>
#include <meltemi/operators/vertical/boundaries.hpp>

namespace meltemi::impl {

/// One at a node of every element, on every third level from `level`; zero elsewhere.
struct UnitAt {
  int node;
  int level;

  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    using Real = typename P::Real;
    typename P::Lanes value(p.node == node ? 1 : 0);
    if constexpr (P::position != Position::none) {
      for (int lane = 0; lane < width_of<decltype(value)>; ++lane) {
        if ((p.level() + lane + 3 - level) % 3 != 0) set_lane(value, lane, Real(0));
      }
    }
    return value;
  }
};

inline auto unit_at(int node, int level) { return make_expression(UnitAt{node, level}); }

/// The part of an operator that couples a point with itself and with the levels beside it. Thin cells make
/// that the stiff part. On a surface it is the diagonal.
template <class Space>
class ColumnPreconditioner {
  using Real = typename Space::Real;
  using Scalar = Field<Real, Space>;

 public:
  /// Reads the entries off the images of unit fields. in_elements(image, x) applies the operator without a
  /// DSS.
  template <class Operator>
  void fit(const Scalar& image, const Scalar& x, const Operator& in_elements) {
    if (bands_.empty()) bands_ = FieldBundle<Space>(x.space(), Space::has_levels ? 3 : 1, "preconditioner");
    const int colors = bands_.size();
    for (int node = 0; node < x.space().extents().nodes; ++node) {
      for (int color = 0; color < colors; ++color) {
        assign(x, unit_at(node, color));
        in_elements(image, x);
        for (int band = 0; band < colors; ++band) {
          // The lowest band of a row answers to the level below it.
          const Scalar entries = bands_[band];
          assign(entries, where(unit_at(node, (color + 4 - band) % 3) > 0, image, entries));
        }
      }
    }
    dss(bands_);
    // Over thin cells, rounding may have lost the horizontal part, which alone makes the columns definite.
    const Scalar diagonal = bands_[colors / 2];
    assign(diagonal, (1 + 4.0 * std::numeric_limits<Real>::epsilon()) * diagonal);
  }

  void apply(const Scalar& result, const Scalar& residual) const {
    if constexpr (Space::has_levels) {
      assign(result, solve(banded_matrix(bands_[0], bands_[1], bands_[2]), residual));
    } else {
      assign(result, residual / bands_[0]);
    }
  }

 private:
  FieldBundle<Space> bands_;
};

}  // namespace meltemi::impl
