find_package(fmt REQUIRED)

add_library(meltemi_atmosphere_config STATIC
  definition.cpp
  domain_settings.cpp
  elevation/cells.cpp
  elevation/map.cpp
  elevation/notes.cpp
  estimate.cpp
  keys.cpp
  lists.cpp
  parameter_table.cpp
  settings.cpp
  sounding.cpp
  sounding/quantities.cpp
  sounding/sheet.cpp
  sounding/table.cpp
  sounding/text.cpp
  step_limit.cpp
  stepping.cpp
  tracer_patch.cpp
  variables.cpp)
target_link_libraries(meltemi_atmosphere_config PUBLIC meltemi_driver_host PRIVATE fmt::fmt)
# No inner loop is here, and this shortens the build.
target_compile_options(meltemi_atmosphere_config PRIVATE $<$<CONFIG:Release>:-O1>)
