patina_library(interchange PUBLIC Patina::shading PRIVATE Patina::volume nlohmann_json::nlohmann_json)
