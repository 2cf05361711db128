patina_library(core PUBLIC Imath::Imath fmt::fmt PRIVATE TBB::tbb tomlplusplus::tomlplusplus PatinaSystem::xxhash
               PatinaSystem::deflate ${CMAKE_DL_LIBS})
set_source_files_properties(src/version.cpp PROPERTIES COMPILE_DEFINITIONS PATINA_VERSION="${PROJECT_VERSION}")
