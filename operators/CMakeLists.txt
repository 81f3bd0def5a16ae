target_sources(meltemi PRIVATE remap/levels.cpp remap/polar_weights.cpp remap/remap.cpp remap/vector_remap.cpp)
