"""What the user chooses, which is saved in the .blend file."""
# mypy: allow-subclassing-any
import functools
import re
from typing import Any

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty,
                       PointerProperty, StringProperty)

from . import programs, strokes, updates


@functools.lru_cache
def _presets(program: str) -> Any:
    return programs.listed()


def _suggestions(topic: str) -> list[tuple[str, str]]:
    try:
        return [(each["name"], each["description"]) for each in _presets(programs.find_patina())[topic]]
    except programs.Failure:
        return []


_is_quiet = False


def _set_quietly(owner: Any, name: str, value: Any) -> None:
    """So that it doesn't count as an edit."""
    global _is_quiet
    _is_quiet = True
    try:
        setattr(owner, name, value)
    finally:
        _is_quiet = False


def _changed(self: Any, context: Any) -> None:
    if not _is_quiet and context.scene.patina.auto_update:
        updates.request()


def _edited(self: Any, context: Any) -> None:
    if not _is_quiet:
        _set_quietly(self, "number", min(max(self.number, self.lowest), self.highest))
        self.is_set = True


def _hexadecimal(colour: Any) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


class Parameter(bpy.types.PropertyGroup):
    """One of a recipe's parameters. `widget` names the property that holds its value."""
    __annotations__ = {
        "widget": StringProperty(),
        "can_be_painted": BoolProperty(),
        "is_tint": BoolProperty(),
        "lowest": FloatProperty(default=-1e30),
        "highest": FloatProperty(default=1e30),
        "help": StringProperty(),
        "is_set": BoolProperty(name="Set", description="Use this value, and not the recipe's own", update=_changed),
        "number": FloatProperty(name="Value", soft_min=0, step=5, update=_edited),
        "colour": FloatVectorProperty(name="Colour", subtype="COLOR_GAMMA", min=0, max=1, default=(0.5, 0.5, 0.5),
                                      update=_edited),
        "text": StringProperty(name="Value", description="A length with its unit, or an expression", update=_edited),
        "mask": PointerProperty(name="Mask", type=bpy.types.Image, update=_changed,
                                description="Scales the value, in the object's own UVs"),
    }

    def declare(self, declared: dict[str, Any]) -> None:
        """Takes a declaration of `patina list --json`. A value that the user has set stays."""
        kind, value = declared["type"], declared["value"]
        self.help = f"{declared['help']} [{declared['kind']}]"
        self.can_be_painted = kind in ("number", "mask")
        self.is_tint = kind == "colour"
        self.lowest, self.highest = declared.get("range", (-1e30, 1e30))
        is_plain = self.can_be_painted and value.lstrip("-").replace(".", "", 1).isdigit()
        widget = "colour" if kind in ("colour", "material") else "number" if is_plain else "text"
        if self.is_set and widget == self.widget:
            return
        self.widget: str = widget
        _set_quietly(self, "is_set", False)
        if widget != "colour":
            _set_quietly(self, widget, float(value) if is_plain else value)
        elif re.search("#[0-9a-fA-F]{6}$", value):
            _set_quietly(self, "colour", [byte / 255 for byte in bytes.fromhex(value.rpartition("#")[2])])

    def value(self) -> str:
        if self.widget == "colour":
            return _hexadecimal(self.colour)
        return f"{self.number:.6g}" if self.widget == "number" else str(self.text)


def _recipe_chosen(self: Any, context: Any) -> None:
    try:
        years = self.read_recipe()
    except programs.Failure as failure:
        updates.status.error = str(failure)
        return
    updates.status.error = ""
    if years is not None and not context.scene.patina.is_property_set("years"):
        _set_quietly(context.scene.patina, "years", float(years))
    _changed(self, context)


class Region(bpy.types.PropertyGroup):
    """Some of a material's surface, which has a recipe of its own."""
    __annotations__ = {
        "recipe": StringProperty(name="Recipe", update=_changed, description="With none, the region is not aged",
                                 search=lambda self, context, text: _suggestions("recipes")),
        "image": PointerProperty(name="Mask", type=bpy.types.Image, update=_changed,
                                 description="White in the region, or an ID map; in the object's own UVs"),
        "is_id_map": BoolProperty(name="ID map", update=_changed, description="The region is one colour of the image"),
        "colour": FloatVectorProperty(name="Colour", subtype="COLOR_GAMMA", min=0, max=1, default=(0, 0, 1),
                                      update=_changed),
    }

    def selector(self) -> str:
        return ":" + _hexadecimal(self.colour) if self.is_id_map else ""


class StrokeSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": EnumProperty(name="Stroke", items=[("none", "None", "It is no stroke"), *strokes.KINDS],
                             update=_changed),
        "years": FloatProperty(name="At age", min=0, max=10_000, precision=1, update=_changed),
        "width_mm": FloatProperty(name="Width in mm", min=0, max=5000, precision=1, update=_changed,
                                  description="0 is the usual width of its kind"),
    }


class MaterialSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "recipe": StringProperty(name="Recipe", update=_recipe_chosen,
                                 description="A preset, or several joined as copper+dust. With none, it is not aged",
                                 search=lambda self, context, text: _suggestions("recipes")),
        "file": programs.path_property(name="File", update=_recipe_chosen,
                                       description="A recipe of your own, in place of the preset"),
        "parameters": CollectionProperty(type=Parameter),
        "exemplar": programs.path_property(name="Exemplar", update=_changed,
                                           description="A photograph or a scan of what the weathering looks like"),
        "exemplar_size": FloatProperty(name="Its width in metres", default=1, min=0.01, max=100, update=_changed),
        "exemplar_sound": EnumProperty(name="Its new colour", update=_changed, items=[
            ("auto", "Automatic", "Patina works out which of its colours is the surface as it was new"),
            ("light", "Light", ""), ("dark", "Dark", ""), ("none", "None", "All of it is weathered")]),
        "regions": CollectionProperty(type=Region),
        "older": PointerProperty(name="Age", type=bpy.types.Image, update=_changed,
                                 description="Black is new, mid-grey the scene's years, and white 4 times them"),
    }

    def chosen(self) -> str:
        """The recipe as the programs take it, or nothing."""
        return str(bpy.path.abspath(self.file) if self.file else self.recipe).strip()

    def is_aged(self) -> bool:
        return bool(self.chosen()) or any(region.image and region.recipe for region in self.regions)

    def images(self) -> list[Any]:
        masks = [self.older, *(each.mask for each in self.parameters), *(each.image for each in self.regions)]
        return [each for each in masks if each is not None]

    def read_recipe(self) -> Any:
        """Makes the parameters those of the recipe, and returns its age if it has one."""
        if not self.chosen():
            self.parameters.clear()
            return None
        recipe = programs.listed("recipes", f"--recipe={self.chosen()}")["recipes"][0]
        names = [declared["name"] for declared in recipe["parameters"]]
        for name in set(self.parameters.keys()) - set(names):
            self.parameters.remove(self.parameters.find(name))
        for declared in recipe["parameters"]:
            if declared["name"] not in self.parameters:
                self.parameters.add().name = declared["name"]
            self.parameters[declared["name"]].declare(declared)
        return recipe.get("years")


def _years_moved(self: Any, context: Any) -> None:
    if not (self.is_live and self.years <= self.live_years):
        _changed(self, context)


def _shown(self: Any, context: Any) -> None:
    updates.show(context.scene)


class SceneSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "years": FloatProperty(name="Years", default=25, min=0, max=10_000, soft_max=150, precision=1,
                               update=_years_moved),
        "is_live": BoolProperty(name="Live years", default=True, update=_changed,
                                description="Make every age at once, so that the years can be dragged and keyed. Off "
                                            "makes only the age that is shown, exactly"),
        "last_year": FloatProperty(name="Up to", default=100, min=1, max=10_000, precision=0, update=_changed,
                                   description="The years are live up to this, or to their greatest key"),
        "live_years": FloatProperty(default=-1, options={"HIDDEN"},
                                    description="The last age that the materials hold, or are being made to"),
        "climate": StringProperty(name="Climate", update=_changed, description="By default the recipe's, or urban",
                                  search=lambda self, context, text: _suggestions("climates")),
        "seed": IntProperty(name="Seed", default=1, description="Another gives other patterns", update=_changed),
        "look": EnumProperty(name="Own material", update=_changed, items=[
            ("auto", "Automatic", "Layers lie on a material's textures, if it has any"),
            ("keep", "Keep", "Layers lie on the material as it is"),
            ("replace", "Replace", "Layers lie on the recipe's own metal or stone")]),
        "resolution": IntProperty(name="Bake size", default=512, min=32, max=16_384, soft_max=4096, update=_changed,
                                  description="The side of the baked maps. A change bakes again"),
        "texture_size": IntProperty(name="Texture size", default=1024, min=32, max=16_384, soft_max=4096,
                                    update=_changed, description="The side of the textures that are shown"),
        "auto_update": BoolProperty(name="Update on every change", default=True),
        "show_aged": BoolProperty(name="Show aged", default=True, update=_shown,
                                  description="Off shows the objects with their own materials"),
    }


CLASSES = [Parameter, Region, StrokeSettings, MaterialSettings, SceneSettings]
