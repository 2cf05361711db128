patina_library(trace PUBLIC Patina::mesh PRIVATE embree)
