patina_library(mesh PUBLIC Patina::core PRIVATE assimp::assimp nlohmann_json::nlohmann_json)
