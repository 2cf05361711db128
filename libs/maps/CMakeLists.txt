patina_library(maps PUBLIC Patina::core PRIVATE OpenEXR::OpenEXR nlohmann_json::nlohmann_json)
