"""The buttons by which an artist paints masks and places strokes."""
# mypy: allow-subclassing-any
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from . import strokes, updates

_MASK_SIZE = 1024


class _OnMaterial(bpy.types.Operator):
    """Works on the active object's active material."""
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.active_material is not None

    def paint(self, context: Any, owner: Any, key: str, name: str, ground: float, brush: float) -> set[str]:
        """Starts painting the image that `owner` has under `key`. A new one is the neutral grey `ground`."""
        if not context.object.data.uv_layers:
            self.report({"ERROR"}, "A mask lies in the object's own UVs, and it has none. Unwrap it first")
            return {"CANCELLED"}
        if getattr(owner, key) is None:
            image = bpy.data.images.new(f"{context.object.active_material.name} {name}", _MASK_SIZE, _MASK_SIZE,
                                        is_data=True)
            image.generated_color = (ground, ground, ground, 1)
            setattr(owner, key, image)
        updates.cancel()
        context.scene.patina.show_aged = False
        painting = context.tool_settings.image_paint
        painting.mode, painting.canvas = "IMAGE", getattr(owner, key)
        bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
        shared = getattr(painting if bpy.app.version >= (5, 0, 0) else context.tool_settings, "unified_paint_settings")
        shared.use_unified_color, shared.color, shared.secondary_color = True, [brush] * 3, [1 - brush] * 3
        return {"FINISHED"}


class PaintMask(_OnMaterial):
    """Paint where this applies: white is its whole value, and black is 0. Then press Update"""
    bl_idname = "patina.paint_mask"
    bl_label = "Paint"
    __annotations__ = {"name_of_parameter": StringProperty()}

    def execute(self, context: Any) -> set[str]:
        parameter = context.object.active_material.patina.parameters[self.name_of_parameter]
        return self.paint(context, parameter, "mask", parameter.name, ground=1, brush=0)


class PaintAge(_OnMaterial):
    """Paint white where it is older, up to 4 times, and black where it is new. Then press Update"""
    bl_idname = "patina.paint_age"
    bl_label = "Paint Age"

    def execute(self, context: Any) -> set[str]:
        return self.paint(context, context.object.active_material.patina, "older", "age", ground=0.5, brush=1)


class AddRegion(_OnMaterial):
    """Give some of this material another recipe, by a painted mask or by a colour of an ID map"""
    bl_idname = "patina.add_region"
    bl_label = "Add Region"

    def execute(self, context: Any) -> set[str]:
        context.object.active_material.patina.regions.add()
        return {"FINISHED"}


class PaintRegion(_OnMaterial):
    """Paint the region white. Then press Update"""
    bl_idname = "patina.paint_region"
    bl_label = "Paint"
    __annotations__ = {"number": IntProperty()}

    def execute(self, context: Any) -> set[str]:
        region = context.object.active_material.patina.regions[self.number]
        return self.paint(context, region, "image", "region", ground=0, brush=1)


class RemoveRegion(_OnMaterial):
    """Give the region back to the material's own recipe"""
    bl_idname = "patina.remove_region"
    bl_label = "Remove Region"
    __annotations__ = {"number": IntProperty()}

    def execute(self, context: Any) -> set[str]:
        context.object.active_material.patina.regions.remove(self.number)
        if context.scene.patina.auto_update:
            updates.request()
        return {"FINISHED"}


class AddStroke(bpy.types.Operator):
    """Draw a scratch on the objects and press Update, or put one of the others at the 3D cursor"""
    bl_idname = "patina.add_stroke"
    bl_label = "Add Stroke"
    bl_options = {"UNDO"}
    __annotations__ = {"kind": EnumProperty(name="Kind", items=strokes.KINDS)}

    def execute(self, context: Any) -> set[str]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        name = self.kind.capitalize()
        curve = bpy.data.curves.new(name, "CURVE") if self.kind == "scratch" else None
        stroke = bpy.data.objects.new(name, curve)
        context.collection.objects.link(stroke)
        stroke.hide_render = stroke.show_in_front = True
        stroke.patina_stroke.kind, stroke.patina_stroke.years = self.kind, context.scene.patina.years / 2
        for each in context.selected_objects:
            each.select_set(False)
        stroke.select_set(True)
        context.view_layer.objects.active = stroke
        if curve is None:
            stroke.location, stroke.empty_display_size = context.scene.cursor.location, 0.05
            return {"FINISHED"}
        curve.dimensions = "3D"
        context.tool_settings.curve_paint_settings.depth_mode = "SURFACE"
        updates.cancel()
        bpy.ops.object.mode_set(mode="EDIT")
        if context.area is not None and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name="builtin.draw")
        return {"FINISHED"}


CLASSES = [PaintMask, PaintAge, AddRegion, PaintRegion, RemoveRegion, AddStroke]
