patina_library(growth PUBLIC Patina::maps Patina::optics PRIVATE Patina::picture Patina::volume hwy::hwy)
