#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/dynamics/stratification.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

double tunable(const char* name, double fallback) {
  return std::getenv(name) ? std::atof(std::getenv(name)) : fallback;
}

/// Replaces a scalar's values by its stratification. They may be in either of the fields of `to`.
template <class Grid>
struct FromProfile {
  using Real = typename Grid::Real;
  Stratification<Grid> to;
  CenterField<Real, Grid> values, laplacian_of_height, slope_squared;
  Real reach_squared;
  Real quadratic;
  Real again;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto on_faces = [](const auto& x) {
      return component<0>(grad_z(x, extrapolate())) * reciprocal(thickness());
    };
    const auto on_centers = [&](const auto& x) { return to_centers(extend_interior(on_faces(x))); };
    // A neighbour may lie many thin cells higher. Finer structure than that says nothing of its value, and
    // would make the correction unstable.
    const auto rise_squared = column[reach_squared * abs(slope_squared)];
    const auto smoothed = [&](const auto& x, const auto& depth_squared) {
      const auto g = center_unknown();
      return solve(g - depth_squared * component<0>(grad_z(on_faces(g))) * reciprocal(thickness()) - x);
    };
    const auto gradient = column[smoothed(on_centers(values), rise_squared)];
    if (!to.gradient.empty()) column.store(to.gradient, gradient);
    if (to.laplacian.empty()) return;
    const auto curvature = column[smoothed(on_centers(gradient), again * rise_squared)];
    column.store(to.laplacian, gradient * laplacian_of_height + quadratic * curvature * slope_squared);
  }
};

template <class Real>
struct ExcessStaticEnergy {
  Air<Real> air;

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
Stratifications<Grid> make_stratifications([[maybe_unused]] const Grid& grid, const Settings& settings) {
  Stratifications<Grid> all;
  all.tracers.resize(settings.tracers.size());
  if constexpr (over_terrain<Grid>) {
    if (!settings.hyperdiffusion && !settings.viscous_sponge) return all;
    const auto allocate = [&](Stratification<Grid>& one) {
      if (settings.viscous_sponge) one.gradient = make_field(grid.centers(), "vertical gradient");
      if (settings.hyperdiffusion) one.laplacian = make_field(grid.centers(), "Laplacian of a profile");
    };
    allocate(all.heat);
    if (settings.moisture) allocate(all.water);
    for (auto& tracer : all.tracers) allocate(tracer);

    // With these, the discrete Laplacian of a profile is exact to its second derivative.
    const auto lift = evaluate(grid.centers(), height() - evaluate(grid.column().centers(), height()),
                               "lift of the levels");
    all.laplacian_of_height = evaluate(grid.centers(), laplacian(lift), "Laplacian of height");
    all.slope_squared = evaluate(grid.centers(), 0.5 * lift * lift, "slope squared");
    assign(all.slope_squared,
           evaluate(grid.centers(), laplacian(all.slope_squared)) - lift * all.laplacian_of_height);
    dss(all.laplacian_of_height);
    dss(all.slope_squared);
    all.node_spacing = static_cast<typename Grid::Real>(node_spacing(settings));
  }
  return all;
}

template <class Grid>
void update_stratifications([[maybe_unused]] const Stratifications<Grid>& all,
                            [[maybe_unused]] const WholeState<Grid>& y,
                            [[maybe_unused]] const Thermodynamics<Grid>& thermo) {
  if constexpr (over_terrain<Grid>) {
    using Real = typename Grid::Real;
    const auto update = [&](const Stratification<Grid>& to, const auto& scalar) {
      const auto& values = to.laplacian.empty() ? to.gradient : to.laplacian;
      if (values.empty()) return;
      assign(values, scalar);
      for_each_column("stratification", y.rho.space().grid(),
                      FromProfile<Grid>{to, values, all.laplacian_of_height, all.slope_squared,
                                        Real(std::pow(tunable("REACH", 0.5) * all.node_spacing, 2)),
                                        Real(tunable("QUAD", 1)), Real(tunable("AGAIN", 1))});
    };
    update({all.heat.gradient, {}}, thermo.air.static_energy(thermo.temperature));
    update({{}, all.heat.laplacian}, packwise(ExcessStaticEnergy<Real>{thermo.air}, y.rho, thermo.temperature,
                                              thermo.virtual_temperature, thermo.air.geopotential()));
    update(all.water, y.water / y.rho);
    for (std::size_t k = 0; k < y.tracers.size(); ++k) update(all.tracers[k], y.tracers[k] / y.rho);
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                             \
  template Stratifications<Grid> make_stratifications(const Grid&, const Settings&);          \
  template void update_stratifications(const Stratifications<Grid>&, const WholeState<Grid>&, \
                                       const Thermodynamics<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
