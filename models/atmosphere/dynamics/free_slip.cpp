#include <map>

#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/atmosphere/dynamics/free_slip.hpp>
#include <meltemi/operators/vertical/stencils.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
class FreeSlip {
  using Grid = TerrainGrid<Real>;

 public:
  explicit FreeSlip(const Grid& grid) : cells_(grid.levels().cells()) {
    const auto through = [](const auto& v) { return component<0>(vertical(contravariant(v))); };
    const auto set = [&](int axis, const Covariant12<double>& unit) {
      const auto on_faces = evaluate(grid.faces(), -to_faces(through(at_centers(unit)), extrapolate()) /
                                                       through(at_faces(Covariant3<double>{1})));
      bottom_[axis] = evaluate(grid.surface(), on_faces.level(0), "slope of the ground");
      top_[axis] = evaluate(grid.surface(), on_faces.level(cells_), "slope below the lid");
      flat_aloft_ = flat_aloft_ && largest_magnitude(top_[axis]) == 0;
    };
    set(0, {1, 0});
    set(1, {0, 1});
  }

  void operator()(const State<Grid>& y) {
    auto& [bottom, top] = views_[y.w.array().strided().data];
    if (bottom.w.empty()) {
      bottom = end_of(y, 0, 0);
      top = end_of(y, cells_ - 1, cells_);
    }
    assign(bottom.w, bottom_[0] * bottom.u1 + bottom_[1] * bottom.u2);
    if (!flat_aloft_) assign(top.w, top_[0] * top.u1 + top_[1] * top.u2);
  }

 private:
  using Surface = SurfaceField<Real, Grid>;
  /// Covariant components on a boundary, and in the nearest cell.
  struct End {
    Surface w, u1, u2;
  };

  static End end_of(const State<Grid>& y, int cell, int face) {
    return {y.w.component(0).level(face), y.u.component(0).level(cell), y.u.component(1).level(cell)};
  }

  int cells_;
  std::array<Surface, 2> bottom_, top_;  // What w is there for a unit of each component of u.
  bool flat_aloft_ = true;               // Then w stays zero on the lid, as over flat ground.
  // Making a view allocates, and each step passes the same two states.
  std::map<const Real*, std::array<End, 2>> views_;
};

}  // namespace

template <class Grid>
std::function<void(const State<Grid>&)> free_slip_on([[maybe_unused]] const Grid& grid) {
  if constexpr (over_terrain<Grid>) {
    return FreeSlip<typename Grid::Real>(grid);
  } else {
    return {};
  }
}

#define MELTEMI_INSTANTIATE(Grid) template std::function<void(const State<Grid>&)> free_slip_on(const Grid&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
