find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
# The target gained its namespace in yaml-cpp 0.8.
set(yaml_target yaml-cpp)
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_target yaml-cpp::yaml-cpp)
endif()
# Many installations of NetCDF-C and toml++ have no CMake package, or one that names missing files.
find_path(NETCDF_INCLUDE_DIR netcdf.h REQUIRED)
find_library(NETCDF_LIBRARY netcdf REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# All of the driver that needs no Kokkos.
add_library(meltemi_driver_host STATIC
  checkpoints/checkpoint_file.cpp
  checkpoints/saved_config.cpp
  checkpoints/stored_grid.cpp
  commands/command_line.cpp
  commands/commands.cpp
  commands/keys_page.cpp
  config/findings.cpp
  config/input_files.cpp
  config/key_rule.cpp
  config/layered_config.cpp
  config/parameter_files.cpp
  config/value.cpp
  fields/field_model.cpp
  fields/output_grids.cpp
  fields/probes.cpp
  fields/routes.cpp
  fields/spatial_mean.cpp
  files/checkpoint_names.cpp
  files/checksum.cpp
  files/folder.cpp
  files/log.cpp
  files/version.cpp
  input/axes.cpp
  input/file_calendar.cpp
  input/gaps.cpp
  input/level_axis.cpp
  input/lon_lat_variable.cpp
  input/node_reader.cpp
  input/stencils.cpp
  input/time_axis.cpp
  input/time_units.cpp
  interface/common_keys.cpp
  interface/portion.cpp
  interface/step_choice.cpp
  job/job.cpp
  job/job_history.cpp
  job/progress.cpp
  job/restart.cpp
  job/run_settings.cpp
  job/summary.cpp
  netcdf/classic_header.cpp
  netcdf/coordinates.cpp
  netcdf/netcdf_file.cpp
  netcdf/unpacking.cpp
  output/compare.cpp
  output/compression.cpp
  output/default_set.cpp
  output/diagnostic.cpp
  output/interpolation.cpp
  output/series_file.cpp
  output/variable_names.cpp
  output/write_queue.cpp
  run/checks.cpp
  run/recorder.cpp
  run/recorder_checkpoints.cpp
  run/run.cpp
  run/stop_requests.cpp
  run/superseded.cpp
  simulation/simulation.cpp
  simulation/stored_state.cpp
  steppers/stability.cpp
  text/strings.cpp
  text/text_file.cpp
  time/calendar.cpp
  time/period.cpp
  time/timeline.cpp)
meltemi_precompile_standard_headers(meltemi_driver_host)
target_include_directories(meltemi_driver_host SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_link_libraries(meltemi_driver_host
  PUBLIC meltemi_ranks
  PRIVATE fmt::fmt ${yaml_target} ${NETCDF_LIBRARY} ${CMAKE_DL_LIBS} -pthread
  # These are headers alone, so an installed library does not need them.
  $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# No inner loop is here, and this shortens the build.
target_compile_options(meltemi_driver_host PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(files/version.cpp PROPERTIES COMPILE_DEFINITIONS MELTEMI_VERSION="${PROJECT_VERSION}")

add_library(meltemi_driver STATIC main.cpp fields/device_field.cpp input/shared_variable.cpp)
target_link_libraries(meltemi_driver PUBLIC meltemi meltemi_driver_host)
