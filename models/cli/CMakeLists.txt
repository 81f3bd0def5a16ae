find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# Leaves the functions of atmosphere.hpp undefined, so that tests can supply small ones.
add_library(meltemi_commands OBJECT command_line.cpp commands.cpp)
target_link_libraries(meltemi_commands PUBLIC meltemi_atmosphere_config PRIVATE CLI11::CLI11 fmt::fmt)
# No inner loop is here, and this shortens the build.
target_compile_options(meltemi_commands PRIVATE $<$<CONFIG:Release>:-O1>)

if(TARGET meltemi_atmosphere)
  add_executable(meltemi_cli main.cpp)
  set_target_properties(meltemi_cli PROPERTIES OUTPUT_NAME meltemi)
  target_link_libraries(meltemi_cli PRIVATE meltemi_commands meltemi_atmosphere)
endif()
