patina_library(growth PUBLIC Patina::recipe Patina::weather Patina::patterns Patina::optics PRIVATE Patina::exemplar Patina::picture Patina::volume hwy::hwy)
