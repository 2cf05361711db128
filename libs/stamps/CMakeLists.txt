patina_library(stamps PUBLIC Patina::maps PRIVATE Patina::volume OpenEXR::OpenEXR)
