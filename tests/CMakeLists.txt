find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(models/config)
add_subdirectory(models/driver)
