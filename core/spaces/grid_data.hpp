#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <meltemi/core/geometry/tables.hpp>
#include <meltemi/core/topology/node_groups.hpp>
#include <meltemi/layouts/launch/context.hpp>

namespace meltemi::impl {

/// Tells grids apart by what they are, so that two grids made alike are the same grid.
struct GridIdentity {
  std::size_t horizontal = 0;  ///< Hash of the mesh and the degree, or the count of independent columns.
  std::size_t vertical = 0;    ///< Hash of the faces.
  bool deep = false;
  std::size_t terrain = 0;  ///< Hash of the ground and the warp.
  int cells = 0;
  int nodes = 1;
  int elements = 1;
  std::string description;
};

/// What the handles of one grid share.
template <class Real>
struct GridData : std::enable_shared_from_this<GridData<Real>> {
  explicit GridData(const Context& where) : context(where) {}

  Context context;
  GridIdentity identity;
  Tables<Real> tables;
  std::shared_ptr<const Mesh> mesh;
  Share share;
  std::optional<Levels> levels;
  std::span<const NodeGroup<Real>> all_groups;     ///< On the device.
  std::span<const NodeGroup<Real>> shared_groups;  ///< Without those inside elements.
  std::vector<std::shared_ptr<const void>> memory;
  /// Where views of one level and of one column live; null if that is this grid itself.
  std::shared_ptr<const GridData> surface;
  std::shared_ptr<const GridData> column;

  using Pointer = std::shared_ptr<const GridData>;
  static Pointer horizontal(const Context& context, const std::shared_ptr<const Mesh>& mesh, int degree,
                            bool bubble);
  static Pointer columns(const Context& context, const Levels& levels, int count);
  static Pointer extruded(const Pointer& surface, const Levels& levels, bool deep);
  /// `ground` holds the height of each node of the surface.
  static Pointer over_terrain(const Pointer& surface, const std::vector<Real>& ground, const Levels& levels,
                              const Warp& warp, bool deep);
};

}  // namespace meltemi::impl
