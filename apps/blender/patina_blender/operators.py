"""The panel's buttons."""
# mypy: allow-subclassing-any
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from . import display, live, modifiers, updates


def _selected_meshes(context: Any) -> list[Any]:
    return [each for each in context.selected_objects if each.type == "MESH"]


class AddObjects(bpy.types.Operator):
    """Age the selected objects. They shelter and stain each other"""
    bl_idname = "patina.add_objects"
    bl_label = "Age Selected"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        if not _selected_meshes(context):
            self.report({"ERROR"}, "Select a mesh object first")
            return {"CANCELLED"}
        for each in _selected_meshes(context):
            each.patina_aged = True
            # A recipe belongs to a material.
            if not any(slot.material for slot in each.material_slots):
                each.active_material = bpy.data.materials.new(each.name)
        if context.scene.patina.auto_update:
            updates.request()
        return {"FINISHED"}


class RemoveObjects(bpy.types.Operator):
    """Give the selected objects back as they were"""
    bl_idname = "patina.remove_objects"
    bl_label = "Restore Selected"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        for each in _selected_meshes(context):
            each.patina_aged = False
            modifiers.remove(each)
            live.untie(each)
        display.remove_unused()
        return {"FINISHED"}


class Update(bpy.types.Operator):
    """Age the objects as they are now. It bakes again only if they or their materials have changed"""
    bl_idname = "patina.update"
    bl_label = "Update"
    __annotations__ = {
        "wait": BoolProperty(name="Wait", options={"SKIP_SAVE"}, description="Return only when it is done"),
    }

    def execute(self, context: Any) -> set[str]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.scene.patina.show_aged = True
        # Blender doesn't keep a painted image unless it is saved or packed.
        for material in bpy.data.materials:
            for mask in material.patina.images():
                if mask.is_dirty and (mask.packed_file or not mask.filepath):
                    mask.pack()
        updates.read_objects_again()
        if not (self.wait or bpy.app.background):
            updates.request()
            return {"FINISHED"}
        updates.update_and_wait()
        if updates.status.error:
            self.report({"ERROR"}, updates.status.error)
        return {"CANCELLED"} if updates.status.error else {"FINISHED"}


class Cancel(bpy.types.Operator):
    """Stop the programs"""
    bl_idname = "patina.cancel"
    bl_label = "Cancel"

    def execute(self, context: Any) -> set[str]:
        updates.cancel()
        return {"FINISHED"}


class ResetParameter(bpy.types.Operator):
    bl_idname = "patina.reset_parameter"
    bl_label = "Reset"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"name_of_parameter": StringProperty(), "help": StringProperty()}

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{properties.help}.\nClick to go back to the recipe's own value"

    def execute(self, context: Any) -> set[str]:
        settings = context.object.active_material.patina
        parameter = settings.parameters[self.name_of_parameter]
        parameter.is_set, parameter.mask = False, None
        settings.read_recipe()
        return {"FINISHED"}


CLASSES = [AddObjects, RemoveObjects, Update, Cancel, ResetParameter]
