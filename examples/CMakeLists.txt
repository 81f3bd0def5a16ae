# A project of its own, built against an installed Meltemi. Each program checks its answer.
cmake_minimum_required(VERSION 3.25)
project(meltemi_examples LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(meltemi REQUIRED)
enable_testing()

function(add_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE meltemi::meltemi)
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
endfunction()

add_example(dry_global dry_global/main.cpp)
add_example(deformational_flow deformational_flow.cpp)
add_example(own_model own_model.cpp run --set t_end=1days --set check_conservation=true --output-dir out)
add_example(extended_atmosphere extended_atmosphere.cpp
  run ${CMAKE_CURRENT_SOURCE_DIR}/extended_atmosphere.yml --output-dir extended)
target_link_libraries(extended_atmosphere PRIVATE meltemi::atmosphere)
set_tests_properties(extended_atmosphere PROPERTIES PASS_REGULAR_EXPRESSION "matches")
add_example(ekman ekman.cpp)
add_example(heat heat.cpp)
add_example(tutorial tutorial.cpp)
