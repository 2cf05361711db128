patina_library(shading PUBLIC Patina::optics Patina::patterns Patina::texturing PRIVATE Patina::exemplar Patina::atlas TBB::tbb)
