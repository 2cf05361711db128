"""What the user has chosen for the materials, as files and flags for the programs."""
import json
from pathlib import Path
from typing import Any

import bpy
import numpy

from .programs import Failure


def write_recipes(materials: dict[str, str], folder: Path) -> list[str]:
    """A recipe for each material, and the masks. Returns the flags that name them."""
    chosen = {ours: bpy.data.materials[theirs].patina for ours, theirs in materials.items()
              if bpy.data.materials[theirs].patina.is_aged()}
    for settings in chosen.values():
        settings.read_recipe()
    # A colour reaches every part that gives none of its own, so each gives the one that its panel shows.
    contested = {parameter.name for settings in chosen.values() for parameter in settings.parameters
                 if parameter.is_set and parameter.is_tint}
    flags: list[str] = []
    for ours, settings in chosen.items():
        lines = [f"include = {_quoted(settings.chosen())}", "[parameters]"]
        for parameter in settings.parameters:
            value = parameter.value()
            if parameter.mask is not None and parameter.can_be_painted:
                mask = f"painted{len(flags)}"
                _write_mask(parameter.mask, folder / f"{mask}.png")
                flags.append(f"--mask={mask}={mask}.png")
                value = f"({value}) * {mask}"
            elif not (parameter.is_set or parameter.is_tint and parameter.name in contested):
                continue
            lines.append(f"{_quoted(parameter.name)} = {_quoted(value)}")
        (folder / f"{ours}.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")
        flags.append(f"--part={ours}*={ours}.toml")
    if not flags:
        raise Failure("Choose a recipe for a material")
    return flags


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _write_mask(image: Any, file: Path) -> None:
    """Its pixels as they are now, saved or not."""
    if not all(image.size):
        raise Failure(f"The mask {image.name} has no pixels; its file may be missing")
    pixels = numpy.empty(len(image.pixels), numpy.float32)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("Patina", *image.size, alpha=True, is_data=True)
    try:
        copy.pixels.foreach_set(pixels)
        copy.filepath_raw, copy.file_format = str(file), "PNG"
        copy.save()
    finally:
        bpy.data.images.remove(copy)
