target_sources(meltemi PRIVATE
  fields/inspector.cpp
  geometry/tables.cpp
  meshes/cubed_sphere.cpp
  meshes/curve.cpp
  meshes/levels.cpp
  meshes/rectangle.cpp
  reductions/survey.cpp
  spaces/grid_data.cpp
  topology/node_groups.cpp)
