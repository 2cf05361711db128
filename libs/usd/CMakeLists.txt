# The translator between USD files and Patina's messages. It is a project of its own, so that it can be built against
# an OpenUSD whose C++ library and TBB are not those of the rest: see scripts/add-usd.
cmake_minimum_required(VERSION 3.25)
project(PatinaUsd LANGUAGES C CXX)

find_package(fmt REQUIRED CONFIG)
find_package(Imath 3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(pugixml REQUIRED CONFIG)
find_package(pxr REQUIRED CONFIG)
find_package(OpenSubdiv REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(patina-usd ${sources} ../import/src/polygons.cpp)
target_compile_features(patina-usd PRIVATE cxx_std_20)
target_include_directories(patina-usd PRIVATE ../core/include ../mesh/include ../scene/include ../import/src)
# OpenUSD includes one of GCC's old headers.
target_compile_options(patina-usd PRIVATE -Wno-deprecated)
# A C++ library beside OpenUSD, as in a conda environment, may be newer than the compiler's.
target_link_directories(patina-usd PRIVATE ${pxr_DIR}/lib)
target_link_libraries(patina-usd PRIVATE usdGeom usdShade usdSkel usdUtils OpenSubdiv::osdCPU Imath::Imath
                                         nlohmann_json::nlohmann_json pugixml::pugixml fmt::fmt-header-only)
set_target_properties(patina-usd PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS patina-usd RUNTIME DESTINATION lib/patina)
install(FILES patina-usd.json DESTINATION lib/patina)
