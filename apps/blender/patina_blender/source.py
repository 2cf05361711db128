"""The objects to age, as a file for the programs."""
import hashlib
import re
from pathlib import Path
from typing import Any

import bpy
import numpy

from . import modifiers, udim
from .scene_edits import all_data, borrowed_selection


def aged_objects(scene: Any) -> list[Any]:
    return sorted((each for each in scene.objects if each.patina_aged and each.type == "MESH"),
                  key=lambda each: str(each.name))


def _values(collection: Any, name: str, width: int, kind: Any) -> Any:
    values = numpy.empty(len(collection) * width, kind)
    collection.foreach_get(name, values)
    return values


def _slot_materials(evaluated: Any) -> list[str]:
    return [slot.material.name if slot.material else "" for slot in evaluated.material_slots]


def _used_materials(evaluated: Any) -> list[str]:
    names = _slot_materials(evaluated)
    numbers = numpy.unique(_values(evaluated.data.polygons, "material_index", 1, numpy.int32))
    return list(filter(None, (names[min(number, len(names) - 1)] for number in numbers if names)))


class Source:
    """The objects as their own modifiers leave them. The programs know them and their materials by names of ours,
    which no pattern can mistake. It holds only names, since an undo replaces every object."""

    def __init__(self, scene: Any):
        objects = aged_objects(scene)
        self.objects = {f"{_plain(each.name)}-o{i}": each.name for i, each in enumerate(objects)}
        self.materials_by_object: dict[str, list[str]] = {}
        digest = hashlib.sha256(repr(self.objects).encode())
        with modifiers.own_shapes(objects) as shapes:
            for shape in shapes:
                self.materials_by_object[shape.name] = _used_materials(shape)
                digest.update(repr((_slot_materials(shape), [list(row) for row in shape.matrix_world])).encode())
                digest.update(_values(shape.data.vertices, "co", 3, numpy.float32))
                digest.update(_values(shape.data.polygons, "material_index", 1, numpy.int32))
                for layer in shape.data.uv_layers:
                    digest.update(_values(layer.data, "uv", 2, numpy.float32))
        used = dict.fromkeys(name for names in self.materials_by_object.values() for name in names)
        self.materials = {f"{_plain(name)}-m{i}m": name for i, name in enumerate(used)}
        """The exporter may add a tile's number to ours."""
        self.outline = digest.hexdigest()
        """A hash of the shapes and the materials' names. It is quick, and misses edits that only the GLB shows."""

    def write_glb(self, file: Path) -> None:
        before = all_data()
        with borrowed_selection():
            try:
                stand_ins = {}
                for ours, theirs in self.materials.items():
                    stand_ins[theirs] = bpy.data.materials[theirs].copy()
                    stand_ins[theirs].name = ours
                with modifiers.own_shapes([bpy.data.objects[name] for name in self.objects.values()]) as shapes:
                    copies = [_copy(shape, name, stand_ins) for name, shape in zip(self.objects, shapes)]
                for copy in copies:
                    udim.split_tiles(copy.data, file.parent)
                    bpy.context.scene.collection.objects.link(copy)
                    copy.select_set(True)
                bpy.ops.export_scene.gltf(filepath=str(file), export_format="GLB", use_selection=True,
                                          use_active_scene=True, export_animations=False)
            finally:
                bpy.data.batch_remove(all_data() - before)


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[:40]


def _copy(evaluated: Any, name: str, stand_ins: dict[str, Any]) -> Any:
    mesh = bpy.data.meshes.new_from_object(evaluated)
    mesh.name = name
    for index, material in enumerate(_slot_materials(evaluated)[:len(mesh.materials)]):
        mesh.materials[index] = stand_ins.get(material)
    # In Blender 3.4, the UVs of instances become plain attributes.
    if not mesh.uv_layers:
        for uvs in [_values(each.data, "vector", 2, numpy.float32) for each in mesh.attributes
                    if (each.data_type, each.domain) == ("FLOAT2", "CORNER")]:
            mesh.uv_layers.new().data.foreach_set("uv", uvs)
    copy = bpy.data.objects.new(name, mesh)
    copy.matrix_world = evaluated.matrix_world
    return copy
