# Sources are globbed, so that an operator, a baked map or a diffuse model is one new file and one line in its table.
function(patina_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  # Highway includes a *_simd.cpp file once for each instruction set, so it can't share a unity file.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(PATINA_FUZZERS) # no parser is among them, and Clang takes ten minutes to instrument one
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  endif()
endfunction()

# Declares this folder's library as Patina::NAME. The other arguments go to target_link_libraries.
function(patina_library name)
  foreach(used IN LISTS ARGN)
    if(used MATCHES "^Patina::(.*)" AND NOT CMAKE_MATCH_1 IN_LIST patina_lower_rows)
      message(FATAL_ERROR "${name} uses ${used}, which is not in a lower row")
    endif()
  endforeach()
  add_library(patina_${name} STATIC)
  add_library(Patina::${name} ALIAS patina_${name})
  patina_sources(patina_${name} src)
  set_target_properties(patina_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_features(patina_${name} PUBLIC cxx_std_20)
  target_include_directories(patina_${name} PRIVATE src PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(patina_${name} ${ARGN})
  install(TARGETS patina_${name} EXPORT PatinaTargets COMPONENT development
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
endfunction()

# Declares a module of a library, from the sources in a folder. The programs look for it in ../lib/patina, built or
# installed. The other arguments are what it links.
function(patina_module library name folder)
  add_library(patina_${name} MODULE)
  patina_sources(patina_${name} ${folder})
  set_target_properties(patina_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/patina
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(patina_${name} PRIVATE src include ../core/include)
  target_link_libraries(patina_${name} PRIVATE ${ARGN})
  # What it takes from our static libraries stays its own.
  target_link_options(patina_${name} PRIVATE LINKER:--exclude-libs,ALL)
  install(TARGETS patina_${name} LIBRARY DESTINATION lib/patina COMPONENT programs)
  add_dependencies(patina_${library} patina_${name})
endfunction()

macro(patina_row)
  foreach(library ${ARGN})
    add_subdirectory(libs/${library})
  endforeach()
  list(APPEND patina_lower_rows ${ARGN})
endmacro()
