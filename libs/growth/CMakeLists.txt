patina_library(growth PUBLIC Patina::recipe Patina::weather Patina::patterns Patina::optics PRIVATE Patina::exemplar Patina::picture Patina::volume hwy::hwy)
# GCC 12 takes the store that fills a new `Lanes` for a read of it.
target_compile_options(patina_growth PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
