patina_library(report PUBLIC Patina::shading PRIVATE nlohmann_json::nlohmann_json)
