patina_library(picture PUBLIC Patina::core PRIVATE OpenEXR::OpenEXR PNG::PNG JPEG::JPEG PatinaSystem::webpmux
               PatinaSystem::webp Freetype::Freetype ${CMAKE_DL_LIBS})

# Loaded only when an image is read. The programs look for it in ../lib/patina, built or installed.
add_library(patina_image_reader MODULE)
patina_sources(patina_image_reader reader)
set_target_properties(patina_image_reader PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/patina
                                                     INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(patina_image_reader PRIVATE src include ../core/include)
target_link_libraries(patina_image_reader PRIVATE PatinaSystem::OpenImageIO PatinaSystem::OpenImageIO_Util
                                                  OpenEXR::OpenEXR fmt::fmt ${CMAKE_DL_LIBS})
install(TARGETS patina_image_reader LIBRARY DESTINATION lib/patina COMPONENT programs)
add_dependencies(patina_picture patina_image_reader)

find_file(PATINA_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts
          share/fonts/TTF REQUIRED DOC "The font that is built into the programs")
set_source_files_properties(src/lettering.cpp PROPERTIES COMPILE_DEFINITIONS PATINA_FONT="${PATINA_FONT}")
find_file(PATINA_FONT_LICENCE share/doc/fonts-dejavu-core/copyright DOC "That font's licence, to install beside them")
if(PATINA_FONT_LICENCE)
  install(FILES ${PATINA_FONT_LICENCE} TYPE DOC RENAME DejaVu-licence.txt COMPONENT programs)
endif()
