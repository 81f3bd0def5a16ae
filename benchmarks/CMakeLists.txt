find_package(benchmark REQUIRED)

add_executable(meltemi_benchmarks columns.cpp kernels.cpp main.cpp memory.cpp plain_columns.cpp radiation.cpp
  scaling.cpp speed.cpp step.cpp tracers.cpp)
add_library(meltemi_heap_counter OBJECT heap.cpp)
target_link_libraries(meltemi_benchmarks PRIVATE meltemi_heap_counter meltemi meltemi_atmosphere benchmark::benchmark)
meltemi_precompile_kernel_headers(meltemi_benchmarks)
