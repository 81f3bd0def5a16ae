#include <map>

#include <meltemi/core/broadcast/assign.hpp>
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
    const auto per_u = make_vector<Contravariant12>(through(at_centers(Covariant12<double>{1, 0})),
                                                    through(at_centers(Covariant12<double>{0, 1})));
    const auto on_all_faces =
        evaluate(grid.faces(), -to_faces(per_u, extrapolate()) / through(at_faces(Covariant3<double>{1})));
    bottom_ = evaluate(grid.surface(), on_all_faces.level(0), "slope of the ground");
    top_ = evaluate(grid.surface(), on_all_faces.level(cells_), "slope below the lid");
    flat_aloft_ = largest_magnitude(top_) == 0;
  }

  void operator()(const State<Grid>& y) {
    Ends& ends = views_[y.w.array().strided().data];
    if (ends.w_bottom.empty()) ends = {y.u.level(0), y.u.level(cells_ - 1), y.w.level(0), y.w.level(cells_)};
    assign(ends.w_bottom, make_vector<Covariant3>(dot(bottom_, ends.u_bottom)));
    if (!flat_aloft_) assign(ends.w_top, make_vector<Covariant3>(dot(top_, ends.u_top)));
  }

 private:
  struct Ends {
    SurfaceField<Covariant12<Real>, Grid> u_bottom, u_top;
    SurfaceField<Covariant3<Real>, Grid> w_bottom, w_top;
  };

  int cells_;
  // On a boundary, w is the product of these with u in the nearest cell.
  SurfaceField<Contravariant12<Real>, Grid> bottom_, top_;
  bool flat_aloft_;  // Then w stays zero on the lid, as over flat ground.
  // Making a view allocates, and each step passes the same two states.
  std::map<const Real*, Ends> views_;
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
