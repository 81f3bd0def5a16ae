target_sources(meltemi PRIVATE remap/remap.cpp)
