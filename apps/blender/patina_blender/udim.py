"""Gives each UDIM tile a material of its own, as Blender's glTF exporter does from 4.2 on."""
from pathlib import Path
from typing import Any

import bpy
import numpy

from .programs import Failure


def _tiled_nodes(material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material is not None and material.use_nodes else []
    return [node for node in nodes if node.type == "TEX_IMAGE" and node.image and node.image.source == "TILED"]


def _tile_image(image: Any, number: int, folder: Path) -> Any:
    """None if the set lacks that tile."""
    if image.is_dirty or not (image.filepath or image.packed_files):
        raise Failure(f"Save or pack the UDIM image {image.name} first")
    pattern = bpy.path.abspath(image.filepath, library=image.library)
    file = Path(pattern.replace("<UDIM>", str(number))
                .replace("<UVTILE>", f"u{(number - 1001) % 10 + 1}_v{(number - 1001) // 10 + 1}"))
    for packed in image.packed_files:
        if packed.tile_number == number:
            file = folder / f"tile{len(bpy.data.images)}{file.suffix}"
            file.write_bytes(packed.packed_file.data)
    if not file.is_file():
        return None
    tile = bpy.data.images.load(str(file))
    if image.colorspace_settings.name:
        tile.colorspace_settings.name = image.colorspace_settings.name
    return tile


def split_tiles(mesh: Any, folder: Path) -> None:
    """Of a copy. The UVs stay where they are, and each tile's image repeats."""
    if bpy.app.version >= (4, 2, 0) or not mesh.uv_layers or not any(map(_tiled_nodes, mesh.materials)):
        return
    uvs = numpy.empty((len(mesh.loops), 2), numpy.float32)
    next(layer for layer in mesh.uv_layers if layer.active_render).data.foreach_get("uv", uvs.ravel())
    slots: dict[tuple[int, int], int] = {}
    for face in mesh.polygons:
        u, v = numpy.floor(uvs[face.loop_indices].mean(axis=0))
        key = (face.material_index, 1001 + int(u) + 10 * int(v))
        if key not in slots and _tiled_nodes(mesh.materials[key[0]]):
            slots[key] = len(mesh.materials)
            mesh.materials.append(mesh.materials[key[0]].copy())
            for node in _tiled_nodes(mesh.materials[-1]):
                node.image, node.extension = _tile_image(node.image, key[1], folder), "REPEAT"
        face.material_index = slots.get(key, key[0])
