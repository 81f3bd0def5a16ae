find_package(fmt REQUIRED)

# A new process or initial state needs no line here.
file(GLOB_RECURSE processes CONFIGURE_DEPENDS physics/*.cpp)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS cases/*.cpp)
list(FILTER cases EXCLUDE REGEX /initial_state.cpp$)

# All that has no kernel. It needs no Kokkos, so nvcc does not see it.
add_library(meltemi_atmosphere_host OBJECT
  ${cases}
  config/air.cpp
  config/climaatmos_keys.cpp
  config/parameter_reading.cpp
  config/parameters.cpp
  data/air_column.cpp
  data/air_files.cpp
  data/data_files.cpp
  data/level_formula.cpp
  data/quantities.cpp
  data/surface_files.cpp
  diagnostics/mountain_waves.cpp
  diagnostics/variables.cpp
  domain/domain.cpp
  domain/elevation/cells.cpp
  domain/elevation/map.cpp
  domain/elevation/notes.cpp
  domain/reading.cpp
  model/blueprint.cpp
  model/bundled.cpp
  model/catalog.cpp
  model/definition.cpp
  model/estimate.cpp
  model/reference_page.cpp
  stepping/numerics.cpp
  stepping/step_limit.cpp)
target_link_libraries(meltemi_atmosphere_host PRIVATE meltemi_driver_host fmt::fmt)
meltemi_precompile_standard_headers(meltemi_atmosphere_host)
target_compile_options(meltemi_atmosphere_host PRIVATE $<$<CONFIG:Release>:-O1>)

# The slowest files come first, so that a parallel build ends evenly.
add_library(meltemi_atmosphere STATIC
  dynamics/explicit.cpp
  dynamics/implicit_moist.cpp
  dynamics/stage_vertical.cpp
  dynamics/stage_horizontal.cpp
  dynamics/implicit_dry.cpp
  diagnostics/profiles.cpp
  coupling/mixing.cpp
  dynamics/hyperdiffusion.cpp
  dynamics/tracers.cpp
  stepping/runge_kutta.cpp
  stepping/forward_backward.cpp
  thermodynamics/thermodynamics.cpp
  thermodynamics/cloud.cpp
  ${processes}
  cases/initial_state.cpp
  coupling/fluxes.cpp
  coupling/physics.cpp
  data/saved_run.cpp
  diagnostics/derived.cpp
  diagnostics/linear_theory.cpp
  diagnostics/surface.cpp
  domain/grids.cpp
  dynamics/free_slip.cpp
  dynamics/hyperviscosities.cpp
  dynamics/laplacians.cpp
  dynamics/limiter.cpp
  dynamics/non_negative.cpp
  dynamics/stratification.cpp
  dynamics/viscosity.cpp
  extensions.cpp
  model/atmosphere.cpp
  model/driver_model.cpp
  process/setup.cpp
  state/state.cpp
  stepping/equations.cpp
  $<TARGET_OBJECTS:meltemi_atmosphere_host>)
target_link_libraries(meltemi_atmosphere PUBLIC meltemi_driver)
meltemi_precompile_kernel_headers(meltemi_atmosphere <meltemi/models/atmosphere/process/setup.hpp>)
add_library(meltemi::atmosphere ALIAS meltemi_atmosphere)
# These run once, or between steps, and this shortens the build. Later GCCs would refuse the precompiled header.
if(NOT for_gpu AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  set_source_files_properties(cases/initial_state.cpp diagnostics/derived.cpp diagnostics/linear_theory.cpp
    diagnostics/surface.cpp domain/grids.cpp dynamics/hyperviscosities.cpp extensions.cpp model/atmosphere.cpp
    model/driver_model.cpp physics/radiation/band_input.cpp physics/radiation/bands.cpp physics/radiation/fluxes.cpp
    physics/radiation/sunlight.cpp physics/surface/observed.cpp physics/surface/prescribed_temperature.cpp
    physics/surface/rcemip_sea.cpp physics/surface/slab_ocean.cpp process/setup.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
