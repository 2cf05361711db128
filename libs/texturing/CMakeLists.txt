patina_library(texturing PUBLIC Patina::mesh Patina::picture)
