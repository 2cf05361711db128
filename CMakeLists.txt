cmake_minimum_required(VERSION 3.25)
project(Patina VERSION 1.2.0 DESCRIPTION "Ages 3D models in micrometres and years" LANGUAGES C CXX)

option(PATINA_TESTS "Build the tests" ON)
option(PATINA_BENCHMARKS "Build the micro-benchmarks" OFF)
option(PATINA_FUZZERS "Build the libFuzzer target; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# No fused multiply-add unless written, so that a loop's vector body and its scalar tail round alike.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno -fno-trapping-math)
# At -O2, GCC would vectorise only loops of a known length.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# The libraries are position-independent, for plug-ins, and that would otherwise forbid inlining their functions.
add_compile_options(-fno-semantic-interposition)
# A program loads only the shared libraries that it calls.
add_link_options(LINKER:--as-needed)

# Left to itself, CMake would match the libraries of environment.yml with the system's headers.
if(DEFINED ENV{CONDA_PREFIX} AND IS_DIRECTORY "$ENV{CONDA_PREFIX}/include/openvdb")
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

include(GNUInstallDirs)
include(scripts/cmake/Dependencies.cmake)
find_package(CLI11 REQUIRED CONFIG)
include(scripts/cmake/Targets.cmake)

# One line a row. A library may use only those in the rows above its own.
patina_row(core)
patina_row(cli picture optics maps mesh weather)
patina_row(recipe patterns exemplar texturing scene video)
patina_row(trace volume atlas import)
patina_row(shading stamps)
patina_row(shape)
patina_row(interchange render growth bake transfer)
patina_row(pipeline)
patina_row(studio)
patina_row(fit report)
add_subdirectory(apps)

# The programs look for presets in ../share/patina, built or installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/patina)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/presets ${PROJECT_BINARY_DIR}/share/patina/presets SYMBOLIC)

include(scripts/cmake/Install.cmake)

if(PATINA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
