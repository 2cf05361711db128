"""The Patina tab of the 3D viewport's sidebar."""
# mypy: allow-subclassing-any
import textwrap
from typing import Any

import bpy

from . import strokes, updates


def _message(layout: Any, context: Any, text: str, icon: str) -> None:
    letters = max(20, int(context.region.width / context.preferences.system.ui_scale / 7) - 7)
    column = layout.box().column(align=True)
    for index, line in enumerate(textwrap.wrap(text, letters)):
        column.label(text=line, icon="BLANK1" if index else icon)


class _Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Patina"


class AgeingPanel(_Panel):
    bl_idname = "PATINA_PT_ageing"
    bl_label = "Ageing"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.patina
        row = layout.row(align=True)
        row.operator("patina.add_objects")
        row.operator("patina.remove_objects")
        layout.prop(settings, "years", slider=True)
        row = layout.row(align=True)
        row.prop(settings, "is_live", toggle=True)
        if settings.is_live:
            row.prop(settings, "last_year")
        layout.prop(settings, "climate")
        layout.prop(settings, "seed")
        row = layout.row(align=True)
        if updates.status.task:
            row.operator("patina.cancel", text=f"{updates.status.task}…", icon="CANCEL")
        else:
            row.operator("patina.update", icon="FILE_REFRESH")
        row.prop(settings, "show_aged", toggle=True, icon="HIDE_OFF" if settings.show_aged else "HIDE_ON")
        if updates.status.error:
            _message(layout, context, updates.status.error, "ERROR")
        for warning in updates.status.warnings:
            _message(layout, context, warning, "INFO")


class RecipePanel(_Panel):
    bl_idname = "PATINA_PT_recipe"
    bl_label = "Recipes"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.patina_aged

    def draw(self, context: Any) -> None:
        layout, target = self.layout, context.object
        layout.template_list(MaterialList.bl_idname, "", target, "material_slots", target, "active_material_index",
                             rows=2)
        for name in updates.status.materials_by_object.get(target.name, []):
            if name not in target.material_slots and name in bpy.data.materials:
                layout.prop(bpy.data.materials[name].patina, "recipe", text=name)
        if target.active_material is None:
            return
        settings = target.active_material.patina
        layout.prop(settings, "recipe")
        for name in ("file", "exemplar", *(("exemplar_size", "exemplar_sound") if settings.exemplar else ())):
            layout.prop(settings, name)
        for parameter in settings.parameters:
            split = layout.split(factor=0.45, align=True)
            split.label(text=parameter.name.replace("-", " ").capitalize())
            row = split.row(align=True)
            row.prop(parameter, parameter.widget, text="")
            if parameter.can_be_painted:
                paint = row.operator("patina.paint_mask", text="", icon="BRUSH_DATA",
                                     depress=parameter.mask is not None)
                paint.name_of_parameter = parameter.name
            is_changed = parameter.is_set or parameter.mask is not None
            reset = row.operator("patina.reset_parameter", text="", icon="LOOP_BACK" if is_changed else "QUESTION")
            reset.name_of_parameter, reset.help = parameter.name, parameter.help
            if parameter.mask is not None:
                layout.prop(parameter, "mask")


class DirectionPanel(_Panel):
    bl_idname = "PATINA_PT_direction"
    bl_label = "Direction"

    def draw(self, context: Any) -> None:
        layout, target = self.layout, context.object
        row = layout.grid_flow(columns=2, align=True)
        for kind, label, _ in strokes.KINDS:
            row.operator("patina.add_stroke", text=label).kind = kind
        if target is not None and not target.patina_aged and target.type in ("CURVE", "MESH", "EMPTY"):
            layout.prop(target.patina_stroke, "kind")
            for name in ("years", "width_mm") if target.patina_stroke.kind != "none" else ():
                layout.prop(target.patina_stroke, name)
        if target is None or not target.patina_aged or target.active_material is None:
            return
        settings = target.active_material.patina
        row = layout.row(align=True)
        row.operator("patina.paint_age", icon="BRUSH_DATA")
        row.prop(settings, "older", text="")
        for number, region in enumerate(settings.regions):
            box = layout.box()
            row = box.row(align=True)
            row.prop(region, "recipe")
            row.operator("patina.paint_region", text="", icon="BRUSH_DATA").number = number
            row.operator("patina.remove_region", text="", icon="X").number = number
            box.template_ID(region, "image", open="image.open")
            row = box.row()
            row.prop(region, "is_id_map")
            if region.is_id_map:
                row.prop(region, "colour", text="")
        layout.operator("patina.add_region", icon="ADD")


class MaterialList(bpy.types.UIList):
    bl_idname = "PATINA_UL_materials"

    def draw_item(self, context: Any, layout: Any, data: Any, slot: Any, icon: int, owner: Any, name: str) -> None:
        if slot.material is not None:
            layout.label(text=slot.material.name, icon="MATERIAL")
            layout.label(text=bpy.path.basename(slot.material.patina.chosen()) or "not aged")


class QualityPanel(_Panel):
    bl_idname = "PATINA_PT_quality"
    bl_label = "Options"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        for name in ("look", "resolution", "texture_size", "auto_update"):
            self.layout.prop(context.scene.patina, name)


CLASSES = [MaterialList, AgeingPanel, RecipePanel, DirectionPanel, QualityPanel]
