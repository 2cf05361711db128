"""The modifiers that we put last on the user's objects."""
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .scene_edits import OURS


def modifier_of(target: Any) -> Any:
    return next((each for each in target.modifiers
                 if each.type == "NODES" and each.node_group is not None and OURS in each.node_group), None)


def _add_last(target: Any, group: Any) -> Any:
    active = target.modifiers.active
    modifier = target.modifiers.new("Patina", "NODES")
    if modifier.node_group is not None:
        modifier.node_group[OURS] = True
    modifier.node_group, modifier.show_in_editmode = group, False
    # Only a pinned modifier may follow a pinned one, and it stays behind those that are added later.
    if bpy.app.version >= (4, 2, 0):
        modifier.use_pin_to_last = True
        target.modifiers.move(target.modifiers.find(modifier.name), len(target.modifiers) - 1)
    if active is not None:
        target.modifiers.active = active
    return modifier


def _realising_group() -> tuple[Any, Any, Any]:
    """A new group, the socket that has its input with the instances made real, and that of its output."""
    group = bpy.data.node_groups.new("Patina", "GeometryNodeTree")
    group[OURS] = True
    for way in ("INPUT", "OUTPUT"):
        if bpy.app.version >= (4, 0, 0):
            group.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        else:
            getattr(group, way.lower() + "s").new("NodeSocketGeometry", "Geometry")
    start, realise, end = map(group.nodes.new, ("NodeGroupInput", "GeometryNodeRealizeInstances", "NodeGroupOutput"))
    start.location.x, realise.location.x, end.location.x = -600, -400, 400
    group.links.new(start.outputs[0], realise.inputs[0])
    return group, realise.outputs[0], end.inputs[0]


def _may_have_instances(target: Any) -> bool:
    return any(each.type == "NODES" and each != modifier_of(target) for each in target.modifiers)


def replace_mesh(target: Any, aged: Any) -> None:
    """Puts another object's mesh in the place of the target's meshes. Its curves, points and volumes stay."""
    remove(target)
    group, own, output = _realising_group()
    reader = group.nodes.new("GeometryNodeObjectInfo")
    reader.inputs["Object"].default_value = aged
    result = reader.outputs["Geometry"]
    if _may_have_instances(target):
        kinds, join = map(group.nodes.new, ("GeometryNodeSeparateComponents", "GeometryNodeJoinGeometry"))
        kinds.location.x, join.location.x = -200, 200
        group.links.new(own, kinds.inputs[0])
        for socket in (result, *(each for each in kinds.outputs if each.name != "Mesh")):
            group.links.new(socket, join.inputs[0])
        result = join.outputs[0]
    group.links.new(result, output)
    _add_last(target, group)


def remove(target: Any) -> None:
    if (modifier := modifier_of(target)) is not None:
        target.modifiers.remove(modifier)


def set_shown(target: Any, is_shown: bool) -> None:
    if (modifier := modifier_of(target)) is not None:
        modifier.show_viewport = modifier.show_render = is_shown


@contextmanager
def own_shapes(objects: list[Any]) -> Iterator[list[Any]]:
    """Gives the objects as their own modifiers leave them, each with its instances as part of its mesh."""
    shown = [modifier for modifier in map(modifier_of, objects) if modifier is not None and modifier.show_viewport]
    group, own, output = _realising_group()
    group.links.new(own, output)
    added = [(each, _add_last(each, group)) for each in filter(_may_have_instances, objects)]
    for modifier in shown:
        modifier.show_viewport = False
    try:
        graph = bpy.context.evaluated_depsgraph_get()
        yield [each.evaluated_get(graph) for each in objects]
    finally:
        for each, modifier in added:
            each.modifiers.remove(modifier)
        bpy.data.node_groups.remove(group)
        for modifier in shown:
            modifier.show_viewport = True
