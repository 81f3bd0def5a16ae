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

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto inflow = element[stage.span * stage.inflow()];
    element.for_each_member(now, [&] { element.store(next, old + split_div(inflow, now / stage.now.rho)); });
  }
};

template <class Grid>
struct TracerLifting {
  using Real = typename Grid::Real;
  CenterBundle<Grid> next, now;
  Scalar<Grid> rho;
  FaceField<Contravariant3<Real>, Grid> mass_flux;
  meltemi::Upwinding upwinding;
  Real span;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto per_mass = column[reciprocal(rho)];
    column.for_each_member(now, [&] {
      const auto ratio = column[now * per_mass];
      const auto flux = column[mass_flux * upwind(ratio, mass_flux, upwinding)];
      column.store(next, next - span * div_z(flux));
    });
  }
};

template <class Grid>
class Limiter {
 public:
  Limiter(const Grid& grid, const Settings& settings)
      : limiter_(grid.centers(), static_cast<int>(settings.tracers.size())) {
    if (!settings.moisture) return;
    unlimited_ = make_field(grid.centers(), "unlimited water");
    // The limiter keeps the water of each level of an element; one energy for each level then keeps the
    // energy.
    const Parameters& c = settings.parameters;
    water_energy_ = evaluate(grid.column().centers(),
                             Water<double>(c).vapor_energy(c.energy_zero_temperature) + c.gravity * height());
  }

  void operator()(const WholeState<Grid>& y, const WholeState<Grid>& before) const {
    limiter_.apply(y.tracers, y.rho, before.tracers / before.rho);
    if (y.water.empty()) return;
    assign(unlimited_, y.water);
    limiter_.apply(y.water, y.rho, before.water / before.rho);
    assign(y.rho, y.rho + (y.water - unlimited_));
    assign(y.energy, y.energy + water_energy_ * (y.water - unlimited_));
  }

 private:
  QuasiMonotoneLimiter<CenterSpace<Grid>> limiter_;
  Scalar<Grid> unlimited_;
  Scalar<ColumnGrid<typename Grid::Real>> water_energy_;
};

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
                                    const CenterBundle<Grid>& now, const CenterBundle<Grid>& old) {
  if (now.empty()) return;
  for_each_element("tracer transport", now.space().grid(), TracerTransport<Grid>{stage, next, now, old});
}

template <class Grid>
void transport_tracers_through_levels(const Stage<Grid>& stage, const CenterBundle<Grid>& next,
                                      const CenterBundle<Grid>& now,
                                      const FaceField<Contravariant3<typename Grid::Real>, Grid>& mass_flux,
                                      meltemi::Upwinding upwinding) {
  if (now.empty()) return;
  for_each_column("tracer lifting", now.space().grid(),
                  TracerLifting<Grid>{next, now, stage.now.rho, mass_flux, upwinding, stage.span});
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
std::function<void(const WholeState<Grid>&, const WholeState<Grid>&)> limiter_on(
    [[maybe_unused]] const Grid& grid, [[maybe_unused]] const Settings& settings) {
  if constexpr (Grid::GridShape::has_nodes) {
    return Limiter<Grid>(grid, settings);
  } else {
    return {};
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                             \
  template void advect_tracers_vertically(const WholeState<Grid>&, const WholeState<Grid>&,   \
                                          const NewtonStep<Grid>&, meltemi::Upwinding, bool); \
  template std::function<void(const WholeState<Grid>&, const WholeState<Grid>&)> limiter_on(  \
      const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

#define MELTEMI_INSTANTIATE_ON_ELEMENTS(Grid)                                                         \
  template void set_tracer_advection(const CenterBundle<Grid>&, const CenterBundle<Grid>&,            \
                                     const WholeState<Grid>&);                                        \
  template void set_tracer_laplacians(const CenterBundle<Grid>&, const WholeState<Grid>&);            \
  template void add_tracer_hyperdiffusion(const CenterBundle<Grid>&, const Scalar<Grid>&,             \
                                          const CenterBundle<Grid>&, const Stratifications<Grid>&,    \
                                          const SurfaceField<Grid::Real, Grid>&);                     \
  template void add_tracer_viscosity(const CenterBundle<Grid>&, const WholeState<Grid>&,              \
                                     const Damping<Grid>&, const Stratifications<Grid>&);             \
  template void transport_tracers_along_levels(const Stage<Grid>&, const CenterBundle<Grid>&,         \
                                               const CenterBundle<Grid>&, const CenterBundle<Grid>&); \
  template void transport_tracers_through_levels(                                                     \
      const Stage<Grid>&, const CenterBundle<Grid>&, const CenterBundle<Grid>&,                       \
      const FaceField<Contravariant3<Grid::Real>, Grid>&, meltemi::Upwinding);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE_ON_ELEMENTS)

}  // namespace meltemi::atmosphere::impl
