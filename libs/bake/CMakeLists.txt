patina_library(bake PUBLIC Patina::atlas Patina::weather PRIVATE Patina::texturing Patina::trace Patina::volume hwy::hwy TBB::tbb)
