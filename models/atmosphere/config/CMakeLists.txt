find_package(fmt REQUIRED)

add_library(meltemi_atmosphere_config STATIC job.cpp keys.cpp parameter_table.cpp reference_page.cpp variables.cpp)
target_link_libraries(meltemi_atmosphere_config PUBLIC meltemi_driver PRIVATE fmt::fmt)
# No inner loop is here, and this shortens the build.
target_compile_options(meltemi_atmosphere_config PRIVATE $<$<CONFIG:Release>:-O1>)
