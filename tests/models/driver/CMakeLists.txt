add_executable(meltemi_driver_tests
  command_line_test.cpp config_test.cpp run_test.cpp time_test.cpp)
target_link_libraries(meltemi_driver_tests PRIVATE meltemi_driver_host $<LINK_ONLY:meltemi_atmosphere> GTest::gmock GTest::gtest_main)
target_compile_options(meltemi_driver_tests PRIVATE -O0)
gtest_discover_tests(meltemi_driver_tests DISCOVERY_MODE PRE_TEST)

add_executable(meltemi_input_tests
  input_grid_test.cpp input_levels_test.cpp input_real_files_test.cpp input_time_test.cpp)
target_include_directories(meltemi_input_tests SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR})
target_link_libraries(meltemi_input_tests PRIVATE meltemi_driver_host GTest::gmock GTest::gtest_main ${NETCDF_LIBRARY})
target_compile_options(meltemi_input_tests PRIVATE -O0)
gtest_discover_tests(meltemi_input_tests DISCOVERY_MODE PRE_TEST)
