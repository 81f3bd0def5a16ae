find_package(fmt REQUIRED)

add_library(meltemi_radiation_host OBJECT spectrum.cpp tables.cpp)
target_link_libraries(meltemi_radiation_host PRIVATE meltemi_driver_host fmt::fmt)
target_compile_options(meltemi_radiation_host PRIVATE $<$<CONFIG:Release>:-O1>)

target_sources(meltemi_driver PRIVATE rrtmgp.cpp $<TARGET_OBJECTS:meltemi_radiation_host>)
