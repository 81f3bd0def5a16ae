#pragma once

#include <concepts>

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/spaces/grid_data.hpp>

// Grids are handles: copying one is cheap, and fields keep theirs alive.
namespace meltemi {

template <class Grid, Position P>
class Space;

namespace impl {

template <class RealT, class ShapeT>
class GridHandle {
  static_assert(std::same_as<RealT, float> || std::same_as<RealT, double>,
                "A grid computes in float or double.");

 public:
  using Real = RealT;
  using GridShape = ShapeT;

  explicit GridHandle(std::shared_ptr<const GridData<Real>> data) : data_(std::move(data)) {}
  [[nodiscard]] const Context& context() const { return data_->context; }
  [[nodiscard]] const std::string& description() const { return data_->identity.description; }
  /// The elements or columns that this rank holds. Every rank holds a grid of one column.
  [[nodiscard]] Share share() const { return data_->share; }

  /// The library's way in; not for programs.
  friend const GridData<Real>& data_of(const GridHandle& grid) { return *grid.data_; }
  friend const std::shared_ptr<const GridData<Real>>& shared_data_of(const GridHandle& grid) {
    return grid.data_;
  }

 private:
  std::shared_ptr<const GridData<Real>> data_;
};

}  // namespace impl

/// One column, or many independent ones. It holds no horizontal data, and its horizontal derivatives are
/// zero.
template <class Real>
class ColumnGrid : public impl::GridHandle<Real, impl::Shape<true, false>> {
  using Handle = impl::GridHandle<Real, impl::Shape<true, false>>;

 public:
  using Surface = ColumnGrid;
  using Handle::Handle;
  ColumnGrid(const Context& context, const Levels& levels, int columns = 1)
      : Handle(impl::GridData<Real>::columns(context, levels, columns)) {}

  [[nodiscard]] const Levels& levels() const { return *data_of(*this).levels; }
  /// The grid of one of the columns.
  [[nodiscard]] ColumnGrid column() const {
    return data_of(*this).column ? ColumnGrid(data_of(*this).column) : *this;
  }

  [[nodiscard]] auto centers() const { return Space<ColumnGrid, Position::center>(*this); }
  [[nodiscard]] auto faces() const { return Space<ColumnGrid, Position::face>(*this); }
  /// One value for each column.
  [[nodiscard]] auto surface() const { return Space<ColumnGrid, Position::none>(*this); }
};

/// The bubble correction scales the Jacobian inside each element, so that quadrature gives its true area.
enum class Bubble : std::uint8_t { off, on };

/// Spectral elements of one polynomial degree, from 1 to 7, on a mesh. Kernels are tuned for degree 3.
template <class Real>
class HorizontalGrid : public impl::GridHandle<Real, impl::Shape<false, true>> {
  using Handle = impl::GridHandle<Real, impl::Shape<false, true>>;

 public:
  using Surface = HorizontalGrid;
  using Handle::Handle;
  template <std::derived_from<Mesh> SomeMesh>
  HorizontalGrid(const Context& context, const SomeMesh& mesh, int degree = 3, Bubble bubble = Bubble::off)
      : Handle(impl::GridData<Real>::horizontal(context, std::make_shared<SomeMesh>(mesh), degree,
                                                bubble == Bubble::on)) {}

  [[nodiscard]] const Mesh& mesh() const { return *data_of(*this).mesh; }
  [[nodiscard]] int degree() const { return data_of(*this).tables.nq - 1; }

  [[nodiscard]] auto surface() const { return Space<HorizontalGrid, Position::none>(*this); }
};

/// In a deep atmosphere, distances along a level grow with its height.
enum class Depth : std::uint8_t { shallow, deep };

namespace impl {

template <class Grid, class Real, bool Warped>
class Extrusion : public GridHandle<Real, Shape<true, true, Warped>> {
 public:
  using Surface = HorizontalGrid<Real>;
  using GridHandle<Real, Shape<true, true, Warped>>::GridHandle;

  /// Over terrain, as they would be on flat ground.
  [[nodiscard]] const Levels& levels() const { return *data_of(*this).levels; }
  [[nodiscard]] HorizontalGrid<Real> horizontal() const {
    return HorizontalGrid<Real>(data_of(*this).surface);
  }
  /// The grid of one column of those levels; its fields broadcast against this grid's.
  [[nodiscard]] ColumnGrid<Real> column() const { return ColumnGrid<Real>(data_of(*this).column); }

  [[nodiscard]] auto centers() const {
    return Space<Grid, Position::center>(static_cast<const Grid&>(*this));
  }
  [[nodiscard]] auto faces() const { return Space<Grid, Position::face>(static_cast<const Grid&>(*this)); }
  [[nodiscard]] auto surface() const { return horizontal().surface(); }
};

}  // namespace impl

/// A column of levels on every node of a horizontal grid.
template <class Real>
class ExtrudedGrid : public impl::Extrusion<ExtrudedGrid<Real>, Real, false> {
  using Base = impl::Extrusion<ExtrudedGrid<Real>, Real, false>;

 public:
  using Base::Base;
  ExtrudedGrid(const HorizontalGrid<Real>& horizontal, const Levels& levels, Depth depth = Depth::shallow)
      : Base(impl::GridData<Real>::extruded(shared_data_of(horizontal), levels, depth == Depth::deep)) {}
};

/// The points of a grid at which a field has its values.
template <class GridT, Position P>
class Space {
 public:
  using Grid = GridT;
  using Real = typename Grid::Real;
  static constexpr Position position = P;
  static constexpr bool has_levels = P != Position::none;
  static constexpr bool has_nodes = Grid::GridShape::has_nodes;
  static constexpr bool warped = Grid::GridShape::warped;

  explicit Space(Grid grid) : grid_(std::move(grid)) {}

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Of this rank's share.
  [[nodiscard]] Extents extents() const {
    const auto& tables = data_of(grid_).tables;
    return {has_levels ? tables.cells + (P == Position::face ? 1 : 0) : 1, tables.nodes, tables.elements};
  }

 private:
  Grid grid_;
};

template <class Grid>
using CenterSpace = Space<Grid, Position::center>;
template <class Grid>
using FaceSpace = Space<Grid, Position::face>;
template <class Grid>
using SurfaceSpace = Space<typename Grid::Surface, Position::none>;

}  // namespace meltemi
