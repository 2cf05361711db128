patina_library(picture PUBLIC Patina::core PRIVATE OpenEXR::OpenEXR PNG::PNG JPEG::JPEG PatinaSystem::webpmux
               PatinaSystem::webp Freetype::Freetype)
patina_module(picture image_reader reader PatinaSystem::OpenImageIO PatinaSystem::OpenImageIO_Util OpenEXR::OpenEXR
              fmt::fmt ${CMAKE_DL_LIBS})

find_file(PATINA_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts
          share/fonts/TTF REQUIRED DOC "The font that is built into the programs")
set_source_files_properties(src/lettering.cpp PROPERTIES COMPILE_DEFINITIONS PATINA_FONT="${PATINA_FONT}")
find_file(PATINA_FONT_LICENCE share/doc/fonts-dejavu-core/copyright DOC "That font's licence, to install beside them")
if(PATINA_FONT_LICENCE)
  install(FILES ${PATINA_FONT_LICENCE} TYPE DOC RENAME DejaVu-licence.txt COMPONENT programs)
endif()
