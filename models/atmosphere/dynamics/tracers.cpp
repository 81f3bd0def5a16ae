#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/limiters/quasi_monotone.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
using Scalar = CenterField<typename Grid::Real, Grid>;

template <class Grid>
using TracerStratification = Stratification<Grid, CenterBundle<Grid>>;

template <class Grid>
struct TracerAdvection {
  CenterBundle<Grid> rates, first_laplacians, tracers;
  State<Grid> y;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto inflow = element[-y.rho * along_levels(y)];
    element.for_each_member(tracers, [&] {
      const auto ratio = element[tracers / y.rho];
      element.store(rates, split_div(inflow, ratio));
      if (!first_laplacians.empty()) element.store(first_laplacians, laplacian(ratio));
    });
  }
};

template <class Grid>
struct TracerHyperdiffusion {
  CenterBundle<Grid> rates, first_laplacians;
  Scalar<Grid> rho;
  TracerStratification<Grid> stratification;
  SurfaceField<typename Grid::Real, Grid> nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    element.for_each_member(rates, [&] {
      const auto gradient = element[grad(stratification.horizontal_laplacian(first_laplacians))];
      element.store(rates, rates - weak_div(nu * rho * gradient));
    });
  }
};

template <class Grid>
struct TracerViscosity {
  CenterBundle<Grid> rates, tracers;
  Scalar<Grid> rho;
  TracerStratification<Grid> stratification;
  Scalar<ProfileGrid<Grid>> nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    element.for_each_member(rates, [&] {
      const auto gradient = element[stratification.horizontal_grad(tracers / rho)];
      element.store(rates, rates + weak_div(nu * rho * gradient));
    });
  }
};

/// A predictor and a corrector stand in for the implicit solve.
template <class Grid>
struct VerticalAdvection {
  CenterBundle<Grid> rates, earlier_rates, tracers;
  Scalar<Grid> rho;
  NewtonStep<Grid> step;
  meltemi::Upwinding upwinding;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& flux = step.mass_flux;
    const auto speed = column[flux / face_density(rho)];
    const auto rho_before = column[rho + step.span * div_z(flux)];
    column.for_each_member(tracers, [&] {
      const auto ratio = column[tracers / rho_before];
      const auto carried = flux * upwind(ratio, speed, upwinding, step.dt);
      const auto tracer_flux = column[carried];
      column.store(ratio, (tracers - step.span * div_z(tracer_flux)) / rho);
      column.store(tracer_flux, carried);
      column.store(rates, or_zero(earlier_rates) - div_z(tracer_flux));
      column.store(tracers, tracers - step.span * div_z(tracer_flux));
    });
  }
};

template <class Grid>
struct TracerTransport {
  Stage<Grid> stage;
  CenterBundle<Grid> next, now, old;
  Scalar<Grid> per_mass;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto inflow = element[stage.span * stage.inflow()];
    element.for_each_member(now, [&] { element.store(next, old + split_div(inflow, now * per_mass)); });
  }
};

template <class Grid>
struct TracerLifting {
  using Real = typename Grid::Real;
  CenterBundle<Grid> tracers;
  Scalar<Grid> last_rho;
  FaceField<Contravariant3<Real>, Grid> mass_flux;
  meltemi::Upwinding upwinding;
  Real span;  ///< Of each step.
  int steps;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto speed = column[mass_flux / face_density(last_rho)];
    const auto moved = column[span * component<0>(mass_flux) * volume()];
    // The upwind schemes that allow for the length of the step need no stages.
    const bool is_one_stage =
        upwinding == meltemi::Upwinding::van_leer || upwinding == meltemi::Upwinding::first_order;
    column.repeat(steps, [&](int step) {
      const auto rho = last_rho - Real(steps - step) * convergence(moved);
      const auto per_mass = column[reciprocal(rho)];
      column.for_each_member(tracers, [&] {
        const auto ratio = column[tracers * per_mass];
        const auto carried = moved * upwind(ratio, speed, upwinding, span);
        const auto flux = column[carried];
        column.repeat(is_one_stage ? 0 : 2, [&](int stage) {
          const Real share = Real(1) / Real(3 - stage);
          column.store(ratio, (tracers + share * convergence(flux)) / (rho + share * convergence(moved)));
          column.store(flux, carried);
        });
        column.store(tracers, tracers + convergence(flux));
      });
    });
  }
};

template <class Grid>
Limiter<Grid> with_water(const Limiter<Grid>& of_tracers, const Grid& grid, const Parameters& c) {
  const QuasiMonotoneLimiter<CenterSpace<Grid>> limiter(grid.centers());
  const auto unlimited = make_field(grid.centers(), "unlimited water");
  // The limiter keeps the water of each level of an element; one energy for each level then keeps the energy.
  const auto water_energy =
      evaluate(grid.column().centers(),
               Water<double>(c).vapor_energy(c.energy_zero_temperature) + c.gravity * height());
  return {[=](const WholeState<Grid>& y) {
            of_tracers.note_bounds(y);
            limiter.note_range(y.water, y.water / y.rho);
          },
          [=](const WholeState<Grid>& y) {
            of_tracers.apply(y);
            assign(unlimited, y.water);
            limiter.apply(y.water, y.rho);
            assign(y.rho, y.rho + (y.water - unlimited));
            assign(y.energy, y.energy + water_energy * (y.water - unlimited));
          }};
}

}  // namespace

