add_executable(meltemi_program_tests
  ../../support/main.cpp process_test.cpp restart_test.cpp shallow_water_test.cpp simulation_test.cpp
  users_model.cpp users_model_test.cpp)
target_include_directories(meltemi_program_tests PRIVATE ../..)
target_compile_definitions(meltemi_program_tests PRIVATE MELTEMI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(meltemi_program_tests
  PRIVATE meltemi_atmosphere meltemi_shallow_water meltemi_driver GTest::gmock)
set_source_files_properties(restart_test.cpp shallow_water_test.cpp simulation_test.cpp users_model_test.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
gtest_discover_tests(meltemi_program_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
