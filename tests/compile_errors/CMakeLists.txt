add_library(meltemi_no_mistake OBJECT mistakes.cpp)
target_link_libraries(meltemi_no_mistake PRIVATE meltemi)

function(expect_compile_error mistake message)
  add_library(mistake_${mistake} OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
  target_link_libraries(mistake_${mistake} PRIVATE meltemi)
  target_compile_definitions(mistake_${mistake} PRIVATE ${mistake})
  set_target_properties(mistake_${mistake} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME CompileError.${mistake}
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target mistake_${mistake})
  set_tests_properties(CompileError.${mistake} PROPERTIES
    PASS_REGULAR_EXPRESSION "static assertion failed[^\n]*${message}" RESOURCE_LOCK build_folder)
endfunction()

expect_compile_error(MISSING_BOUNDARY "needs boundary conditions")
expect_compile_error(MISSING_BOUNDARY_LATE "needs boundary conditions")
expect_compile_error(CENTER_WITH_FACE "Move one with to_faces")
expect_compile_error(WRONG_BASIS "differ in basis")
expect_compile_error(MIXED_PRECISION "differ in precision")