template <class Grid>
void set_tracer_advection(const CenterBundle<Grid>& rates, const CenterBundle<Grid>& laplacians,
                          const WholeState<Grid>& y) {
  if (rates.empty()) return;
  for_each_element("tracer advection", y.rho.space().grid(),
                   TracerAdvection<Grid>{rates, laplacians, y.tracers, y});
}

template <class Grid>
void set_tracer_laplacians(const CenterBundle<Grid>& laplacians, const WholeState<Grid>& y) {
  assign(laplacians, laplacian(y.tracers / y.rho));
}

template <class Grid>
void add_tracer_hyperdiffusion(const CenterBundle<Grid>& rates, const Scalar<Grid>& rho,
                               const CenterBundle<Grid>& laplacians,
                               const Stratifications<Grid>& stratifications,
                               const SurfaceField<typename Grid::Real, Grid>& nu) {
  if (rates.empty()) return;
  dss(laplacians);
  for_each_element("tracer hyperdiffusion", rho.space().grid(),
                   TracerHyperdiffusion<Grid>{rates, laplacians, rho, stratifications.tracers, nu});
}

template <class Grid>
void add_tracer_viscosity(const CenterBundle<Grid>& rates, const WholeState<Grid>& y,
                          const Damping<Grid>& damping, const Stratifications<Grid>& stratifications) {
  if (rates.empty() || damping.horizontal_viscosity.empty()) return;
  for_each_element(
      "tracer viscosity", y.rho.space().grid(),
      TracerViscosity<Grid>{rates, y.tracers, y.rho, stratifications.tracers, damping.horizontal_viscosity});
}

template <class Grid>
void transport_tracers_along_levels(const Stage<Grid>& stage, const CenterBundle<Grid>& next,
                                    const CenterBundle<Grid>& now, const CenterBundle<Grid>& old,
                                    const Scalar<Grid>& per_mass) {
  if (now.empty()) return;
  for_each_element("tracer transport", now.space().grid(),
                   TracerTransport<Grid>{stage, next, now, old, per_mass});
}

template <class Grid>
void transport_tracers_through_levels(const WholeState<Grid>& y,
                                      const FaceField<Contravariant3<typename Grid::Real>, Grid>& mass_flux,
                                      meltemi::Upwinding upwinding, double span, int steps) {
  if (y.tracers.empty()) return;
  const auto each = static_cast<typename Grid::Real>(span / steps);
  for_each_column("tracer lifting", y.rho.space().grid(),
                  TracerLifting<Grid>{y.tracers, y.rho, mass_flux, upwinding, each, steps});
}

template <class Grid>
void advect_tracers_vertically(const WholeState<Grid>& rate, const WholeState<Grid>& y,
                               const NewtonStep<Grid>& step, meltemi::Upwinding upwinding, bool adding) {
  if (y.tracers.empty()) return;
  const auto earlier = adding ? rate.tracers : CenterBundle<Grid>();
  for_each_column("tracer lifting", y.rho.space().grid(),
                  VerticalAdvection<Grid>{rate.tracers, earlier, y.tracers, y.rho, step, upwinding});
}

template <class Grid>
Limiter<Grid> limiter_on([[maybe_unused]] const Grid& grid, [[maybe_unused]] const Settings& settings) {
  if constexpr (Grid::GridShape::has_nodes) {
    if (!settings.limiter) return {};
    const QuasiMonotoneLimiter<CenterSpace<Grid>> limiter(grid.centers(),
                                                          static_cast<int>(settings.tracers.size()));
    const Limiter<Grid> of_tracers{
        [limiter](const WholeState<Grid>& y) { limiter.note_range(y.tracers, y.tracers / y.rho); },
        [limiter](const WholeState<Grid>& y) { limiter.apply(y.tracers, y.rho); }};
    return settings.moisture ? with_water(of_tracers, grid, settings.parameters) : of_tracers;
  } else {
    return {};
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                             \
  template void advect_tracers_vertically(const WholeState<Grid>&, const WholeState<Grid>&,   \
                                          const NewtonStep<Grid>&, meltemi::Upwinding, bool); \
  template Limiter<Grid> limiter_on(const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

#define MELTEMI_INSTANTIATE_ON_ELEMENTS(Grid)                                                        \
  template void set_tracer_advection(const CenterBundle<Grid>&, const CenterBundle<Grid>&,           \
                                     const WholeState<Grid>&);                                       \
  template void set_tracer_laplacians(const CenterBundle<Grid>&, const WholeState<Grid>&);           \
  template void add_tracer_hyperdiffusion(const CenterBundle<Grid>&, const Scalar<Grid>&,            \
                                          const CenterBundle<Grid>&, const Stratifications<Grid>&,   \
                                          const SurfaceField<Grid::Real, Grid>&);                    \
  template void add_tracer_viscosity(const CenterBundle<Grid>&, const WholeState<Grid>&,             \
                                     const Damping<Grid>&, const Stratifications<Grid>&);            \
  template void transport_tracers_along_levels(const Stage<Grid>&, const CenterBundle<Grid>&,        \
                                               const CenterBundle<Grid>&, const CenterBundle<Grid>&, \
                                               const Scalar<Grid>&);                                 \
  template void transport_tracers_through_levels(const WholeState<Grid>&,                            \
                                                 const FaceField<Contravariant3<Grid::Real>, Grid>&, \
                                                 meltemi::Upwinding, double, int);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE_ON_ELEMENTS)

}  // namespace meltemi::atmosphere::impl
