# The materials for an asset of every age, and the page that scripts/bundle-page makes. The programs look for both in
# ../share/patina, built or installed.
set(shared ${PROJECT_BINARY_DIR}/share/patina)
file(MAKE_DIRECTORY ${shared})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${shared}/engines SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/apps/page/dist ${shared}/page SYMBOLIC)
install(DIRECTORY godot hlsl materialx DESTINATION share/patina/engines COMPONENT programs)
install(DIRECTORY ../page/dist/ DESTINATION share/patina/page COMPONENT programs OPTIONAL)
