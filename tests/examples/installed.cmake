# Installs BUILD, then builds and runs the installed examples against that package alone.
set(work ${BUILD}/installed)
file(REMOVE_RECURSE ${work})
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix OUTPUT_QUIET)
run(${work}/prefix/bin/meltemi check ${work}/prefix/share/meltemi/configs/gray_column.yml OUTPUT_QUIET)
# The compile commands are for clang-tidy.
run(${CMAKE_COMMAND} -S ${work}/prefix/share/meltemi/examples -B ${work}/examples -G Ninja
  -DCMAKE_PREFIX_PATH=${work}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=-Wall -Wextra"
  -DCMAKE_COMPILE_WARNING_AS_ERROR=${WARNINGS_AS_ERRORS} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
run(${CMAKE_COMMAND} --build ${work}/examples --parallel 2)
run(${CMAKE_CTEST_COMMAND} --test-dir ${work}/examples --verbose --no-tests=error)
