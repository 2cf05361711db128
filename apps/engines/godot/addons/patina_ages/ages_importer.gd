@tool
extends GLTFDocumentExtension
## Replaces each material that has Patina's keys. The editor's plug-in registers it; a game that loads a GLB as it runs
## calls GLTFDocument.register_gltf_document_extension first.

const EXTENSION := "PATINA_materials_ages"
const SOLID := preload("ages.gdshader")
const HOLED := preload("ages_holed.gdshader")
const CLEAR := preload("ages_clear.gdshader")
const ARRAYS := {"baseColor": "base_colours", "surface": "surfaces", "timing": "timings", "normal": "normals"}


func _get_supported_extensions() -> PackedStringArray:
	return [EXTENSION]


func _import_post_parse(state: GLTFState) -> Error:
	var materials := state.get_materials()
	var arrays := {}
	var replacements := {}
	for index in materials.size():
		var definition: Dictionary = state.json["materials"][index]
		if definition.get("extensions", {}).has(EXTENSION):
			replacements[materials[index]] = _ages_material(state, definition, materials[index], arrays)
	for gltf_mesh in state.get_meshes():
		var mesh := gltf_mesh.mesh
		for surface in mesh.get_surface_count():
			var own := mesh.get_surface_material(surface)
			mesh.set_surface_material(surface, replacements.get(own, own))
	return OK


## `arrays` are the texture arrays made so far, which materials share.
func _ages_material(state: GLTFState, definition: Dictionary, plain: BaseMaterial3D, arrays: Dictionary) -> Material:
	var keys: Dictionary = definition["extensions"][EXTENSION]
	var uv_set := int(keys["baseColor"][0].get("texCoord", 0))
	if uv_set > 1:
		push_warning("'%s' keeps one age: its keys are on a third UV set, and Godot has two" % plain.resource_name)
		return plain
	var material := ShaderMaterial.new()
	material.resource_name = plain.resource_name
	material.shader = {"MASK": HOLED, "BLEND": CLEAR}.get(definition.get("alphaMode"), SOLID)
	for kind: String in ARRAYS:
		var textures: Array = keys[kind].map(func(info: Dictionary) -> int: return int(info["index"]))
		if not arrays.has(textures):
			arrays[textures] = _texture_array(state, textures, kind == "baseColor")
		material.set_shader_parameter(ARRAYS[kind], arrays[textures])
	material.set_shader_parameter("key_years", PackedFloat32Array(keys["years"]))
	material.set_shader_parameter("key_count", keys["years"].size())
	material.set_shader_parameter("mesh_size", keys["size"])
	material.set_shader_parameter("uses_uv2", uv_set == 1)
	material.set_shader_parameter("is_double_sided", definition.get("doubleSided", false))
	material.set_shader_parameter("occlusion", plain.ao_texture)
	if plain.emission_enabled:
		material.set_shader_parameter("emission", plain.emission_texture)
		material.set_shader_parameter("emission_strength", plain.emission_energy_multiplier)
	return material


func _texture_array(state: GLTFState, textures: Array, is_colour: bool) -> Texture2DArray:
	var layers: Array[Image] = []
	for index: int in textures:
		layers.append(_with_mipmaps(_key_image(state, state.json["textures"][index]), is_colour))
	var array := Texture2DArray.new()
	array.create_from_images(layers)
	return array


## From the file's own bytes, which the editor has not compressed.
func _key_image(state: GLTFState, texture: Dictionary) -> Image:
	var source: Dictionary = texture.get("extensions", {}).get("EXT_texture_webp", texture)
	var stored: Dictionary = state.json["images"][int(source["source"])]
	var bytes := state.get_buffer_views()[int(stored["bufferView"])].load_buffer_view_data(state)
	var image := Image.new()
	match stored["mimeType"]:
		"image/jpeg":
			image.load_jpg_from_buffer(bytes)
		"image/webp":
			image.load_webp_from_buffer(bytes)
		_:
			image.load_png_from_buffer(bytes)
	return image


func _with_mipmaps(image: Image, is_colour: bool) -> Image:
	# An array's layers have one format, and a WebP with no hole in it comes with no alpha.
	image.convert(Image.FORMAT_RGBA8 if is_colour else Image.FORMAT_RGB8)
	image.generate_mipmaps()
	return image
