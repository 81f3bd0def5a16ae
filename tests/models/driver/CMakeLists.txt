add_executable(meltemi_driver_tests
  command_line_test.cpp config_test.cpp run_test.cpp time_test.cpp)
target_link_libraries(meltemi_driver_tests PRIVATE meltemi_atmosphere_config GTest::gmock GTest::gtest_main)
target_compile_options(meltemi_driver_tests PRIVATE -O0)
gtest_discover_tests(meltemi_driver_tests DISCOVERY_MODE PRE_TEST)
