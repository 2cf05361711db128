"""What the add-on's tests share."""
import os
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy


def shown_materials(target: Any) -> list[Any]:
    shape = target.evaluated_get(bpy.context.evaluated_depsgraph_get())
    used = sorted({face.material_index for face in shape.data.polygons})
    return [shape.material_slots[index].material.original for index in used]


def rendered(target: Any, side: int = 16) -> Any:
    """From straight above, in rows from -Y. The view is 2 m across."""
    camera = bpy.data.objects["Camera"]
    camera.location, camera.rotation_euler = (target.location.x, target.location.y, 20), (0, 0, 0)
    return drawn(2, side)


def drawn(across: float, side: int) -> Any:
    """What the camera sees without perspective, as Cycles draws it under a white sky."""
    scene, camera = bpy.context.scene, bpy.data.objects["Camera"]
    camera.data.type, camera.data.ortho_scale = "ORTHO", across
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = os.path.join(bpy.app.tempdir, "picture.exr")
    bpy.data.objects["Light"].hide_render = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    pixels = numpy.array(image.pixels[:]).reshape(side, side, 4)[:, :, :3]
    bpy.data.images.remove(image)
    return pixels


def date_of(name: str) -> int:
    return next(Path(bpy.app.tempdir).glob(f"patina-*/{name}")).stat().st_mtime_ns


def write_recipe(text: str, name: str = "recipe.toml") -> str:
    file = Path(bpy.app.tempdir) / name
    file.write_text(text)
    return str(file)


def coat(material: str, thickness: str = "100um") -> str:
    """A recipe's file."""
    return write_recipe(f'[[step]]\nop = "coat"\nlayer = "{material}"\nthickness = "{thickness}"\n', f"{material}.toml")


class AddonCase(unittest.TestCase):
    """Starts with Blender's first scene, whose cube is to be aged."""

    def setUp(self) -> None:
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        self.cube, self.settings = bpy.data.objects["Cube"], bpy.context.scene.patina
        self.paint = self.cube.active_material
        self.settings.resolution = self.settings.texture_size = 64
        self.settings.is_live = False
        bpy.ops.patina.add_objects()
