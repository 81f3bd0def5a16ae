#pragma once

#include <concepts>

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/spaces/grid_data.hpp>

// Grids are handles: copying one is cheap, and fields keep theirs alive.
namespace meltemi {

template <class Grid, Position P>
class Space;

namespace impl {

/// What all grids offer.
template <class RealT, class ShapeT>
class GridHandle {
  static_assert(std::same_as<RealT, float> || std::same_as<RealT, double>,
                "A grid computes in float or double.");

 public:
  using Real = RealT;        ///< float or double.
  using GridShape = ShapeT;  ///< With the constants has_levels, has_nodes and warped, as in a Space.

  explicit GridHandle(std::shared_ptr<const GridData<Real>> data) : data_(std::move(data)) {}
  /// Where its kernels run.
  [[nodiscard]] const Context& context() const { return data_->context; }
  /// In words, as error messages give it.
  [[nodiscard]] const std::string& description() const { return data_->identity.description; }
  /// The elements or columns that this rank holds. Every rank holds a grid of one column.
  [[nodiscard]] Share share() const { return data_->share; }

  friend const GridData<Real>& data_of(const GridHandle& grid) { return *grid.data_; }
  friend const std::shared_ptr<const GridData<Real>>& shared_data_of(const GridHandle& grid) {
    return grid.data_;
  }

 private:
  std::shared_ptr<const GridData<Real>> data_;
};

}  // namespace impl

/// One column, or many independent ones. It has no horizontal data, and horizontal derivatives are zero.
template <class Real>
class ColumnGrid : public impl::GridHandle<Real, impl::Shape<true, false>> {
  using Handle = impl::GridHandle<Real, impl::Shape<true, false>>;

 public:
  using Surface = ColumnGrid;  ///< The grid of surface().
  using Handle::Handle;
  /// Several columns are divided among the ranks of the context.
  ColumnGrid(const Context& context, const Levels& levels, int columns = 1)
      : Handle(impl::GridData<Real>::columns(context, levels, columns)) {}

  /// Those of every column.
  [[nodiscard]] const Levels& levels() const { return *data_of(*this).levels; }
  /// The grid of one of the columns.
  [[nodiscard]] ColumnGrid column() const {
    return data_of(*this).column ? ColumnGrid(data_of(*this).column) : *this;
  }

  /// One value for each cell.
  [[nodiscard]] auto centers() const { return Space<ColumnGrid, Position::center>(*this); }
  /// One value for each face.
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
  using Surface = HorizontalGrid;  ///< The grid of surface().
  using Handle::Handle;
  /// Copies the mesh, and divides it among the ranks of the context, all of which must make the grid.
  template <std::derived_from<Mesh> SomeMesh>
  HorizontalGrid(const Context& context, const SomeMesh& mesh, int degree = 3, Bubble bubble = Bubble::off)
      : Handle(impl::GridData<Real>::horizontal(context, std::make_shared<SomeMesh>(mesh), degree,
                                                bubble == Bubble::on)) {}

  /// The whole mesh, of which this rank holds share().
  [[nodiscard]] const Mesh& mesh() const { return *data_of(*this).mesh; }
  /// One fewer than the nodes along an edge of an element.
  [[nodiscard]] int degree() const { return data_of(*this).tables.nq - 1; }

  /// One value for each node.
  [[nodiscard]] auto surface() const { return Space<HorizontalGrid, Position::none>(*this); }
};

/// In a deep atmosphere, distances along a level grow with its height.
enum class Depth : std::uint8_t { shallow, deep };

namespace impl {

/// What ExtrudedGrid and TerrainGrid offer.
template <class Grid, class Real, bool Warped>
class Extrusion : public GridHandle<Real, Shape<true, true, Warped>> {
 public:
  using Surface = HorizontalGrid<Real>;  ///< The grid of surface().
  using GridHandle<Real, Shape<true, true, Warped>>::GridHandle;

  /// Over terrain, as they would be on flat ground.
  [[nodiscard]] const Levels& levels() const { return *data_of(*this).levels; }
  /// The grid under the levels.
  [[nodiscard]] HorizontalGrid<Real> horizontal() const {
    return HorizontalGrid<Real>(data_of(*this).surface);
  }
  /// The grid of one column of those levels; its fields broadcast against this grid's.
  [[nodiscard]] ColumnGrid<Real> column() const { return ColumnGrid<Real>(data_of(*this).column); }

  /// One value for each cell above each node.
  [[nodiscard]] auto centers() const {
    return Space<Grid, Position::center>(static_cast<const Grid&>(*this));
  }
  /// One value for each face above each node.
  [[nodiscard]] auto faces() const { return Space<Grid, Position::face>(static_cast<const Grid&>(*this)); }
  /// One value for each node.
  [[nodiscard]] auto surface() const { return horizontal().surface(); }
};

}  // namespace impl

/// A column of levels on every node of a horizontal grid.
template <class Real>
class ExtrudedGrid : public impl::Extrusion<ExtrudedGrid<Real>, Real, false> {
  using Base = impl::Extrusion<ExtrudedGrid<Real>, Real, false>;

 public:
  using Base::Base;
  /// Shares the context and the elements of `horizontal`.
  ExtrudedGrid(const HorizontalGrid<Real>& horizontal, const Levels& levels, Depth depth = Depth::shallow)
      : Base(impl::GridData<Real>::extruded(shared_data_of(horizontal), levels, depth == Depth::deep)) {}
};

/// The points of a grid at which a field has its values.
template <class GridT, Position P>
class Space {
 public:
  using Grid = GridT;                                            ///< The type of grid().
  using Real = typename Grid::Real;                              ///< float or double.
  static constexpr Position position = P;                        ///< Centres, faces or the surface.
  static constexpr bool has_levels = P != Position::none;        ///< It is no surface.
  static constexpr bool has_nodes = Grid::GridShape::has_nodes;  ///< It has spectral elements.
  static constexpr bool warped = Grid::GridShape::warped;        ///< Its levels follow terrain.

  /// A grid gives the same as centers(), faces() or surface().
  explicit Space(Grid grid) : grid_(std::move(grid)) {}

  /// The grid that these points belong to.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Of this rank's share.
  [[nodiscard]] Extents extents() const {
    const auto& tables = data_of(grid_).tables;
    return {has_levels ? tables.cells + (P == Position::face ? 1 : 0) : 1, tables.nodes, tables.elements};
  }

 private:
  Grid grid_;
};

/// The type of a grid's centers().
template <class Grid>
using CenterSpace = Space<Grid, Position::center>;
/// The type of its faces().
template <class Grid>
using FaceSpace = Space<Grid, Position::face>;
/// The type of its surface().
template <class Grid>
using SurfaceSpace = Space<typename Grid::Surface, Position::none>;

}  // namespace meltemi
