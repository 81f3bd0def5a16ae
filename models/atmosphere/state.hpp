#pragma once

#include <tuple>

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/fields/field.hpp>

/// Calls X(Grid) for each grid that the atmosphere is compiled for.
#define MELTEMI_ATMOSPHERE_GRIDS(X) \
  X(ExtrudedGrid<float>) X(ExtrudedGrid<double>) X(ColumnGrid<float>) X(ColumnGrid<double>)

namespace meltemi::atmosphere::impl {

/// The prognostic variables of dry air, or their rates of change.
template <class Grid>
struct State {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> rho;
  CenterField<Covariant12<Real>, Grid> u;
  CenterField<Real, Grid> energy;       ///< Internal, kinetic and potential, per volume.
  FaceField<Covariant3<Real>, Grid> w;  ///< Zero on the bottom and the top.

  [[nodiscard]] auto fields() const { return std::tie(rho, u, energy, w); }
};

template <class Grid>
State<Grid> make_state(const Grid& grid) {
  using Real = typename Grid::Real;
  return {make_field(grid.centers(), "density"),
          make_field<Covariant12<Real>>(grid.centers(), "horizontal velocity"),
          make_field(grid.centers(), "energy"),
          make_field<Covariant3<Real>>(grid.faces(), "vertical velocity")};
}

/// A column stands at longitude and latitude 0.
template <class Grid>
auto site_longitude() {
  if constexpr (Grid::GridShape::has_nodes) {
    return longitude();
  } else {
    return typename Grid::Real(0);
  }
}

template <class Grid>
auto site_latitude() {
  if constexpr (Grid::GridShape::has_nodes) {
    return latitude();
  } else {
    return typename Grid::Real(0);
  }
}

}  // namespace meltemi::atmosphere::impl
