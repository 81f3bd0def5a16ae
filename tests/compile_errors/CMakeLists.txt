add_library(meltemi_no_mistake OBJECT mistakes.cpp)
target_link_libraries(meltemi_no_mistake PRIVATE meltemi)

function(expect_compile_error mistake advice within_lines)
  add_library(mistake_${mistake} OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
  target_link_libraries(mistake_${mistake} PRIVATE meltemi)
  target_compile_definitions(mistake_${mistake} PRIVATE ${mistake})
  set_target_properties(mistake_${mistake} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME CompileError.${mistake}
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DTARGET=mistake_${mistake} "-DADVICE=${advice}"
      -DWITHIN_LINES=${within_lines} -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_advice.cmake)
  set_tests_properties(CompileError.${mistake} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

expect_compile_error(MISSING_BOUNDARY "Add extrapolate" 3)
expect_compile_error(CENTER_WITH_FACE "Move one with to_faces" 3)
expect_compile_error(CENTER_INTO_FACE "Move one with to_faces" 3)
expect_compile_error(WRONG_BASIS "Convert one with covariant" 3)
expect_compile_error(STORED_IN_WRONG_BASIS "Convert one with covariant" 3)
expect_compile_error(MIXED_PRECISION "Make all of them from grids of float" 3)
# These are not known until the kernel is compiled.
expect_compile_error(MISSING_BOUNDARY_LATE "Add extrapolate" 30)
expect_compile_error(VECTOR_WITH_NUMBER "Make the number a vector with upward" 30)
expect_compile_error(VECTOR_TIMES_VECTOR "Multiply two vectors with dot" 30)
expect_compile_error(NUMBER_INTO_VECTOR "not of the kind that the field holds" 30)
