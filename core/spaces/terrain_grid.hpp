#pragma once

#include <meltemi/core/spaces/grids.hpp>

namespace meltemi {

template <class Value, class Space>
class Field;

/// An extruded grid whose levels follow the ground. Its axes are not orthogonal, so a vector that has two
/// components, or one, in its own basis may have three in another.
template <class Real>
class TerrainGrid : public impl::Extrusion<TerrainGrid<Real>, Real, true> {
  using Base = impl::Extrusion<TerrainGrid<Real>, Real, true>;

 public:
  using Base::Base;
  /// `ground` is a continuous field of heights in metres; the grid keeps a copy. Every rank must make it.
  TerrainGrid(const Field<Real, Space<HorizontalGrid<Real>, Position::none>>& ground, const Levels& levels,
              const Warp& warp = Warp::linear(), Depth depth = Depth::shallow)
      : Base(impl::GridData<Real>::over_terrain(shared_data_of(ground.space().grid()), ground.values(),
                                                levels, warp, depth == Depth::deep)) {}
};

}  // namespace meltemi
