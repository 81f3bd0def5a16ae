target_sources(meltemi PRIVATE
  comm/halo_exchange.cpp
  fields/inspector.cpp
  geometry/bubble.cpp
  geometry/tables.cpp
  geometry/warp.cpp
  meshes/cubed_sphere.cpp
  meshes/curve.cpp
  meshes/interval.cpp
  meshes/levels.cpp
  meshes/line.cpp
  meshes/rectangle.cpp
  reductions/survey.cpp
  spaces/grid_data.cpp
  topology/halo.cpp
  topology/neighbours.cpp
  topology/node_groups.cpp)
