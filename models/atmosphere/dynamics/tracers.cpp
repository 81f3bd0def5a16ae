#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/operators/dss/dss.hpp>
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
struct TracerLaplacians {
  CenterBundle<Grid> laplacians, tracers;
  Scalar<Grid> rho;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto per_mass = element[reciprocal(rho)];
    element.for_each_member(tracers, [&] { element.store(laplacians, laplacian(tracers * per_mass)); });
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
  Upwinding upwinding;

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
  Upwinding upwinding;
  Real span;  ///< Of each step.
  int steps;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto speed = column[mass_flux / face_density(last_rho)];
    const auto moved = column[span * component<0>(mass_flux) * volume()];
    // The upwind schemes that allow for the length of the step need no stages.
    const bool is_one_stage = upwinding == Upwinding::van_leer || upwinding == Upwinding::first_order;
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

}  // namespace

template <class Grid>
void set_tracer_advection(const CenterBundle<Grid>& rates, const CenterBundle<Grid>& laplacians,
                          const State<Grid>& y) {
  if (rates.empty()) return;
  for_each_element("tracer advection", y.rho.space().grid(),
                   TracerAdvection<Grid>{rates, laplacians, y.tracers, y});
}

template <class Grid>
void set_tracer_laplacians(const CenterBundle<Grid>& laplacians, const State<Grid>& y) {
  if (laplacians.empty()) return;
  for_each_element("tracer Laplacians", y.rho.space().grid(),
                   TracerLaplacians<Grid>{laplacians, y.tracers, y.rho});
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
void add_tracer_viscosity(const CenterBundle<Grid>& rates, const State<Grid>& y, const Damping<Grid>& damping,
                          const Stratifications<Grid>& stratifications) {
  if (rates.empty()) return;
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
void transport_tracers_through_levels(const State<Grid>& y,
                                      const FaceField<Contravariant3<typename Grid::Real>, Grid>& mass_flux,
                                      Upwinding upwinding, double span, int steps) {
  if (y.tracers.empty()) return;
  const auto each = static_cast<typename Grid::Real>(span / steps);
  for_each_column("tracer lifting", y.rho.space().grid(),
                  TracerLifting<Grid>{y.tracers, y.rho, mass_flux, upwinding, each, steps});
}

template <class Grid>
void advect_tracers_vertically(const State<Grid>& rate, const State<Grid>& y, const NewtonStep<Grid>& step,
                               Upwinding upwinding, bool adding) {
  if (y.tracers.empty()) return;
  const auto earlier = adding ? rate.tracers : CenterBundle<Grid>();
  for_each_column("tracer lifting", y.rho.space().grid(),
                  VerticalAdvection<Grid>{rate.tracers, earlier, y.tracers, y.rho, step, upwinding});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template void advect_tracers_vertically(const State<Grid>&, const State<Grid>&, const NewtonStep<Grid>&, \
                                          Upwinding, bool);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

#define MELTEMI_INSTANTIATE_ON_ELEMENTS(Grid)                                                             \
  template void set_tracer_advection(const CenterBundle<Grid>&, const CenterBundle<Grid>&,                \
                                     const State<Grid>&);                                                 \
  template void set_tracer_laplacians(const CenterBundle<Grid>&, const State<Grid>&);                     \
  template void add_tracer_hyperdiffusion(const CenterBundle<Grid>&, const Scalar<Grid>&,                 \
                                          const CenterBundle<Grid>&, const Stratifications<Grid>&,        \
                                          const SurfaceField<Grid::Real, Grid>&);                         \
  template void add_tracer_viscosity(const CenterBundle<Grid>&, const State<Grid>&, const Damping<Grid>&, \
                                     const Stratifications<Grid>&);                                       \
  template void transport_tracers_along_levels(const Stage<Grid>&, const CenterBundle<Grid>&,             \
                                               const CenterBundle<Grid>&, const CenterBundle<Grid>&,      \
                                               const Scalar<Grid>&);                                      \
  template void transport_tracers_through_levels(                                                         \
      const State<Grid>&, const FaceField<Contravariant3<Grid::Real>, Grid>&, Upwinding, double, int);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE_ON_ELEMENTS)

}  // namespace meltemi::atmosphere::impl
