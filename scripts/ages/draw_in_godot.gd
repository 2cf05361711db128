extends SceneTree
## Draws the base colour of a GLB's first keyed material, flat, at each of some ages: -- GLB FOLDER SIZE YEARS...
## Every other age is that of a MultiMesh's instance.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	GLTFDocument.register_gltf_document_extension(preload("res://addons/patina_ages/ages_importer.gd").new())
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(arguments[0], state)
	var model := document.generate_scene(state)
	var quad := QuadMesh.new()
	quad.material = model.find_children("*", "MeshInstance3D")[0].get_active_material(0)
	model.free()
	quad.material.set_shader_parameter("uses_uv2", false)

	var view := SubViewport.new()
	view.size = Vector2i.ONE * int(arguments[2])
	view.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.set_orthogonal(1, 0.1, 2)
	camera.position.z = 1
	var single := MeshInstance3D.new()
	single.mesh = quad
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.use_custom_data = true
	many.multimesh.mesh = quad
	many.multimesh.instance_count = 1
	many.multimesh.set_instance_transform(0, Transform3D.IDENTITY)
	for node: Node in [camera, single, many]:
		view.add_child(node)
	root.add_child(view)

	for index in range(3, arguments.size()):
		single.visible = index % 2 == 1
		many.visible = not single.visible
		single.set_instance_shader_parameter("patina_years", float(arguments[index]))
		many.multimesh.set_instance_custom_data(0, Color(float(arguments[index]), 0, 0, 0))
		await process_frame
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png("%s/%s.png" % [arguments[1], arguments[index]])
	quit()
