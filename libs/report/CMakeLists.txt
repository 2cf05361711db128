patina_library(report PUBLIC Patina::studio PRIVATE nlohmann_json::nlohmann_json)
