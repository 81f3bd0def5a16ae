target_sources(meltemi PRIVATE launch/context.cpp launch/device.cpp launch/planner.cpp launch/profile_table.cpp storage/array.cpp storage/buffer.cpp storage/download.cpp)
