patina_library(video PUBLIC Patina::picture)
