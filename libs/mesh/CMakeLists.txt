patina_library(mesh PUBLIC Patina::core)
