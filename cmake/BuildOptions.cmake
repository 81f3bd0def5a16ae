# meltemi_options: what every target that includes Meltemi's headers must be compiled with.
add_library(meltemi_options INTERFACE)
target_compile_features(meltemi_options INTERFACE cxx_std_20)

# Sources say <meltemi/core/...> while the layers sit at the top of the checkout.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/meltemi)
foreach(layer layouts core operators models)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${PROJECT_BINARY_DIR}/include/meltemi/${layer} SYMBOLIC)
endforeach()
target_include_directories(meltemi_options INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# Without errno, square roots vectorise. Values do not change.
target_compile_options(meltemi_options INTERFACE -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT for_gpu)
  # By default GCC keeps a struct of several SIMD packs in memory, and copies it at every step.
  target_compile_options(meltemi_options INTERFACE
    $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=2048>)
  # For some CPUs it copies a pack in halves, and the next load of the whole pack then stalls.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES x86_64)
    set(has_move_max $<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>>)
    target_compile_options(meltemi_options INTERFACE $<${has_move_max}:-mmove-max=512> $<${has_move_max}:-mstore-max=512>)
  endif()
  # Kernels are vectorised by hand, and -O3 only lengthens the build. So does collecting garbage often.
  add_compile_options($<$<CONFIG:Release>:-O2> --param=ggc-min-heapsize=1000000)
  # These passes take about a tenth of the build, and make a run no faster.
  add_compile_options(-fno-tree-vrp -fno-ipa-vrp -fno-ipa-icf -fno-ipa-cp -fno-ipa-bit-cp -fno-ipa-sra -fno-ipa-modref
    -fno-partial-inlining -fno-devirtualize -fno-gcse -fno-tree-tail-merge -fno-crossjumping -fno-schedule-insns2
    -fno-reorder-blocks-and-partition)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT for_gpu)
  # By default Clang fuses a multiply and an add of numbers, but not of packs, so the two would round differently.
  target_compile_options(meltemi_options INTERFACE $<$<CXX_COMPILER_ID:Clang>:-ffp-contract=fast>)
endif()
if(MELTEMI_NATIVE)
  target_compile_options(meltemi_options INTERFACE -march=native)
endif()
if(MELTEMI_BOUNDS_CHECKS)
  target_compile_definitions(meltemi_options INTERFACE MELTEMI_BOUNDS_CHECKS)
endif()
if(MELTEMI_SANITIZERS)
  # Guarding the scope of each temporary keeps it out of registers, and makes kernels six times slower again.
  target_compile_options(meltemi_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-sanitize-address-use-after-scope)
  target_link_options(meltemi_options INTERFACE -fsanitize=address,undefined)
endif()

add_compile_options(-Wall -Wextra)

# Much of a small file's time goes to these. Unity builds would save more, but they change what a name refers to.
function(meltemi_precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
    <optional> <span> <sstream> <string> <vector> <fmt/format.h>)
endfunction()

# The same for files with kernels. A GPU's compiler cannot use them.
function(meltemi_precompile_kernel_headers target)
  if(NOT for_gpu)
    target_precompile_headers(${target} PRIVATE <meltemi/core/kernels/assign.hpp> ${ARGN})
  endif()
endfunction()
