patina_library(shading PUBLIC Patina::optics Patina::maps Patina::mesh Patina::picture PRIVATE hwy::hwy)
