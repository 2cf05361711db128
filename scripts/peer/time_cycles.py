"""Times one Cycles bake or render of a GLB, for scripts/speed/benchmark.py. Prints the seconds of that call alone."""
import argparse
import sys
import time
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import cycles_scene  # noqa: E402


def parse_point(text: str) -> cycles_scene.Point:
    x, y, z = (float(part) for part in text.split(","))
    return x, y, z


def bake(options: argparse.Namespace) -> float:
    """Ambient occlusion at any distance. Alpha is 1 on the texels that were baked."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.seed = options.samples, options.seed
    scene.cycles.use_adaptive_sampling = scene.cycles.use_denoising = False
    scene.world = bpy.data.worlds.new("World")
    scene.world.light_settings.distance = 1e9

    image = bpy.data.images.new("Occlusion", options.size, options.size, alpha=True, float_buffer=True)
    image.generated_color = (0, 0, 0, 0)
    material = bpy.data.materials.new("Target")
    material.use_nodes = True
    target = material.node_tree.nodes.active = material.node_tree.nodes.new("ShaderNodeTexImage")
    target.image = image
    for item in scene.objects:
        item.select_set(item.type == "MESH")
        if item.type == "MESH":
            item.data.materials.clear()
            item.data.materials.append(material)
            bpy.context.view_layer.objects.active = item

    start = time.perf_counter()
    bpy.ops.object.bake(type="AO", margin=0, use_clear=False)
    seconds = time.perf_counter() - start
    image.filepath_raw, image.file_format = str(options.output), "OPEN_EXR"
    image.save()
    return seconds


def still(options: argparse.Namespace) -> float:
    _, diagonal = cycles_scene.scene_bounds()
    floor = min((item.matrix_world @ vertex.co).z
                for item in bpy.context.scene.objects if item.type == "MESH" for vertex in item.data.vertices)
    bpy.ops.mesh.primitive_plane_add(size=200 * diagonal, location=(0, 0, floor))
    ground = bpy.data.materials.new("Ground")
    ground.use_nodes = True
    diffuse = ground.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = (0.216, 0.216, 0.216, 1)
    ground.node_tree.links.new(diffuse.outputs[0], ground.node_tree.nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(ground)
    cycles_scene.set_environment(options.env)
    cycles_scene.set_camera(options.camera_position, options.look_at, options.focal_length)

    start = time.perf_counter()
    cycles_scene.render(options.output, options.size, options.size, options.samples, seed=options.seed)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="time_cycles.py", description=__doc__)
    parser.add_argument("work", choices=["bake", "still"])
    parser.add_argument("glb", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--size", type=int, required=True)
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--env", type=Path)
    parser.add_argument("--camera-position", type=parse_point)
    parser.add_argument("--look-at", type=parse_point)
    parser.add_argument("--focal-length", type=float)
    options = parser.parse_args(cycles_scene.script_arguments())
    cycles_scene.load_glb(options.glb)
    print("seconds:", (bake if options.work == "bake" else still)(options))


main()
