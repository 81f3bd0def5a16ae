#pragma once

#include <meltemi/core/geometry/tables.hpp>
#include <meltemi/layouts/simd/math.hpp>
#include <meltemi/layouts/storage/strided.hpp>

namespace meltemi {

/// Where in a column values lie. `none` is for what does not vary with height, and goes with both others.
enum class Position : std::uint8_t { none, face, center };

namespace impl {

/// Which axes a grid has, and whether its levels follow terrain. A level or a column that is cut from a grid
/// keeps the geometry of the axis that it has lost.
template <bool Levels, bool Nodes, bool Warped = false, bool Cut = false, bool Metric = Nodes>
struct Shape {
  static constexpr bool has_levels = Levels;
  static constexpr bool has_nodes = Nodes;
  static constexpr bool warped = Warped;
  static constexpr bool cut = Cut;
  static constexpr bool has_metric = Metric;  ///< A horizontal one.
};

// Height within a stencil is counted in half levels from a thread's own face v: 0 is that face, 1 the centre
// above it, -1 the centre below. The count is a template argument, so every offset is a constant.
inline constexpr int nowhere = 1 << 20;

template <Position P>
inline constexpr int half_of = P == Position::none ? nowhere : static_cast<int>(P == Position::center);

template <int Half>
inline constexpr Position position_of =
    Half == nowhere ? Position::none : (Half % 2 == 0 ? Position::face : Position::center);

/// The levels that a thread computes at once: packs on a CPU, if there are levels to pack.
template <class Real, class GridShape>
using LanesFor = std::conditional_t<GridShape::has_levels, NativeLanes<Real>, Real>;

/// Where an expression is evaluated: one node, at one level or one pack of levels.
template <class LanesT, class ShapeT, int Half>
struct Point {
  using Lanes = LanesT;
  using Real = typename LaneTraits<Lanes>::Real;
  using GridShape = ShapeT;
  static constexpr int half = Half;
  static constexpr Position position = position_of<Half>;
  static constexpr int level_offset = Half >= 0 ? Half / 2 : (Half - 1) / 2;

  const Tables<Real>* grid;
  int v;
  int node;
  int h;
  int nodes;           ///< As in the tables, but a constant where the kernel knows it.
  int scratch_offset;  ///< Of this column, in a column kernel.
  int member = 0;      ///< Of any bundle.
  // Where this thread will be a little later; a CPU fetches that early.
  int elements_ahead = 1;
  int nodes_ahead = 0;

  template <int Halves>
  [[nodiscard]] MELTEMI_INLINE Point<Lanes, GridShape, Half + Halves> shifted() const {
    static_assert(GridShape::has_levels, "A vertical operator needs a space with levels.");
    static_assert(Half != nowhere, "Say where to evaluate this, with at_centers() or at_faces().");
    return {grid, v, node, h, nodes, scratch_offset, member};
  }

  /// The level of the first lane. Where a stencil leaves the column, its condition discards the result.
  [[nodiscard]] MELTEMI_INLINE int level() const {
    static_assert(Half != nowhere, "Say where to evaluate this, with at_centers() or at_faces().");
    return v + level_offset;
  }
  [[nodiscard]] MELTEMI_INLINE int levels() const {
    return grid->cells + (position == Position::face ? 1 : 0);
  }
  /// The distance between the columns of a field here.
  [[nodiscard]] MELTEMI_INLINE int stride() const {
    return position == Position::face ? grid->face_stride : grid->center_stride;
  }
  /// The level to load from. A single lane stays inside its column; a pack may run into the guard beyond it.
  [[nodiscard]] MELTEMI_INLINE int loaded_level() const {
    if constexpr (is_pack<Lanes>) {
      return level();
    } else {
      const int inside = level() < levels() ? level() : levels() - 1;
      return level_offset < 0 && inside < 0 ? 0 : inside;
    }
  }

  /// True in the lowest `count` levels.
  [[nodiscard]] MELTEMI_INLINE auto near_bottom(int count = 1) const {
    return first_lanes<Lanes>(count - level());
  }
  /// True in the highest `count` levels.
  [[nodiscard]] MELTEMI_INLINE auto near_top(int count = 1) const {
    return !first_lanes<Lanes>(levels() - count - level());
  }

  MELTEMI_INLINE Lanes operator[](SurfaceTerm term) const {
    static_assert(GridShape::has_metric, "A column has no horizontal geometry.");
    return at_node(grid->surface, surface_terms, static_cast<int>(term));
  }

  MELTEMI_INLINE Lanes operator[](HeightTerm term) const {
    if constexpr (GridShape::warped) {
      return over_terrain(term);
    } else if constexpr (GridShape::has_levels || GridShape::cut) {
      return over_flat_ground(term);
    } else {
      return Lanes(term == HeightTerm::height ? 0 : 1);
    }
  }

  MELTEMI_INLINE Lanes operator[](GroundTerm term) const {
    return at_node(grid->ground, ground_terms, static_cast<int>(term));
  }

  MELTEMI_INLINE Lanes operator[](WarpTerm term) const {
    return at_level(height_terms + static_cast<int>(term));
  }

 private:
  MELTEMI_INLINE Lanes at_node(const Real* first, int terms, int term) const {
    if constexpr (!GridShape::has_nodes) return Lanes(first[term * grid->term_stride]);
    // The alignment lets a GPU thread load its four nodes at once.
    // Counting elements in bytes keeps its compiler from widening the rest of the index.
    const auto* table = static_cast<const char*>(__builtin_assume_aligned(first, 16));
    table += std::uint64_t{static_cast<unsigned>(h)} * static_cast<unsigned>(terms * nodes * sizeof(Real));
    return Lanes(reinterpret_cast<const Real*>(table)[Offset(term * nodes + node)]);
  }

  MELTEMI_INLINE Lanes at_level(int term) const {
    const Offset row = (position == Position::center ? terms_of_a_level : 0) + term;
    if constexpr (GridShape::has_levels) {
      return load_lanes<Lanes>(grid->height + (row * grid->height_pitch + loaded_level()));
    } else {
      return Lanes(grid->height[row * grid->height_pitch]);
    }
  }

  MELTEMI_INLINE Lanes over_flat_ground(HeightTerm term) const { return at_level(static_cast<int>(term)); }

  // All inverses come from one division, which the compiler shares among them.
  MELTEMI_INLINE Lanes over_terrain(HeightTerm term) const {
    const auto raised = [&](HeightTerm flat, WarpTerm per_metre) {
      return over_flat_ground(flat) + (*this)[per_metre] * (*this)[GroundTerm::height];
    };
    if (term == HeightTerm::height) return raised(HeightTerm::height, WarpTerm::height);
    const Lanes dz = raised(HeightTerm::thickness, WarpTerm::thickness);
    if (term == HeightTerm::thickness) return dz;
    const Lanes r = raised(HeightTerm::widening, WarpTerm::widening);
    if (term == HeightTerm::widening) return r;
    if (term == HeightTerm::volume) return r * r * dz;
    const Lanes inverse = math::reciprocal(r * r * dz);
    if (term == HeightTerm::inverse_volume) return inverse;
    return (term == HeightTerm::inverse_thickness ? r * r : r * dz) * inverse;
  }
};

}  // namespace impl
}  // namespace meltemi
