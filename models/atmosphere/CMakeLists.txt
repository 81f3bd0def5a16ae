# The slowest files come first, so that a parallel build ends evenly.
add_library(meltemi_atmosphere STATIC
  dynamics/explicit.cpp
  dynamics/implicit_general.cpp
  dynamics/stage_vertical.cpp
  dynamics/stage_horizontal.cpp
  dynamics/implicit.cpp
  dynamics/hyperdiffusion.cpp
  dynamics/damping.cpp
  dynamics/tracers.cpp
  dynamics/laplacians.cpp
  physics/mixing.cpp
  physics/gray_radiation.cpp
  output/profiles.cpp
  thermodynamics.cpp
  initial/initial_state.cpp
  simulation.cpp
  physics/physics.cpp
  physics/surface_fluxes.cpp
  dynamics/non_negative.cpp
  dynamics/stratification.cpp
  physics/precipitation.cpp
  output/surface.cpp
  equations.cpp
  forward_backward.cpp
  dynamics/viscosities.cpp
  output/steady_state.cpp
  physics/held_suarez.cpp
  dynamics/free_slip.cpp
  domain.cpp
  atmosphere.cpp
  initial/noise.cpp
  output/mountain_waves.cpp)
target_link_libraries(meltemi_atmosphere PUBLIC meltemi_atmosphere_config meltemi_driver)
add_library(meltemi::atmosphere ALIAS meltemi_atmosphere)
# These run once, or between steps, and this shortens the build.
if(NOT Kokkos_ENABLE_CUDA)
  set_source_files_properties(output/steady_state.cpp initial/initial_state.cpp domain.cpp atmosphere.cpp
    output/surface.cpp dynamics/viscosities.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
