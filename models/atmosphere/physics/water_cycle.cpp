// Where water and heat enter the air, and where water leaves it.
#include <meltemi/models/atmosphere/physics/physics.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Bulk fluxes between the ground and the lowest centre.
template <class Grid>
struct BulkFluxes {
  using Real = typename Grid::Real;
  SurfaceFluxes<Grid> surface;
  Ground<Grid> ground;
  State<Grid> y;
  Thermodynamics<Grid> thermo;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Air<Real>& air = thermo.air;
    const Water<Real>& water = thermo.water;
    const auto exchange = [&](Real rho, Real T, Real T_virtual, Real vapor, Real speed, Real z, Real T_ground,
                              Real z_ground) {
      const Real lifting = air.g * (z - z_ground);
      const auto ground_density = [&](Real virtual_factor) {
        const Real there = virtual_factor * T_ground;
        return rho * T_virtual / there * exp(2 * lifting / (air.R * (T_virtual + there)));
      };
      const Real wet =
          thermo.is_moist() ? water.saturation(T_ground, ground_density(T_virtual / T), Real(1)) : 0;
      const Real mass = speed * ground_density(water.virtual_factor(wet, Real(0)));
      const Real evaporation = mass * (wet - vapor);
      const Real sensible = mass * (air.cp * (T_ground - T) - lifting) +
                            evaporation * (water.cp_vapor * (T_ground - water.T0) + air.g * z_ground);
      const Real latent = water.vaporization * evaporation;
      return Exchange<Real>{sensible, latent, sensible + latent, evaporation, mass};
    };
    column.store(surface.scalars,
                 at_bottom(pointwise(exchange, y.rho, thermo.temperature, thermo.virtual_temperature,
                                     humidity(y) - or_zero(thermo.condensate),
                                     surface.coefficient * max(sqrt(norm_squared(y.u)), 1), height(),
                                     ground.temperature, ground.height)));
    if (surface.stresses)
      column.store(surface.momentum, at_bottom(-member<&Exchange<Real>::air>(surface.scalars) * local(y.u)));
  }
};

/// Condensate above a threshold falls out over a set time.
template <class Grid>
struct Removal {
  using Real = typename Grid::Real;
  Precipitation<Grid> precipitation;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  Real fastest;  ///< 1/s

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto rates = [this]<class Number>(const Number& T, const Number& rho, const Number& q,
                                            const Spread<Number>& spread, const Number& threshold,
                                            const Number& time, const Number& geopotential) {
      const Water<Real>& water = thermo.water;
      const Number excess = thermo.subgrid.means(water, T, rho, q, spread, Real(1) + threshold).excess;
      const Number rate = -rho * min(excess / time, fastest * q);
      return WaterAndEnergy<Number>{
          rate, rate * (water.condensate_energy(T, water.liquid_fraction(T)) + geopotential)};
    };
    const auto falling =
        column[packwise(rates, thermo.temperature, y.rho, humidity(y), or_zero(thermo.spread),
                        precipitation.threshold, precipitation.time, thermo.air.geopotential())];
    column.store(precipitation.water, member<&WaterAndEnergy<Real>::water>(falling));
    column.store(precipitation.energy, member<&WaterAndEnergy<Real>::energy>(falling));
    column.store(precipitation.of_column, column_integral(power<2>(radius_ratio()) * falling));
  }
};

}  // namespace

template <class Grid>
void update_surface_fluxes(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo) {
  for_each_column("surface fluxes", y.rho.space().grid(),
                  BulkFluxes<Grid>{physics.surface, physics.ground, y, thermo});
}

template <class Grid>
void update_precipitation(const Precipitation<Grid>& precipitation, const State<Grid>& y,
                          const Thermodynamics<Grid>& thermo, double dt) {
  for_each_column("precipitation", y.rho.space().grid(),
                  Removal<Grid>{precipitation, y, thermo, static_cast<typename Grid::Real>(1 / (3 * dt))});
}

#define MELTEMI_INSTANTIATE(Grid)                                                    \
  template void update_surface_fluxes(const Physics<Grid>&, const State<Grid>&,      \
                                      const Thermodynamics<Grid>&);                  \
  template void update_precipitation(const Precipitation<Grid>&, const State<Grid>&, \
                                     const Thermodynamics<Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
