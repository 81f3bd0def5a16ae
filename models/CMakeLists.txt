add_subdirectory(driver)
add_subdirectory(atmosphere)
add_subdirectory(shallow_water)
add_subdirectory(cli)
