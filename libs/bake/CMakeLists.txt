patina_library(bake PUBLIC Patina::atlas Patina::weather PRIVATE hwy::hwy Patina::patterns Patina::texturing Patina::trace TBB::tbb)
