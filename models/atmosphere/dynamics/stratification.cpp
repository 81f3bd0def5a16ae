#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/models/atmosphere/dynamics/stratification.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Zero on the ground and the lid.
MELTEMI_INLINE auto slope_on_faces(const auto& x) {
  return component<0>(grad_z(x, extrapolate())) * reciprocal(thickness());
}

MELTEMI_INLINE auto slope_on_centers(const auto& x) { return to_centers(extend_interior(slope_on_faces(x))); }

MELTEMI_INLINE auto roughness(const auto& x, const auto& depth_squared) {
  return depth_squared * across_cell(slope_on_faces(x)) * reciprocal(thickness());
}

MELTEMI_INLINE auto smoothed(const auto& x, const auto& depth_squared) {
  return solve(center_unknown() - roughness(center_unknown(), depth_squared) - x);
}

/// Replaces a scalar's values by its stratification. They may be in either of the fields of `to`.
template <class Grid, class Scalar>
struct FromProfile {
  Stratification<Grid, Scalar> to;
  Scalar values;
  Slopes<Grid> slopes;

  MELTEMI_INLINE void operator()(const auto& column) const {
    if constexpr (std::is_same_v<Scalar, CenterBundle<Grid>>) {
      column.for_each_member(values, [&] { differentiate(column); });
    } else {
      differentiate(column);
    }
  }

  MELTEMI_INLINE void differentiate(const auto& column) const {
    // The derivative of the parabola through the three nearest centres.
    const auto slope = column[extend_interior(slope_on_faces(values))];
    const auto spacing = at_faces(thickness());
    const auto offset = column[2 * interior(spacing) - extend_interior(spacing)];
    const auto bend = column[across_cell(slope) / to_centers(spacing)];
    const auto exact = to_centers(slope) - 0.25 * extend_interior(bend) * across_cell(offset);

    const auto gradient = column[smoothed(exact, slopes.depth_squared)];
    if (!to.gradient.empty()) column.store(to.gradient, gradient);
    if (to.laplacian.empty()) return;
    column.store(bend, smoothed(slope_on_centers(gradient), slopes.depth_squared));
    column.store(to.laplacian, gradient * slopes.per_gradient + bend * slopes.per_curvature);
  }
};

/// Near the ground, smoothing biases the derivatives of a parabola. This makes up for that.
template <class Grid>
struct AllowForSmoothing {
  Slopes<Grid> slopes;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& depth_squared = slopes.depth_squared;
    const auto shift =
        column[smoothed(depth_squared * across_cell(interior(at_faces(1))) / thickness(), depth_squared)];
    const auto share = column[1 + smoothed(slope_on_centers(shift), depth_squared)];
    column.store(slopes.per_curvature,
                 (slopes.per_curvature - shift * slopes.per_gradient) / max(share, 0.1));
  }
};

template <class Grid>
Slopes<Grid> slopes_of(const Grid& grid, double node_spacing) {
  const auto continuous_laplacian = [&](const auto& x, const char* name) {
    const auto field = evaluate(grid.centers(), laplacian(x), name);
    dss(field);
    return field;
  };
  // The discrete Laplacian of a parabola about a point follows from those of the height and of its square.
  const auto lift = evaluate(grid.centers(), height() - evaluate(grid.column().centers(), height()));
  const auto per_gradient = continuous_laplacian(lift, "Laplacian of height");
  const auto slope_squared =
      continuous_laplacian(evaluate(grid.centers(), 0.5 * lift * lift), "slope squared");
  assign(slope_squared, slope_squared - lift * per_gradient);
  // How far a node's neighbours lie above or below it, by the slope and by the curvature of the level.
  const auto rise_squared =
      std::pow(node_spacing / 4, 2) * (abs(slope_squared) + power<2>(node_spacing / 2 * per_gradient));
  // A thin layer on the ground follows the terrain, so the profile there is taken from the air above it.
  constexpr double surface_layer = 250;
  const auto ground = evaluate(grid.surface(), evaluate(grid.faces(), height()).level(0));
  const auto near_ground = (surface_layer * surface_layer + rise_squared / 2) / (height() - ground);
  const Slopes<Grid> slopes{
      evaluate(grid.centers(), rise_squared + power<2>(near_ground), "depth of smoothing"), per_gradient,
      slope_squared};
  for_each_column("slopes", grid, AllowForSmoothing<Grid>{slopes});
  return slopes;
}

template <class Real>
struct ExcessStaticEnergy {
  DryAir<Real> air;

  template <class Number>
  MELTEMI_INLINE Number operator()(const Number& rho, const Number& T, const Number& T_virtual,
                                   const Number& geopotential) const {
    const Number log_exner = air.log_exner(rho, T_virtual);
    const Number exner = exp(log_exner);
    return air.cp * air.excess_temperature(T, exner) +
           (geopotential - air.reference_geopotential(log_exner, exner));
  }
};

}  // namespace

template <class Grid>
Stratifications<Grid> make_stratifications([[maybe_unused]] const State<Grid>& y,
                                           [[maybe_unused]] Diffusions diffusions,
                                           [[maybe_unused]] double node_spacing) {
  Stratifications<Grid> all;
  if constexpr (over_terrain<Grid>) {
    if (!diffusions.hyper && !diffusions.viscous) return all;
    const Grid& grid = y.rho.space().grid();
    const auto allocate = [&]<class Scalar>(Stratification<Grid, Scalar>& one, auto... count) {
      if (diffusions.viscous) one.gradient = Scalar(grid.centers(), count..., "vertical gradient");
      if (diffusions.hyper) one.laplacian = Scalar(grid.centers(), count..., "Laplacian of a profile");
    };
    allocate(all.heat);
    if (!y.water.empty()) allocate(all.water);
    allocate(all.tracers, y.tracers.size());
    all.slopes = slopes_of(grid, node_spacing);
  }
  return all;
}

template <class Grid>
void update_stratifications([[maybe_unused]] const Stratifications<Grid>& all,
                            [[maybe_unused]] const State<Grid>& y,
                            [[maybe_unused]] const Thermodynamics<Grid>& thermo) {
  if constexpr (over_terrain<Grid>) {
    using Real = typename Grid::Real;
    const auto update = [&]<class Scalar>(const Stratification<Grid, Scalar>& to, const auto& scalar) {
      const auto& values = to.laplacian.empty() ? to.gradient : to.laplacian;
      if (values.empty()) return;
      assign(values, scalar);
      for_each_column("stratification", y.rho.space().grid(),
                      FromProfile<Grid, Scalar>{to, values, all.slopes});
    };
    update(Stratification<Grid>{all.heat.gradient, {}},
           thermo.air.static_energy(thermo.diffused_temperature));
    update(Stratification<Grid>{{}, all.heat.laplacian},
           packwise(ExcessStaticEnergy<Real>{thermo.air}, y.rho, thermo.diffused_temperature,
                    thermo.virtual_temperature, thermo.air.geopotential()));
    update(all.water, y.water / y.rho);
    update(all.tracers, y.tracers / y.rho);
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                              \
  template Stratifications<Grid> make_stratifications(const State<Grid>&, Diffusions, double); \
  template void update_stratifications(const Stratifications<Grid>&, const State<Grid>&,       \
                                       const Thermodynamics<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
