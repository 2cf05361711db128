patina_library(recipe PUBLIC Patina::maps PRIVATE Patina::optics)
