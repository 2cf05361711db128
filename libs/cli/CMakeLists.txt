patina_library(cli PUBLIC Patina::core PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> nlohmann_json::nlohmann_json)
