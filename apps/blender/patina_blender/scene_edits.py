"""Lets Blender's glTF importer and exporter run without a trace in the user's file."""
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy

# Marks the data that we made.
OURS = "patina_made"
_KINDS = ("objects", "meshes", "materials", "images", "node_groups", "collections")


def all_data() -> set[Any]:
    return {block for kind in _KINDS for block in getattr(bpy.data, kind)}


@contextmanager
def borrowed_selection() -> Iterator[None]:
    """Nothing is selected within it."""
    layer = bpy.context.view_layer
    active, selected = layer.objects.active, [each for each in layer.objects if each.select_get()]
    # The glTF add-on of Blender 3.4 uses a name that the NumPy of its Debian package has dropped.
    lacks_bool = "bool" not in vars(numpy)
    if lacks_bool:
        setattr(numpy, "bool", bool)
    for each in selected:
        each.select_set(False)
    try:
        yield
    finally:
        if lacks_bool:
            delattr(numpy, "bool")
        layer.update()
        for each in layer.objects:
            each.select_set(each in selected)
        layer.objects.active = active
