patina_library(optics PUBLIC Patina::core)
