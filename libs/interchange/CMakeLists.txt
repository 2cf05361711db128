patina_library(interchange PUBLIC Patina::shading PRIVATE Patina::scene Patina::shape Patina::atlas Patina::volume nlohmann_json::nlohmann_json
               PatinaSystem::meshoptimizer)
