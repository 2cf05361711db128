patina_library(exemplar PUBLIC Patina::maps Patina::optics Patina::picture)
