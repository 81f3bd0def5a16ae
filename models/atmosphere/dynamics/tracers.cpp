#include <meltemi/models/atmosphere/dynamics/tracers.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/limiters/quasi_monotone.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
using Scalar = CenterField<typename Grid::Real, Grid>;

template <class Grid>
struct TracerAdvection {
  Scalar<Grid> rate, first_laplacian, tracer;
  State<Grid> y;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto ratio = element[tracer / y.rho];
    element.store(rate, split_div(element[-y.rho * along_levels(y)], ratio));
    if (!first_laplacian.empty()) element.store(first_laplacian, laplacian(ratio));
  }
};

template <class Grid>
struct TracerHyperdiffusion {
  Scalar<Grid> rate, rho, first_laplacian;
  Stratification<Grid> tracer;
  typename Grid::Real nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    element.store(rate,
                  rate - nu * weak_div(rho * element[grad(tracer.horizontal_laplacian(first_laplacian))]));
  }
};

template <class Grid>
struct TracerViscosity {
  Scalar<Grid> rate, rho, amount;
  Stratification<Grid> tracer;
  Scalar<ProfileGrid<Grid>> nu;

  MELTEMI_INLINE void operator()(const auto& element) const {
    element.store(rate, rate + weak_div(nu * rho * element[tracer.horizontal_grad(amount / rho)]));
  }
};

/// A predictor and a corrector stand in for the implicit solve.
template <class Grid>
struct VerticalAdvection {
  Scalar<Grid> rate, earlier_rate, tracer, rho;
  NewtonStep<Grid> step;
  meltemi::Upwinding upwinding;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto& flux = step.mass_flux;
    const auto speed = column[flux / face_density(rho)];
    const auto ratio = column[tracer / (rho + step.span * div_z(flux))];
    const auto carried = flux * upwind(ratio, speed, upwinding, step.dt);
    const auto tracer_flux = column[carried];
    column.store(ratio, (tracer - step.span * div_z(tracer_flux)) / rho);
    column.store(tracer_flux, carried);
    column.store(rate, or_zero(earlier_rate) - div_z(tracer_flux));
    column.store(tracer, tracer - step.span * div_z(tracer_flux));
  }
};

template <class Grid>
class Limiter {
 public:
  Limiter(const Grid& grid, const Settings& settings) : limiter_(grid.centers()) {
    if (!settings.moisture) return;
    unlimited_ = make_field(grid.centers(), "unlimited water");
    // The limiter keeps the water of each level of an element; one energy for each level then keeps the
    // energy.
    const Parameters& c = settings.parameters;
    water_energy_ = evaluate(grid.column().centers(),
                             Water<double>(c).vapor_energy(c.energy_zero_temperature) + c.gravity * height());
  }

  void operator()(const WholeState<Grid>& y, const WholeState<Grid>& before) const {
    for (std::size_t k = 0; k < y.tracers.size(); ++k)
      limiter_.apply(y.tracers[k], y.rho, before.tracers[k] / before.rho);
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
void set_tracer_transport(const WholeState<Grid>& transport, [[maybe_unused]] const WholeState<Grid>& dy,
                          const WholeState<Grid>& y, [[maybe_unused]] const Scalar<Grid>& laplacian,
                          [[maybe_unused]] typename Grid::Real hyperviscosity,
                          [[maybe_unused]] const Damping<Grid>& damping,
                          [[maybe_unused]] const Stratifications<Grid>& stratifications) {
  for (std::size_t k = 0; k < y.tracers.size(); ++k) {
    if constexpr (Grid::GridShape::has_nodes) {
      const Grid& grid = y.rho.space().grid();
      for_each_element("tracer advection", grid,
                       TracerAdvection<Grid>{transport.tracers[k], laplacian, y.tracers[k], y});
      if (!laplacian.empty()) {
        dss(laplacian);
        for_each_element("tracer hyperdiffusion", grid,
                         TracerHyperdiffusion<Grid>{transport.tracers[k], y.rho, laplacian,
                                                    stratifications.tracers[k], hyperviscosity});
      }
      if (!damping.horizontal_viscosity.empty()) {
        for_each_element("tracer viscosity", grid,
                         TracerViscosity<Grid>{dy.tracers[k], y.rho, y.tracers[k], stratifications.tracers[k],
                                               damping.horizontal_viscosity});
      }
    } else {
      assign(transport.tracers[k], 0);
    }
  }
}

template <class Grid>
void advect_tracers_vertically(const WholeState<Grid>& rate, const WholeState<Grid>& y,
                               const NewtonStep<Grid>& step, meltemi::Upwinding upwinding, bool adding) {
  for (std::size_t k = 0; k < y.tracers.size(); ++k) {
    const Scalar<Grid> earlier = adding ? rate.tracers[k] : Scalar<Grid>();
    for_each_column("tracer lifting", y.rho.space().grid(),
                    VerticalAdvection<Grid>{rate.tracers[k], earlier, y.tracers[k], y.rho, step, upwinding});
  }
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

#define MELTEMI_INSTANTIATE(Grid)                                                              \
  template void set_tracer_transport(const WholeState<Grid>&, const WholeState<Grid>&,         \
                                     const WholeState<Grid>&, const Scalar<Grid>&, Grid::Real, \
                                     const Damping<Grid>&, const Stratifications<Grid>&);      \
  template void advect_tracers_vertically(const WholeState<Grid>&, const WholeState<Grid>&,    \
                                          const NewtonStep<Grid>&, meltemi::Upwinding, bool);  \
  template std::function<void(const WholeState<Grid>&, const WholeState<Grid>&)> limiter_on(   \
      const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
