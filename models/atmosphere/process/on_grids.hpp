#pragma once

#include <functional>
#include <string>
#include <tuple>

#include <meltemi/layouts/errors.hpp>

namespace meltemi {

template <class Real>
class ColumnGrid;
template <class Real>
class ExtrudedGrid;
template <class Real>
class TerrainGrid;

namespace atmosphere::impl {

/// One generic function, compiled for some of the grids.
template <template <class> class Function>
class OnGrids {
 public:
  OnGrids() = default;
  /// For all of them.
  template <class Generic>
    requires(!std::is_same_v<Generic, OnGrids>)
  OnGrids(const Generic& generic) : OnGrids(of<>(generic)) {}

  template <class... Grids, class Generic>
  static OnGrids of(const Generic& generic) {
    OnGrids result;
    if constexpr (sizeof...(Grids) == 0) {
      std::apply([&](auto&... each) { ((each = generic), ...); }, result.functions_);
    } else {
      ((std::get<Function<Grids>>(result.functions_) = generic), ...);
    }
    return result;
  }

  template <class Grid>
  [[nodiscard]] const Function<Grid>& on() const {
    const auto& function = std::get<Function<Grid>>(functions_);
    if (function) return function;
    const std::string kind =
        Grid::GridShape::warped ? "Terrain" : (Grid::GridShape::has_nodes ? "Extruded" : "Column");
    throw InputError("This config runs on a " + kind + "Grid<" +
                     (sizeof(typename Grid::Real) == 4 ? "float" : "double") +
                     ">. Add that to the grids of each set_up, add_tendency() and add_diagnostic().");
  }

 private:
  std::tuple<Function<ExtrudedGrid<float>>, Function<ExtrudedGrid<double>>, Function<TerrainGrid<float>>,
             Function<TerrainGrid<double>>, Function<ColumnGrid<float>>, Function<ColumnGrid<double>>>
      functions_;
};

}  // namespace atmosphere::impl

}  // namespace meltemi
