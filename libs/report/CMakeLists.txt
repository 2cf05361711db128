patina_library(report PUBLIC Patina::shading PRIVATE Patina::scene nlohmann_json::nlohmann_json)
