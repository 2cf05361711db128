patina_library(render PUBLIC Patina::shading PRIVATE Patina::trace hwy::hwy)
