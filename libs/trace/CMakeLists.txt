patina_library(trace PUBLIC Patina::mesh PRIVATE Patina::texturing embree)
