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
    if not chosen:
        raise Failure("Choose a recipe for a material")
    flags: list[str] = []
    for ours, settings in chosen.items():
        if settings.chosen():
            _write_recipe(settings, contested, folder / f"{ours}.toml", flags)
            flags.append(f"--part={ours}*={ours}.toml")
        if settings.chosen() and settings.exemplar:
            flags += [f"--exemplar={ours}*={bpy.path.abspath(settings.exemplar)}",
                      f"--exemplar-size={ours}*={settings.exemplar_size:.6g}m",
                      f"--exemplar-sound={ours}*={settings.exemplar_sound}"]
        for region in filter(lambda each: each.image is not None, settings.regions):
            mask = _write_mask(region.image, folder / f"region{len(flags)}.png", region.is_id_map)
            flags.append(f"--part={ours}*&{mask}{region.selector()}={region.recipe.strip() or 'none'}")
        if settings.older is not None:
            flags.append(f"--older={ours}*&{_write_mask(settings.older, folder / f'older{len(flags)}.png')}")
    return flags


def _write_recipe(settings: Any, contested: set[str], file: Path, flags: list[str]) -> None:
    lines = [f"include = {_quoted(settings.chosen())}", "[parameters]"]
    for parameter in settings.parameters:
        value = parameter.value()
        if parameter.mask is not None and parameter.can_be_painted:
            name = f"painted{len(flags)}"
            flags.append(f"--mask={name}={_write_mask(parameter.mask, file.with_name(name + '.png'))}")
            value = f"({value}) * {name}"
        elif not (parameter.is_set or parameter.is_tint and parameter.name in contested):
            continue
        lines.append(f"{_quoted(parameter.name)} = {_quoted(value)}")
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _write_mask(image: Any, file: Path, is_colour: bool = False) -> str:
    """Its pixels as they are now, saved or not. Returns the file's name."""
    if not all(image.size):
        raise Failure(f"The mask {image.name} has no pixels; its file may be missing")
    pixels = numpy.empty(len(image.pixels), numpy.float32)
    image.pixels.foreach_get(pixels)
    if is_colour and image.is_float and not image.colorspace_settings.is_data:
        pixels = numpy.where(pixels > 0.0031308, 1.055 * pixels.clip(0) ** (1 / 2.4) - 0.055, 12.92 * pixels)
    copy = bpy.data.images.new("Patina", *image.size, alpha=True, is_data=True)
    try:
        copy.pixels.foreach_set(pixels)
        copy.filepath_raw, copy.file_format = str(file), "PNG"
        copy.save()
    finally:
        bpy.data.images.remove(copy)
    return file.name
