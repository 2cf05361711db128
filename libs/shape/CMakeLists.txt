patina_library(shape PUBLIC Patina::atlas Patina::shading PRIVATE PatinaSystem::meshoptimizer)
