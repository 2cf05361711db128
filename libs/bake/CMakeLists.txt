patina_library(bake PUBLIC Patina::atlas Patina::trace PRIVATE Patina::volume hwy::hwy)
