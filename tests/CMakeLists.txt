find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(meltemi_tests
  examples/dry_global_test.cpp
  operators/spectral_test.cpp
  operators/vertical_test.cpp
  operators/transport_test.cpp
  operators/terrain_test.cpp
  operators/identities_test.cpp
  operators/column_test.cpp
  operators/dss_remap_test.cpp
  operators/solves_test.cpp
  operators/elliptic_test.cpp
  core/aliases_test.cpp
  core/broadcast_test.cpp
  core/bundle_test.cpp
  core/interop_test.cpp
  core/plain_column_test.cpp
  core/table_test.cpp
  core/views_test.cpp
  core/reductions_test.cpp
  core/meshes_test.cpp
  core/topology_test.cpp
  layouts/layouts_test.cpp
  models/atmosphere/atmosphere_test.cpp
  models/atmosphere/estimate_test.cpp
  models/atmosphere/formulas_test.cpp
  models/atmosphere/forward_backward_test.cpp
  models/atmosphere/moist_test.cpp
  models/atmosphere/terrain_cases_test.cpp
  models/driver/input_data_test.cpp
  models/radiation/rrtmgp_test.cpp
  models/steppers/stepper_test.cpp
  support/main.cpp)
target_include_directories(meltemi_tests PRIVATE .)
target_include_directories(meltemi_tests SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR})
target_compile_definitions(meltemi_tests PRIVATE MELTEMI_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(meltemi_tests PRIVATE meltemi meltemi_atmosphere GTest::gmock ${NETCDF_LIBRARY})
meltemi_precompile_kernel_headers(meltemi_tests <gtest/gtest.h>)
gtest_discover_tests(meltemi_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

set(kokkos_sources)
foreach(target meltemi meltemi_driver meltemi_atmosphere meltemi_shallow_water)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(files ${target} SOURCES)
  list(FILTER files INCLUDE REGEX [.]cpp$)
  foreach(file IN LISTS files)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${folder})
    string(APPEND kokkos_sources ${file}\n)
  endforeach()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/kokkos_sources.txt ${kokkos_sources})
add_test(NAME Layers.IncludeOnlyEarlierLayers
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DKOKKOS_SOURCES=${CMAKE_CURRENT_BINARY_DIR}/kokkos_sources.txt
    -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

add_test(NAME Installed.ProgramRunsAndExamplesPass
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DWARNINGS_AS_ERRORS=${CMAKE_COMPILE_WARNING_AS_ERROR} -P ${CMAKE_CURRENT_SOURCE_DIR}/examples/installed.cmake)

if(Kokkos_ENABLE_CUDA)
  add_test(NAME Float32.KernelsHoldNoFp64Instruction
    COMMAND ${PROJECT_SOURCE_DIR}/tools/check_float32.py $<TARGET_FILE:meltemi_atmosphere>)
endif()

add_subdirectory(compile_errors)
add_subdirectory(models/config)
add_subdirectory(models/driver)
add_subdirectory(models/programs)
add_subdirectory(portability)
add_subdirectory(regression)
if(MELTEMI_MPI)
  add_subdirectory(ranks)
endif()
