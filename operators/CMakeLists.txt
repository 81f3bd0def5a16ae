target_sources(meltemi PRIVATE remap/levels.cpp remap/remap.cpp)
