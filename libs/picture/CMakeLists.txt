patina_library(picture PUBLIC Patina::core PRIVATE OpenEXR::OpenEXR PNG::PNG JPEG::JPEG TIFF::TIFF Freetype::Freetype)
find_file(PATINA_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts
          share/fonts/TTF REQUIRED DOC "The font that is built into the programs")
set_source_files_properties(src/lettering.cpp PROPERTIES COMPILE_DEFINITIONS PATINA_FONT="${PATINA_FONT}")
