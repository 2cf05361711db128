"""Builds and renders a Cycles scene inside Blender, with points given as Patina takes them: +Y up."""
import sys
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy
import numpy.typing

Point = tuple[float, float, float]
Pixels = numpy.typing.NDArray[numpy.float32]


def script_arguments() -> list[str]:
    """What follows `--` on Blender's command line."""
    return sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else []


def to_blender(point: Point) -> Any:
    return mathutils.Vector((point[0], -point[2], point[1]))


def load_glb(file: Path) -> None:
    """Starts a new scene that holds only the file's objects."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Blender 3.4's importer uses an alias that Debian's NumPy no longer has.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=str(file))


def scene_bounds() -> tuple[Point, float]:
    """The centre of all meshes, and the length of their box's diagonal."""
    corners = numpy.array([item.matrix_world @ mathutils.Vector(corner)
                           for item in bpy.context.scene.objects if item.type == "MESH" for corner in item.bound_box])
    low, high = corners.min(axis=0), corners.max(axis=0)
    x, y, z = (float(value) for value in (low + high) / 2)
    return (x, z, -y), float(numpy.linalg.norm(high - low))


def set_environment(file: Path) -> None:
    """Lights the scene with a panorama, which Blender and patina-render turn the same way."""
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    panorama = nodes.new("ShaderNodeTexEnvironment")
    panorama.image = bpy.data.images.load(str(file.resolve()))
    links.new(panorama.outputs["Color"], nodes["Background"].inputs["Color"])


def set_camera(position: Point, look_at: Point, focal_length_mm: float, film_back_mm: float = 36) -> None:
    """The film back spans the picture's width."""
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location = to_blender(position)
    view = to_blender(look_at) - camera.location
    camera.rotation_euler = view.to_track_quat("-Z", "Y").to_euler()
    camera.data.lens, camera.data.sensor_width, camera.data.sensor_fit = focal_length_mm, film_back_mm, "HORIZONTAL"
    camera.data.clip_start, camera.data.clip_end = view.length / 100, view.length * 100
    bpy.context.scene.collection.objects.link(camera)
    bpy.context.scene.camera = camera


def render(file: Path, width: int, height: int, samples: int, bounces: int = 6, seed: int = 0) -> None:
    """Writes a linear EXR file with a transparent background. Nothing is clamped, adapted or denoised."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = width, height, 100
    scene.render.film_transparent = True
    scene.render.image_settings.file_format, scene.render.image_settings.color_mode = "OPEN_EXR", "RGBA"
    scene.render.filepath = str(file.resolve())
    cycles = scene.cycles
    cycles.samples, cycles.seed = samples, seed
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = bounces
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    bpy.ops.render.render(write_still=True)


def read_pixels(file: Path) -> Pixels:
    """Rows of RGBA, from the top. An EXR file must have no passes."""
    image = bpy.data.images.load(str(file.resolve()))
    values = numpy.empty(len(image.pixels), numpy.float32)
    image.pixels.foreach_get(values)
    return values.reshape(image.size[1], image.size[0], 4)[::-1]
