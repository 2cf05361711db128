@tool
extends EditorPlugin

var _importer := preload("ages_importer.gd").new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_importer)


func _exit_tree() -> void:
	GLTFDocument.unregister_gltf_document_extension(_importer)
