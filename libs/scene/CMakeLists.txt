patina_library(scene PUBLIC Patina::mesh PRIVATE nlohmann_json::nlohmann_json)
