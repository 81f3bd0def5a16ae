add_subdirectory(driver)
add_subdirectory(atmosphere/config)
add_subdirectory(atmosphere)
add_subdirectory(cli)
