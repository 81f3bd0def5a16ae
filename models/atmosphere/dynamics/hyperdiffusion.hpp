#pragma once

#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperviscosities.hpp>
#include <meltemi/models/atmosphere/dynamics/stratification.hpp>

namespace meltemi::atmosphere::impl {

/// In m⁴/s, or in m⁴ if they are multiplied by the time for which they act.
template <class Grid>
struct Viscosities {
  SurfaceField<typename Grid::Real, Grid> vorticity, divergence, scalars;
};

/// The same everywhere.
template <class Grid>
Viscosities<Grid> uniform_viscosities(const Grid& grid, const Hyperviscosities& nu);

/// Times `span`. Each is less wherever the elements are so small that an Euler step would be unstable.
template <class Grid>
Viscosities<Grid> viscosities_of_euler_step(const Grid& grid, const Hyperviscosities& nu, double span,
                                            double greatest_wavenumber);

/// set_explicit_dynamics() does this too. If the temperature is stored, y must have been diagnosed.
template <class Grid>
void set_laplacians(const Laplacians<Grid>& laplacians, const State<Grid>& y,
                    const Thermodynamics<Grid>& thermo);

/// Applies DSS to the first Laplacians, and adds the second to dy. In moist air `rho` must not be dy's.
template <class Grid>
void add_hyperdiffusion(const State<Grid>& dy, const CenterField<typename Grid::Real, Grid>& rho,
                        const Thermodynamics<Grid>& thermo, const Laplacians<Grid>& laplacians,
                        const Stratifications<Grid>& stratifications, const Viscosities<Grid>& nu);

}  // namespace meltemi::atmosphere::impl
