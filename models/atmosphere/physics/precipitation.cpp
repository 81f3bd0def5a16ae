#include <meltemi/models/atmosphere/physics/physics.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Condensate above a threshold falls out over a set time.
template <class Grid>
struct Removal {
  using Real = typename Grid::Real;
  Precipitation<Grid> precipitation;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto rates = [this]<class Number>(const Number& T, const Number& rho, const Number& q,
                                            const Spread<Number>& spread, const Number& threshold,
                                            const Number& time, const Number& geopotential) {
      const Water<Real>& water = thermo.water;
      const Number excess = thermo.subgrid.means(water, T, rho, q, spread, Real(1) + threshold).excess;
      const Number rate = -rho * min(excess / max(time, dt), q / (3 * dt));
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
void update_precipitation(const Precipitation<Grid>& precipitation, const State<Grid>& y,
                          const Thermodynamics<Grid>& thermo, double dt) {
  for_each_column("precipitation", y.rho.space().grid(),
                  Removal<Grid>{precipitation, y, thermo, static_cast<typename Grid::Real>(dt)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                    \
  template void update_precipitation(const Precipitation<Grid>&, const State<Grid>&, \
                                     const Thermodynamics<Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
