patina_library(optics PUBLIC Patina::core PRIVATE hwy::hwy)
