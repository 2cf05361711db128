patina_library(render PUBLIC Patina::shading PRIVATE Patina::scene Patina::shape Patina::trace hwy::hwy nlohmann_json::nlohmann_json)
# Its loop over frames is left to the compiler to vectorise, which needs the inner ones unrolled first.
set_source_files_properties(src/radiance_simd.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
if(OpenImageDenoise_FOUND)
  target_link_libraries(patina_render PRIVATE OpenImageDenoise)
  target_compile_definitions(patina_render PRIVATE PATINA_DENOISER)
endif()
