# The slowest files come first, so that a parallel build ends evenly.
add_library(meltemi_atmosphere STATIC
  dynamics/explicit.cpp
  dynamics/implicit.cpp
  dynamics/hyperdiffusion.cpp
  dynamics/damping.cpp
  physics/gray_radiation.cpp
  physics/physics.cpp
  physics/held_suarez.cpp
  output/diagnostics.cpp
  output/steady_state.cpp
  output/mountain_waves.cpp
  initial/initial_state.cpp
  dynamics/free_slip.cpp
  domain.cpp
  simulation.cpp
  atmosphere.cpp)
target_link_libraries(meltemi_atmosphere PUBLIC meltemi_atmosphere_config PRIVATE meltemi_driver)
# These run once, or between steps, and this shortens the build.
if(NOT Kokkos_ENABLE_CUDA)
  set_source_files_properties(output/steady_state.cpp initial/initial_state.cpp domain.cpp atmosphere.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
