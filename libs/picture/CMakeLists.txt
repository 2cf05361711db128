patina_library(picture PUBLIC Patina::core PRIVATE PatinaSystem::OpenImageIO PatinaSystem::OpenImageIO_Util)
