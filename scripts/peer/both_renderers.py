"""Renders one view in Patina and in Cycles."""
import subprocess
from pathlib import Path
from typing import Any

import cycles_scene


def patina(*arguments: object) -> None:
    subprocess.run(["patina", *map(str, arguments), "--quiet"], check=True)


def render_both(thickness_map: Path, stem: Path, panorama: Path, size: int, samples: int,
                focal_length_mm: float) -> list[Any]:
    """The pixels of Patina's picture of the map, and of Cycles' picture of the scene that is loaded."""
    centre, diagonal = cycles_scene.scene_bounds()
    eye = (centre[0] + 0.5 * diagonal, centre[1] + 0.2 * diagonal, centre[2] + 1.2 * diagonal)
    cycles_scene.set_camera(eye, centre, focal_length_mm)
    cycles_scene.set_environment(panorama)
    ours, theirs = (Path(f"{stem}.{renderer}.exr") for renderer in ("patina", "cycles"))
    cycles_scene.render(theirs, size, size, samples)
    patina("render", thickness_map, "-o", ours, "--env", panorama, "--size", size, "--samples", samples,
           "--camera-position=" + ",".join(map(str, eye)), "--look-at=" + ",".join(map(str, centre)),
           "--focal-length", focal_length_mm, "--no-ground", "--transparent", "--no-passes")
    return [cycles_scene.read_pixels(file) for file in (ours, theirs)]
