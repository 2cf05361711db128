patina_library(trace PUBLIC Patina::mesh Patina::patterns PRIVATE Patina::texturing embree)
