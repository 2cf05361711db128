patina_library(fit PUBLIC Patina::studio PRIVATE PatinaSystem::nlopt)
