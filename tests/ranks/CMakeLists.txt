add_executable(meltemi_rank_tests library_test.cpp)
target_include_directories(meltemi_rank_tests PRIVATE ..)
target_link_libraries(meltemi_rank_tests PRIVATE meltemi::meltemi MPI::MPI_CXX GTest::gmock)
target_compile_definitions(meltemi_rank_tests PRIVATE MELTEMI_EXAMPLES_DIR="${PROJECT_SOURCE_DIR}/examples")
add_test(NAME Ranks.LibraryOnFiveRanks
  COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 5 $<TARGET_FILE:meltemi_rank_tests>)
# Tests run in containers too, as root and on few cores. Open MPI 4 and 5 are told of the latter in different ways.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_NUM_THREADS=1)
# Open MPI never frees some of what it allocates at its start.
list(APPEND environment ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(Ranks.LibraryOnFiveRanks PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
