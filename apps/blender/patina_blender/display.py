"""Shows the aged model on the user's objects.

A last modifier puts the aged mesh, with its new UVs and materials, in the place of the object's own. So the object's
mesh, UVs and materials are never changed, and turning the modifier off brings them back.
"""
import re
from pathlib import Path
from typing import Any

import bpy
import numpy

from . import age_nodes, modifiers
from .scene_edits import OURS, all_data, borrowed_selection


def remove_unused() -> None:
    while unused := [block for block in all_data() if OURS in block and block.users == 0]:
        bpy.data.batch_remove(unused)


def _given_name(block: Any) -> str:
    """Without the number of a tile or of a duplicate."""
    return re.sub(r"(\.\d+)+$", "", block.name)


def _set_materials(target: Any, mesh: Any, own_materials: dict[str, Any]) -> None:
    """A slot that is linked to the object overrides any mesh's, so the aged mesh's come after the object's."""
    aged = [each and own_materials.get(_given_name(each), each) for each in mesh.materials]
    slots = target.material_slots
    taken = [slot.material for slot in slots] if any(slot.link == "OBJECT" for slot in slots) else []
    numbers = numpy.empty(len(mesh.polygons), numpy.int32)
    mesh.polygons.foreach_get("material_index", numbers)
    mesh.materials.clear()
    for material in taken + (aged or [None]):
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", numbers + len(taken))


def _weigh_film(tree: Any) -> None:
    """Blender's thin film has no weight, and its importer shows all of it. So mix it with a surface that has none."""
    weight = next((link.from_socket for link in tree.links if link.to_socket.name == "Iridescence Factor"), None)
    if weight is None:
        return
    filmed = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    bare, mix = tree.nodes.new(filmed.bl_idname), tree.nodes.new("ShaderNodeMixShader")
    bare.location, mix.location = (filmed.location.x, filmed.location.y + 700), (filmed.location.x + 300, 700)
    for ours, theirs in zip(bare.inputs, filmed.inputs):
        if theirs.name.startswith("Thin Film"):
            continue
        ours.default_value = theirs.default_value
        for link in theirs.links:
            tree.links.new(link.from_socket, ours)
    for socket in [link.to_socket for link in filmed.outputs[0].links]:
        tree.links.new(mix.outputs[0], socket)
    for source, socket in zip((weight, bare.outputs[0], filmed.outputs[0]), mix.inputs):
        tree.links.new(source, socket)


def show(file: Path, objects: dict[str, str], materials: dict[str, str]) -> None:
    """`objects` and `materials` give the user's names for those in the file."""
    theirs = {ours: bpy.data.materials.get(name) for ours, name in materials.items()}
    unaged = {ours: each for ours, each in theirs.items() if each is not None and not each.patina.is_aged()}
    before = all_data()
    with borrowed_selection():
        bpy.ops.import_scene.gltf(filepath=str(file))
        age_nodes.apply_ages(file, [each for each in all_data() - before if isinstance(each, bpy.types.Material)])
        names = {block: _given_name(block) for block in sorted(all_data() - before, key=lambda each: str(each.name))}
        for block, name in names.items():
            block[OURS] = True
            if isinstance(block, bpy.types.Material) and name in materials:
                names[block] = f"{materials[name]} aged"
                _weigh_film(block.node_tree)
        for block in [each for each in names if isinstance(each, bpy.types.Object)]:
            for collection in block.users_collection:
                collection.objects.unlink(block)
            target = bpy.data.objects.get(objects.get(_given_name(block), ""))
            if target is not None and target.patina_aged and block.type == "MESH":
                _set_materials(target, block.data, unaged)
                modifiers.replace_mesh(target, block)
                names[block] = names[block.data] = f"{target.name} aged"
                names[modifiers.modifier_of(target).node_group] = "Patina"
    # Only now are the names of the last update free.
    addresses = {block.as_pointer(): name for block, name in names.items()}
    remove_unused()
    left = {block.as_pointer(): block for block in all_data()}
    for address in filter(left.__contains__, addresses):
        left[address].name = addresses[address]
