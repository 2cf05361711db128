patina_library(volume PUBLIC Patina::mesh PRIVATE PatinaSystem::openvdb TBB::tbb)
