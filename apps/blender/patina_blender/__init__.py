"""Ages the scene's objects with Patina's programs, which run in the background."""
import bpy

from . import direction, operators, panels, programs, properties, updates

bl_info = {
    "name": "Patina",
    "description": "Ages objects: patina, rust, wear and stains",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Patina",
    "category": "Material",
}

CLASSES = [programs.Preferences, *properties.CLASSES, *operators.CLASSES, *direction.CLASSES, *panels.CLASSES]


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.patina = bpy.props.PointerProperty(type=properties.SceneSettings)
    bpy.types.Material.patina = bpy.props.PointerProperty(type=properties.MaterialSettings)
    bpy.types.Object.patina_aged = bpy.props.BoolProperty(name="Aged by Patina")
    bpy.types.Object.patina_stroke = bpy.props.PointerProperty(type=properties.StrokeSettings)
    bpy.app.handlers.load_pre.append(updates.forget)


def unregister() -> None:
    updates.forget()
    bpy.app.handlers.load_pre.remove(updates.forget)
    del bpy.types.Scene.patina, bpy.types.Material.patina, bpy.types.Object.patina_aged, bpy.types.Object.patina_stroke
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
