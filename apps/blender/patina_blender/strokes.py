"""Scratches, chips, dents and leaks, which are curves, empties or meshes that the user has marked as such."""
from pathlib import Path
from typing import Any

import bpy

KINDS = [("scratch", "Scratch", "A line through the coats, which then rusts and bleeds"),
         ("chip", "Chip", "A patch where the coats are knocked off"),
         ("dent", "Dent", "A hollow, in which the coats crack"),
         ("leak", "Leak", "Water runs down from here, and stains")]


def stroke_objects(scene: Any) -> list[Any]:
    return sorted((each for each in scene.objects if each.patina_stroke.kind != "none"),
                  key=lambda each: str(each.name))


def _shape(evaluated: Any) -> tuple[list[Any], list[Any]]:
    """Its points in the world, and its edges."""
    if evaluated.type not in ("CURVE", "MESH"):
        return [evaluated.matrix_world.translation], []
    mesh = evaluated.to_mesh()
    try:
        if mesh is None:
            return [], []
        return ([evaluated.matrix_world @ vertex.co for vertex in mesh.vertices],
                [tuple(edge.vertices) for edge in mesh.edges])
    finally:
        evaluated.to_mesh_clear()


def write_strokes(scene: Any, folder: Path) -> list[str]:
    """In glTF's axes, as the model is. Returns the flag that names them, if there are any."""
    graph, count = bpy.context.evaluated_depsgraph_get(), 0
    lines = []
    for each in stroke_objects(scene):
        stroke, (points, edges) = each.patina_stroke, _shape(each.evaluated_get(graph))
        width = f"_{stroke.width_mm:.2f}mm" if stroke.width_mm > 0 else ""
        lines.append(f"o {stroke.kind}@{stroke.years:.2f}{width} ({' '.join(each.name.replace('#', ' ').split())})")
        lines += [f"v {x:.9g} {z:.9g} {-y:.9g}" for x, y, z in points]
        lines += [f"l {count + start + 1} {count + end + 1}" for start, end in edges]
        count += len(points)
    (folder / "strokes.obj").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return ["--strokes=strokes.obj"] if count else []
