#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperdiffusion.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
Viscosities<Grid> uniform_viscosities(const Grid& grid, const Hyperviscosities& nu) {
  const auto everywhere = [&](double value) { return evaluate(grid.surface(), value, "hyperviscosity"); };
  return {everywhere(nu.vorticity), everywhere(nu.divergence), everywhere(nu.scalars)};
}

template <class Grid>
Viscosities<Grid> viscosities_of_euler_step(const Grid& grid, const Hyperviscosities& nu, double span,
                                            double greatest_wavenumber) {
  // The Laplacian's greatest eigenvalue follows the squared wavenumbers along an element's diagonals, and
  // these weights fit it from the centre of a cube's face to its corner.
  const auto rising = norm_squared(at_centers(Covariant12<double>{1, 1}));
  const auto falling = norm_squared(at_centers(Covariant12<double>{1, -1}));
  const auto stiffness =
      evaluate(grid.surface(),
               evaluate(grid.centers(), 0.6 * max(rising, falling) + 0.4 * min(rising, falling)).level(0));
  const double most_where_stiffest = most_euler_damping / std::pow(greatest_wavenumber, 4);
  const auto most = most_where_stiffest * power<2>(maximum(stiffness) / stiffness);
  const auto limited = [&](double viscosity, double response = 1) {
    return evaluate(grid.surface(), min(most / response, span * viscosity), "hyperviscosity");
  };
  return {limited(nu.vorticity), limited(nu.divergence), limited(nu.scalars, nu.heat_response)};
}

#define MELTEMI_INSTANTIATE(Grid)                                                       \
  template Viscosities<Grid> uniform_viscosities(const Grid&, const Hyperviscosities&); \
  template Viscosities<Grid> viscosities_of_euler_step(const Grid&, const Hyperviscosities&, double, double);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
