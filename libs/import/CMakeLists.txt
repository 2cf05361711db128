patina_library(import PUBLIC Patina::scene Patina::picture
               PRIVATE assimp::assimp Iconv::Iconv PatinaSystem::draco PatinaSystem::meshoptimizer
                       nlohmann_json::nlohmann_json)
# A program that only declares the options doesn't load Assimp or Draco.
set_source_files_properties(src/import_options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
