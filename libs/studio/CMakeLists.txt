patina_library(studio PUBLIC Patina::pipeline)
