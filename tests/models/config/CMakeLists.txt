add_executable(meltemi_config_tests
  diagnostics_test.cpp elevation_test.cpp input_files_test.cpp machine_test.cpp parameters_test.cpp
  peer_configs_test.cpp settings_test.cpp sounding_formats_test.cpp sounding_test.cpp)
target_include_directories(meltemi_config_tests SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR})
target_link_libraries(meltemi_config_tests PRIVATE meltemi_driver_host $<LINK_ONLY:meltemi_atmosphere> GTest::gmock GTest::gtest_main ${NETCDF_LIBRARY})
target_compile_definitions(meltemi_config_tests PRIVATE MELTEMI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(meltemi_config_tests PRIVATE -O0)
gtest_discover_tests(meltemi_config_tests DISCOVERY_MODE PRE_TEST)
