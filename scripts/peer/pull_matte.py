"""Has Blender's compositor pull each part of a render by its Cryptomatte.

blender -b --python-exit-code 1 -P scripts/peer/pull_matte.py -- out/
"""
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

SIZE = 96
MACHINE = Path(__file__).resolve().parents[2] / "models" / "machine.obj"


def new_compositor(scene: Any) -> tuple[Any, Any]:
    """An empty node tree, and the socket that takes its picture."""
    if bpy.app.version >= (5, 0, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Matte", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        scene.render.compositor_device = "CPU"
        return tree, tree.nodes.new("NodeGroupOutput").inputs[0]
    scene.use_nodes = True
    scene.node_tree.nodes.clear()
    return scene.node_tree, scene.node_tree.nodes.new("CompositorNodeComposite").inputs[0]


def pulled(picture: Path, layer: str, name: str) -> list[float]:
    """The matte's pixels. With no name, the picture's alpha."""
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = SIZE
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(picture.with_name(f"matte {name}.exr"))
    tree, output = new_compositor(scene)
    node = tree.nodes.new("CompositorNodeCryptomatteV2" if name else "CompositorNodeImage")
    if name:
        node.source = "IMAGE"
    node.image = bpy.data.images.load(str(picture))
    if name:
        node.layer_name = layer
        node.matte_id = name
    tree.links.new(node.outputs["Matte" if name else "Alpha"], output)
    bpy.ops.render.render(write_still=True)
    return list(bpy.data.images.load(scene.render.filepath).pixels)[::4]


def main() -> None:
    picture = Path(sys.argv[sys.argv.index("--") + 1]).resolve() / "machine.exr"
    subprocess.run(["patina", "age", str(MACHINE), "-o", str(picture), "--recipe", "dust", "--resolution", "128",
                    "--size", str(SIZE), "--transparent", "--no-ground", "--no-glb", "--quiet"], check=True)
    mattes = {name: numpy.array(pulled(picture, "CryptoObject", name)) for name in ("Frame", "Gear", "Bolts")}
    error = numpy.abs(numpy.sum(list(mattes.values()), axis=0) - pulled(picture, "", "")).max()
    print({name: f"{matte.sum():.1f} pixels" for name, matte in mattes.items()}, f"differ from alpha by {error:.4f}")
    assert all(matte.sum() > 1 for matte in mattes.values()) and error < 0.002


main()
