#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <meltemi/core/geometry/tables.hpp>
#include <meltemi/core/topology/node_groups.hpp>
#include <meltemi/layouts/launch/context.hpp>

namespace meltemi::impl {

template <class Real>
class HaloExchange;

/// Tells grids apart by what they are, so that two grids made alike are the same grid.
struct GridIdentity {
  /// Hash of the mesh and the degree, or of the count of columns; and of the count of ranks.
  std::size_t horizontal = 0;
  std::size_t vertical = 0;  ///< Hash of the faces.
  bool deep = false;
  std::size_t terrain = 0;  ///< Hash of the ground and the warp.
  int cells = 0;
  int nodes = 1;
  int elements = 1;  ///< On this rank.
  bool is_one_column = false;
  bool is_sphere = false;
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
  Communicator ranks;  ///< That divide it. Every rank holds a grid of one column whole.
  int total_elements = 1;
  Share share;
  int stored_elements = 1;  ///< The elements that a field stores, with the spare ones.
  std::optional<Levels> levels;
  GroupsOfNodes<std::span<const NodeGroup<Real>>> groups;  ///< On the device.
  std::shared_ptr<const Halo> halo;
  std::shared_ptr<HaloExchange<Real>> exchange;  ///< Null on one rank.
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
