patina_library(volume PUBLIC Patina::mesh)
patina_module(volume volumes module Patina::core PatinaSystem::openvdb TBB::tbb)
