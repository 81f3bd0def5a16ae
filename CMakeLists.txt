cmake_minimum_required(VERSION 3.25)
project(meltemi VERSION 0.1.0 LANGUAGES C CXX)

option(MELTEMI_NATIVE "Use every instruction of the building machine's CPU" ON)
option(MELTEMI_BOUNDS_CHECKS "Check every index in every kernel" OFF)
option(MELTEMI_SANITIZERS "Build with the address and undefined-behaviour sanitizers" OFF)
option(MELTEMI_REQUIRE_CUDA "Stop unless Kokkos has its CUDA back end" OFF)
option(MELTEMI_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 4.7.1)
  message(FATAL_ERROR "Meltemi needs Kokkos 4.7.01 or later; ${Kokkos_DIR} holds ${Kokkos_VERSION}.")
endif()
if(MELTEMI_REQUIRE_CUDA AND NOT Kokkos_ENABLE_CUDA)
  message(FATAL_ERROR "${Kokkos_DIR} has no CUDA back end. Name a CUDA-enabled Kokkos in CMAKE_PREFIX_PATH.")
endif()

if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  message(FATAL_ERROR "Use g++ as the compiler, in a new build folder. Kokkos sends the files that need it to nvcc, "
    "which cannot compile the others.")
endif()

# The project uses MPI's C interface alone.
set(MPI_CXX_SKIP_MPICXX ON)
if(NOT DEFINED MELTEMI_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
option(MELTEMI_MPI "Run on many ranks; by default, if MPI is found" ${MPI_FOUND})
if(MELTEMI_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

include(cmake/BuildOptions.cmake)

add_library(meltemi STATIC)
target_link_libraries(meltemi PUBLIC meltemi_options Kokkos::kokkos)
add_subdirectory(layouts)
add_subdirectory(core)
add_subdirectory(operators)
add_subdirectory(models)
add_library(meltemi::meltemi ALIAS meltemi_driver)
include(cmake/Install.cmake)

if(MELTEMI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
