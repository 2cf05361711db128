patina_library(bake PUBLIC Patina::atlas Patina::weather PRIVATE Patina::patterns Patina::texturing Patina::trace TBB::tbb)
