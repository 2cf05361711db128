"""Shows any age of a GLB that holds them all, by each object's properties `patina_years` and `patina_seed`.

Blender's importer makes a material of the last age. Its image nodes are replaced by a blend of all the keys.
"""
import json
import re
import struct
from pathlib import Path
from typing import Any, Callable, Iterable, Optional

import bpy

from . import age_logic

EXTENSION = "PATINA_materials_ages"
YEARS = "patina_years"
SEED = "patina_seed"
OPERATIONS = {"min": "MINIMUM", "max": "MAXIMUM", "sin": "SINE"}


class AgesFile:
    """The GLB's keys. Each of its images is loaded once."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document = json.loads(data[20:20 + length])
        self.buffer = memoryview(data)[28 + length:]
        self.keys = [material["extensions"][EXTENSION] for material in self.document.get("materials", [])
                     if EXTENSION in material.get("extensions", {})]
        self.images: dict[str, Any] = {}

    def stored_image(self, info: dict[str, int]) -> Any:
        texture = self.document["textures"][info["index"]]
        return self.document["images"][texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]]

    def imported_node(self, tree: Any, infos: list[dict[str, int]]) -> Optional[Any]:
        """The importer's node for one of these textures. Its image is taken for that texture's."""
        for node in tree.nodes:
            name = re.sub(r"\.\d{3}$", "", node.image.name) if node.type == "TEX_IMAGE" and node.image else None
            if name and any(self.stored_image(info)["name"] == name for info in infos):
                self.images.setdefault(name, node.image)
                return node
        return None

    def image(self, info: dict[str, int], is_colour: bool) -> Any:
        stored = self.stored_image(info)
        if stored["name"] not in self.images:
            view = self.document["bufferViews"][stored["bufferView"]]
            data = bytes(self.buffer[view["byteOffset"]:][:view["byteLength"]])
            image = self.images[stored["name"]] = bpy.data.images.new(stored["name"], 1, 1)
            image.pack(data=data, data_len=len(data))
            image.source = "FILE"
            image.colorspace_settings.is_data = not is_colour
        self.images[stored["name"]].alpha_mode = "CHANNEL_PACKED"
        return self.images[stored["name"]]


def feed(tree: Any, socket: Any, value: Any) -> None:
    if isinstance(value, (int, float)):
        socket.default_value = value
    else:
        tree.links.new(value, socket)


def logic_group(function: Callable[..., age_logic.Term]) -> Any:
    """A node group that works the function out, which all materials share."""
    name = f"Patina {function.__name__.replace('_', ' ')}"
    if name in bpy.data.node_groups:
        return bpy.data.node_groups[name]
    group = bpy.data.node_groups.new(name, "ShaderNodeTree")
    parameters = function.__code__.co_varnames[:function.__code__.co_argcount]
    for port, side in [*((each, "INPUT") for each in parameters), ("result", "OUTPUT")]:
        if hasattr(group, "interface"):
            group.interface.new_socket(port, in_out=side, socket_type="NodeSocketFloat")
        else:
            (group.inputs if side == "INPUT" else group.outputs).new("NodeSocketFloat", port)
    nodes = Nodes(group)
    given = nodes.add("NodeGroupInput", []).outputs
    result = function(*(age_logic.Term(nodes.math, given[each]) for each in parameters))
    nodes.add("NodeGroupOutput", [result.value])
    return group


class Nodes:
    """Adds nodes to a tree, in columns to the left of what is there."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.count = 0

    def add(self, kind: str, inputs: list[Any], **settings: Any) -> Any:
        node = self.tree.nodes.new(kind)
        node.location = (-4000 + 300 * (self.count // 8), -220 * (self.count % 8))
        self.count += 1
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            feed(self.tree, socket, value)
        return node

    def math(self, operation: str, operands: list[Any]) -> Any:
        return self.add("ShaderNodeMath", operands, operation=OPERATIONS.get(operation, operation.upper())).outputs[0]

    def call(self, function: Callable[..., age_logic.Term], *arguments: Any) -> Any:
        return self.add("ShaderNodeGroup", list(arguments), node_tree=logic_group(function)).outputs[0]

    def mix(self, weight: Any, early: Any, late: Any) -> Any:
        return self.add("ShaderNodeMixRGB", [weight, early, late]).outputs[0]

    def channels(self, value: Any) -> Any:
        return self.add("ShaderNodeSeparateXYZ", [value]).outputs

    def local_age(self, keys: dict[str, Any]) -> Any:
        years, seed = (self.add("ShaderNodeAttribute", [], attribute_type="INSTANCER", attribute_name=name).outputs[2]
                       for name in (YEARS, SEED))
        x, y, z = self.channels(self.add("ShaderNodeTexCoord", []).outputs["Object"])
        # In glTF's axes, so that a seed gives the same pattern as in other engines.
        return self.call(age_logic.local_age, years, seed, keys["years"][0], keys["size"], x, z,
                         self.math("multiply", [y, -1.0]))


def blend_keys(tree: Any, file: AgesFile, keys: dict[str, Any]) -> None:
    plain = {kind: file.imported_node(tree, keys[kind]) for kind in ("baseColor", "surface", "normal")}
    uv = [link.from_socket for node in plain.values() if node for link in node.inputs["Vector"].links][:1]
    nodes = Nodes(tree)

    def texture(kind: str, key: int) -> Any:
        image = file.image(keys[kind][key], kind == "baseColor")
        return nodes.add("ShaderNodeTexImage", uv, image=image, extension="EXTEND").outputs

    age = nodes.local_age(keys)
    colour, opacity = texture("baseColor", 0)
    surface = texture("surface", 0)[0]
    relief = nodes.add("ShaderNodeValue", []).outputs[0]
    relief.default_value = 0
    for key in range(1, len(keys["years"])):
        mean, spread, next_relief = nodes.channels(texture("timing", key)[0])
        weight = nodes.call(age_logic.key_weight, age, keys["years"][key - 1], keys["years"][key], mean, spread)
        next_colour, next_opacity = texture("baseColor", key)
        colour = nodes.mix(weight, colour, next_colour)
        opacity = nodes.mix(weight, opacity, next_opacity)
        surface = nodes.mix(weight, surface, texture("surface", key)[0])
        relief = nodes.mix(weight, relief, next_relief)
    normal = nodes.mix(relief, texture("normal", 0)[0], texture("normal", 1)[0])

    for kind, blends in (("baseColor", [colour, opacity]), ("surface", [surface]), ("normal", [normal])):
        if (node := plain[kind]) is None:
            continue
        for output, blend in zip(node.outputs, blends):
            for socket in [link.to_socket for link in output.links]:
                tree.links.new(blend, socket)
        tree.nodes.remove(node)
    for shader in [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]:
        level = shader.inputs.get("Specular IOR Level") or shader.inputs["Specular"]
        tree.links.new(nodes.math("multiply", [nodes.channels(surface)[0], 0.5]), level)
        # The importer has put the last age's mean sheen in the tint.
        tint = shader.inputs["Specular Tint"]
        tint.default_value = (1, 1, 1, 1) if tint.type == "RGBA" else 0
    tree.nodes.new("NodeFrame").name = EXTENSION


def apply_ages(glb: Path, materials: Iterable[Any]) -> list[float]:
    """Rebuilds those of the materials that were imported from the GLB's keyed ones. Returns the keys' ages, if any."""
    file = AgesFile(Path(glb))
    for material in materials:
        tree = material.node_tree
        if tree is None or EXTENSION in tree.nodes:
            continue
        keys = next((each for each in file.keys if file.imported_node(tree, each["baseColor"])), None)
        if keys is not None:
            blend_keys(tree, file, keys)
    return [float(years) for years in file.keys[0]["years"]] if file.keys else []


def import_ages(glb: Path) -> list[Any]:
    """Imports the GLB at its last age. Returns its objects."""
    earlier = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(glb))
    objects = [each for each in bpy.data.objects if each not in earlier]
    years = apply_ages(glb, {slot.material for each in objects for slot in each.material_slots if slot.material})
    for each in objects if years else []:
        each[YEARS] = years[-1]
        each[SEED] = 0
        each.id_properties_ui(YEARS).update(min=years[0], max=years[-1])
    return objects
