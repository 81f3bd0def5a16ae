find_package(benchmark REQUIRED)

add_executable(meltemi_benchmarks kernels.cpp main.cpp step.cpp)
target_link_libraries(meltemi_benchmarks PRIVATE meltemi meltemi_atmosphere benchmark::benchmark)
