patina_library(growth PUBLIC Patina::recipe Patina::weather Patina::patterns Patina::optics PRIVATE Patina::picture Patina::volume hwy::hwy)
