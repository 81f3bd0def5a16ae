#pragma once

#include <span>
#include <tuple>

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/spaces/terrain_grid.hpp>

/// Calls X(Grid) for each grid of elements that the atmosphere is compiled for.
#define MELTEMI_ELEMENT_GRIDS(X) \
  X(ExtrudedGrid<float>) X(ExtrudedGrid<double>) X(TerrainGrid<float>) X(TerrainGrid<double>)
/// The same with those of columns.
#define MELTEMI_ATMOSPHERE_GRIDS(X) MELTEMI_ELEMENT_GRIDS(X) X(ColumnGrid<float>) X(ColumnGrid<double>)

namespace meltemi::atmosphere {

template <class Grid>
inline constexpr bool over_terrain = Grid::GridShape::warped;

/// The smallest grid that holds a function of height.
template <class Grid>
using ProfileGrid = std::conditional_t<over_terrain<Grid>, Grid, ColumnGrid<typename Grid::Real>>;

template <class Grid>
ProfileGrid<Grid> profile_grid(const Grid& grid) {
  if constexpr (over_terrain<Grid>) {
    return grid;
  } else {
    return grid.column();
  }
}

/// The prognostic variables, or their rates of change.
template <class Grid>
struct State {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> rho{};  ///< With the water, so what changes that must change this as much.
  CenterField<Covariant12<Real>, Grid> u{};  ///< Horizontal; local() gives it in m/s.
  CenterField<Real, Grid> energy{};          ///< Internal, kinetic and potential, per volume.
  FaceField<Covariant3<Real>, Grid> w{};     ///< On the bottom and the top, u sets it.
  CenterField<Real, Grid> water{};           ///< In all phases, per volume; empty in dry air.
  CenterBundle<Grid> tracers{};              ///< The config's, and then the species of processes; per volume.

  [[nodiscard]] auto fields() const {
    return std::tuple_cat(std::tie(rho, u, energy, w), std::tuple(std::span(&water, water.empty() ? 0 : 1)),
                          std::tie(tracers));
  }
};

/// dss(y), compiled once.
template <class Grid>
void make_continuous(const State<Grid>& y);

/// In a box or a plane these are x and y. A column stands at 0.
template <class Grid>
auto site_longitude() {
  if constexpr (Grid::GridShape::has_nodes) {
    return meltemi::impl::first_coordinate();
  } else {
    return typename Grid::Real(0);
  }
}

template <class Grid>
auto site_latitude() {
  if constexpr (Grid::GridShape::has_nodes) {
    return meltemi::impl::second_coordinate();
  } else {
    return typename Grid::Real(0);
  }
}

}  // namespace meltemi::atmosphere
