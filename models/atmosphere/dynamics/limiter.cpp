#include <meltemi/models/atmosphere/dynamics/limiter.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>
#include <meltemi/operators/limiters/quasi_monotone.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
Limiter<Grid> with_water(const Limiter<Grid>& of_tracers, const Grid& grid, const Constants& c) {
  const QuasiMonotoneLimiter<CenterSpace<Grid>> limiter(grid.centers());
  const auto unlimited = make_field(grid.centers(), "unlimited water");
  // The limiter keeps the water of each level of an element; one energy for each level then keeps the energy.
  const auto water_energy =
      evaluate(grid.column().centers(),
               Water<double>(c).vapor_energy(c.energy_zero_temperature) + c.gravity * height());
  return {[=](const State<Grid>& y) {
            of_tracers.note_bounds(y);
            limiter.note_range(y.water, y.water * reciprocal(y.rho));
          },
          [=](const State<Grid>& y) {
            of_tracers.apply(y);
            assign(unlimited, y.water);
            limiter.apply(y.water, y.rho);
            assign(y.rho, y.rho + (y.water - unlimited));
            assign(y.energy, y.energy + water_energy * (y.water - unlimited));
          }};
}

}  // namespace

template <class Grid>
Limiter<Grid> limiter_for(const State<Grid>& like, const Constants& constants) {
  const QuasiMonotoneLimiter<CenterSpace<Grid>> limiter(like.rho.space(), like.tracers.size());
  const Limiter<Grid> of_tracers{
      [limiter](const State<Grid>& y) { limiter.note_range(y.tracers, y.tracers * reciprocal(y.rho)); },
      [limiter](const State<Grid>& y) { limiter.apply(y.tracers, y.rho); }};
  return like.water.empty() ? of_tracers : with_water(of_tracers, like.rho.space().grid(), constants);
}

#define MELTEMI_INSTANTIATE(Grid) template Limiter<Grid> limiter_for(const State<Grid>&, const Constants&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
