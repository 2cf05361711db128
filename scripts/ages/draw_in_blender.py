"""Draws the base colour of a GLB's first keyed material, flat, at each of some ages: -- GLB FOLDER SIZE YEARS...

The ages are keys of an animation.
"""
import sys
import types
from importlib import import_module
from pathlib import Path

import bpy
import numpy

# Debian's Blender 3.4 imports a GLB only with this.
setattr(numpy, "bool", bool)
package = sys.modules["patina_blender"] = types.ModuleType("patina_blender")
package.__path__ = [str(Path(__file__).resolve().parents[2] / "apps/blender/patina_blender")]
age_nodes = import_module("patina_blender.age_nodes")

glb, folder, size, *ages = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
imported = age_nodes.import_ages(Path(glb))
material = next(each for each in imported if each.type == "MESH").active_material
for each in imported:
    each.hide_render = True

tree = material.node_tree
shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
tree.links.new(shader.inputs["Base Color"].links[0].from_socket, output.inputs["Surface"])
for node in tree.nodes:
    if node.type == "UVMAP":
        node.uv_map = ""
bpy.ops.mesh.primitive_plane_add(size=1)
plane = bpy.context.object
plane.data.materials.append(material)
bpy.ops.object.camera_add(location=(0, 0, 1), rotation=(0, 0, 0))
scene = bpy.context.scene
scene.camera = bpy.context.object
scene.camera.data.type = "ORTHO"
scene.camera.data.ortho_scale = 1
scene.render.engine = "CYCLES"
scene.render.resolution_x = scene.render.resolution_y = int(size)
scene.render.dither_intensity = 0
scene.view_settings.view_transform = "Standard"
scene.cycles.samples = 1
scene.cycles.filter_width = 0.01
scene.cycles.use_denoising = False

for frame, years in enumerate(ages):
    plane[age_nodes.YEARS] = float(years)
    plane.keyframe_insert(f'["{age_nodes.YEARS}"]', frame=frame)
for frame, years in enumerate(ages):
    scene.frame_set(frame)
    scene.render.filepath = f"{folder}/{years}.png"
    bpy.ops.render.render(write_still=True)
