"""Compares the mean radiance of a matte and a rough metal ball in patina-render and in Cycles.

    blender -b --python-exit-code 1 -P scripts/peer/compare_render.py -- OUT/ PANORAMA.hdr...

Patina's programs must be on PATH. Cycles' materials are built from its own nodes, so the export plays no part. Prints a
Markdown table, and fails if a difference passes the limit.
"""
import argparse
import sys
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import cycles_scene  # noqa: E402
from both_renderers import patina, render_both  # noqa: E402

LIMIT = 0.03
SIZE, SAMPLES, FOCAL_LENGTH_MM = 64, 256, 70
BALL = Path(__file__).parent.parent.parent / "models" / "sphere.obj"
ALBEDO, ROUGHNESS, N, K = 0.5, 0.4, 0.2, 3.0
MATERIALS = {
    "matte": f"colour = '{ALBEDO},{ALBEDO},{ALBEDO}'\nhiding-thickness = '1um'\ngloss = 0\n",
    "metal": f"n = [{N}, {N}, {N}]\nk = [{K}, {K}, {K}]\nroughness = {ROUGHNESS}\n",
}


def cycles_material(name: str) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes = material.node_tree.nodes
    if name == "matte":
        shader, grey = nodes.new("ShaderNodeBsdfDiffuse"), ALBEDO
    else:
        # Cycles 3.4 has no conductor's Fresnel. This metal's stays within 0.3% of its head-on value up to 75 degrees.
        shader, grey = nodes.new("ShaderNodeBsdfGlossy"), ((N - 1) ** 2 + K ** 2) / ((N + 1) ** 2 + K ** 2)
        shader.distribution, shader.inputs["Roughness"].default_value = "MULTI_GGX", ROUGHNESS
    shader.inputs["Color"].default_value = (grey, grey, grey, 1)
    material.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def mean_radiances(folder: Path, name: str, panorama: Path) -> list[float]:
    """Ours and Cycles', over the ball."""
    cycles_scene.load_glb(folder / "ball.mesh.glb")
    for mesh in bpy.data.meshes:
        mesh.materials.clear()
        mesh.materials.append(cycles_material(name))
    pictures = render_both(folder / f"{name}.exr", folder / f"{panorama.stem}.{name}", panorama, SIZE, SAMPLES,
                           FOCAL_LENGTH_MM)
    return [float(pixels[..., :3].mean() / pixels[..., 3].mean()) for pixels in pictures]


def main() -> None:
    parser = argparse.ArgumentParser(prog="compare_render.py", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the maps and the pictures")
    parser.add_argument("panoramas", type=Path, nargs="+")
    options = parser.parse_args(cycles_scene.script_arguments())

    surface = options.folder / "ball.exr"
    patina("preprocess", BALL, "-o", surface, "--resolution", 64, "--maps", "incline")
    rows = []
    for name, text in MATERIALS.items():
        material = options.folder / f"{name}.toml"
        material.write_text(text + "grit = 0\nmottle = 0\n")
        patina("grow", surface, "-o", material.with_suffix(".exr"), "--base", material)
        rows += [(name, file.name, mean_radiances(options.folder, name, file)) for file in options.panoramas]

    print("| Ball | Panorama | Patina | Cycles | Difference |\n|---|---|---|---|---|")
    for name, panorama, (ours, theirs) in rows:
        print(f"| {name} | {panorama} | {ours:.4f} | {theirs:.4f} | {ours / theirs - 1:+.1%} |")
    if any(abs(ours / theirs - 1) > LIMIT for _, _, (ours, theirs) in rows):
        sys.exit(f"a difference is over {LIMIT:.0%}")


main()
