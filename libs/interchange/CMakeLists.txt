patina_library(interchange PUBLIC Patina::shading PRIVATE Patina::atlas Patina::volume nlohmann_json::nlohmann_json)
