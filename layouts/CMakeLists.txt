target_sources(meltemi PRIVATE
  launch/context.cpp
  launch/cpu_launches.cpp
  launch/device.cpp
  launch/host_loop.cpp
  launch/spinning.cpp
  launch/planner.cpp
  launch/profile_table.cpp
  storage/array.cpp
  storage/bandwidth.cpp
  storage/buffer.cpp
  storage/download.cpp
  storage/foreign.cpp
  storage/owner.cpp
  storage/temporary.cpp)

# Apart from the rest, so that the driver's host code has it without Kokkos.
add_library(meltemi_ranks STATIC
  ranks/communicator.cpp
  ranks/launcher.cpp
  ranks/machine.cpp
  ranks/$<IF:$<BOOL:${MELTEMI_MPI}>,mpi,without_mpi>.cpp)
target_link_libraries(meltemi_ranks PUBLIC meltemi_options)
if(Kokkos_ENABLE_HIP)
  target_compile_definitions(meltemi_ranks PRIVATE MELTEMI_HIP)
endif()
if(MELTEMI_MPI)
  target_link_libraries(meltemi_ranks PRIVATE MPI::MPI_CXX)
endif()
target_link_libraries(meltemi PUBLIC meltemi_ranks)
