# One zip is an add-on for Blender 3.4, and an extension from 4.2 on.
file(GLOB sources CONFIGURE_DEPENDS patina_blender/*.py)
configure_file(blender_manifest.toml.in blender_manifest.toml)
set(manifest ${CMAKE_CURRENT_BINARY_DIR}/blender_manifest.toml)
set(zip ${PROJECT_BINARY_DIR}/share/patina/patina_blender.zip)
add_custom_command(OUTPUT ${zip} DEPENDS ${sources} ${manifest}
                   COMMAND ${CMAKE_COMMAND} -E rm -rf patina_blender
                   COMMAND ${CMAKE_COMMAND} -E make_directory patina_blender
                   COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${manifest} patina_blender
                   COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip patina_blender)
add_custom_target(blender_addon ALL DEPENDS ${zip})
install(FILES ${zip} DESTINATION share/patina COMPONENT programs)
