find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/tests/source SYMBOLIC)

add_library(test_support STATIC)
patina_sources(test_support support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Patina::atlas Patina::import GTest::gmock rapidcheck nlohmann_json::nlohmann_json)

# A folder named after a library tests that library. programs/ runs the real programs.
foreach(name IN LISTS patina_lower_rows ITEMS programs)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    add_executable(${name}_test)
    patina_sources(${name}_test ${name})
    target_link_libraries(${name}_test PRIVATE test_support GTest::gtest_main)
    if(name STREQUAL programs)
      target_link_libraries(programs_test PRIVATE Patina::pipeline Patina::volume)
      add_dependencies(programs_test programs)
    else()
      target_link_libraries(${name}_test PRIVATE Patina::${name})
    endif()
    # Only the slow unwinder sees through OpenImageIO, to the leak in leaks.supp.
    set(unwinder "")
    if(name STREQUAL picture)
      set(unwinder ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::fast_unwind_on_malloc=0)
    endif()
    gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 ${unwinder})
  endif()
endforeach()

target_link_libraries(bake_test PRIVATE Patina::picture)
target_link_libraries(import_test PRIVATE PatinaSystem::draco PatinaSystem::meshoptimizer)

if(PATINA_PYTHON)
  add_test(python.module ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/python/module_test.py)
  set_tests_properties(python.module PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

find_program(PATINA_BLENDER blender DOC "For the add-on's test, which is left out without it")
if(PATINA_BLENDER)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/blender_scripts)
  add_test(blender.addon ${PATINA_BLENDER} -b --factory-startup --python-exit-code 1
           -P ${CMAKE_CURRENT_SOURCE_DIR}/blender/addon_test.py -- ${PROJECT_BINARY_DIR})
  # Debian's Blender takes its Python from the first on the PATH.
  set_tests_properties(blender.addon PROPERTIES
                       ENVIRONMENT "BLENDER_USER_SCRIPTS=${CMAKE_CURRENT_BINARY_DIR}/blender_scripts;PATH=/usr/bin:/bin")
endif()

if(PATINA_BENCHMARKS AND IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks)
  find_package(benchmark REQUIRED CONFIG)
  add_executable(benchmarks)
  patina_sources(benchmarks benchmarks)
  target_link_libraries(benchmarks PRIVATE test_support Patina::pipeline benchmark::benchmark_main)
endif()

if(PATINA_FUZZERS)
  add_executable(fuzz_parsers fuzz/fuzz_parsers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE test_support Patina::growth -fsanitize=fuzzer)
endif()
