# The slowest files come first, so that a parallel build ends evenly.
add_library(meltemi_atmosphere STATIC
  dynamics/explicit.cpp
  dynamics/implicit.cpp
  dynamics/hyperdiffusion.cpp
  physics/gray_radiation.cpp
  physics/physics.cpp
  output/diagnostics.cpp
  initial/initial_state.cpp
  simulation.cpp
  atmosphere.cpp)
target_link_libraries(meltemi_atmosphere PUBLIC meltemi_atmosphere_config PRIVATE meltemi_driver)
