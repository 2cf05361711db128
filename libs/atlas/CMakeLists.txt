patina_library(atlas PUBLIC Patina::mesh Patina::maps PRIVATE Patina::picture)
