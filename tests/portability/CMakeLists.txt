# .ci/portability compiles it for other processors. Here it is checked on this one.
add_executable(meltemi_each_kernel kernels.cpp)
target_link_libraries(meltemi_each_kernel PRIVATE meltemi)
add_test(NAME Portability.EachKindOfKernel COMMAND meltemi_each_kernel)
