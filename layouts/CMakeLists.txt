target_sources(meltemi PRIVATE launch/planner.cpp)
