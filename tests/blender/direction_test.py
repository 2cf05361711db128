"""An artist paints ages and regions, and places strokes."""
from pathlib import Path
from typing import Any

import bpy
import numpy

from addon_case import AddonCase, coat, drawn, rendered, write_recipe

SOOTING = '[[step]]\nop = "thicken"\nlayer = "soot"\nrate = "0.01um"\n'


def paint_columns(image: Any, colours: list[Any]) -> None:
    """In even stripes, from u = 0."""
    row = numpy.repeat([(*colour, 1) for colour in colours], image.size[0] // len(colours), axis=0)
    image.pixels.foreach_set(numpy.tile(row, (image.size[1], 1)).astype(numpy.float32).ravel())


def paint_rows(image: Any, low: float, high: float, grey: float) -> None:
    """Between two values of v."""
    pixels = numpy.array(image.pixels[:], dtype=numpy.float32).reshape(image.size[1], -1, 4)
    pixels[round(low * len(pixels)):round(high * len(pixels)), :, :3] = grey
    image.pixels.foreach_set(pixels.ravel())


class Direction(AddonCase):
    def setUp(self) -> None:
        super().setUp()
        bpy.data.objects.remove(self.cube)
        bpy.ops.mesh.primitive_plane_add(location=(5, 3, 1))
        bpy.ops.patina.add_objects()
        self.plane = bpy.context.object
        self.own = self.plane.active_material.patina

    def test_the_age_brush_starts_neutral(self) -> None:
        self.own.file = write_recipe(SOOTING)
        bpy.ops.patina.update()
        plain = rendered(self.plane)
        bpy.ops.patina.paint_age()
        self.assertEqual(bpy.context.mode, "PAINT_TEXTURE")
        bpy.ops.patina.update()
        numpy.testing.assert_array_equal(rendered(self.plane), plain)
        paint_columns(self.own.older, [(0, 0, 0), (0.5, 0.5, 0.5), (0.5, 0.5, 0.5), (1, 1, 1)])
        bpy.ops.patina.update()
        ratios = rendered(self.plane).mean(axis=(0, 2)) / plain.mean(axis=(0, 2))
        self.assertGreater(ratios[1], 1.1)
        self.assertAlmostEqual(ratios[8], 1, delta=0.03)
        self.assertLess(ratios[14], 0.8)

    def test_a_colour_of_an_id_map_has_its_own_recipe(self) -> None:
        bpy.ops.patina.add_region()
        region = self.own.regions[0]
        region.image, region.is_id_map, region.recipe = bpy.data.images.new("ids", 8, 8), True, coat("soot")
        paint_columns(region.image, [(1, 0, 0), (0, 0, 1)])
        bpy.ops.patina.update()
        columns = rendered(self.plane).mean(axis=(0, 2))
        self.assertGreater(columns[3], 0.6)
        self.assertLess(columns[12], 0.2)

    def test_strokes_lie_where_they_are_drawn(self) -> None:
        self.own.file = coat("soot", "10um")
        bpy.ops.patina.add_stroke(kind="scratch")
        self.assertEqual(bpy.context.mode, "EDIT_CURVE")
        bpy.ops.object.mode_set(mode="OBJECT")
        scratch = bpy.context.object
        line = scratch.data.splines.new("POLY")
        line.points.add(1)
        line.points[0].co, line.points[1].co = (4.2, 3.44, 1, 1), (5, 3.44, 1, 1)
        scratch.patina_stroke.width_mm = 200
        bpy.context.scene.cursor.location = (5.56, 2.44, 1)
        bpy.ops.patina.add_stroke(kind="chip")
        chip = bpy.context.object
        chip.patina_stroke.width_mm = 300
        bpy.ops.patina.update()
        bared = rendered(self.plane).mean(axis=2) > 0.4
        self.assertTrue(bared[11, 4] and bared[3, 12])
        self.assertFalse(bared[11, 12] or bared[3, 4])


class TutorialWreck(AddonCase):
    """The tutorial's steps, on its drum."""

    def seen_from_the_front(self) -> Any:
        """In rows from the ground up. A pixel is 1 cm, and the drum's axis is at the 35th column."""
        camera = bpy.data.objects["Camera"]
        camera.location, camera.rotation_euler = (0, -5, 0.35), (numpy.pi / 2, 0, 0)
        return drawn(across=0.7, side=70)

    def test_it_has_a_plastic_lid_a_clean_handle_a_scratch_and_a_leak(self) -> None:
        bpy.data.objects.remove(self.cube)
        bpy.ops.wm.obj_import(filepath=str(Path(__file__).parents[2] / "models/drum.obj"))
        drum = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
        self.settings.resolution = self.settings.texture_size = 192
        bpy.ops.patina.add_objects()
        own = drum.active_material.patina
        own.recipe, self.settings.years = "painted-steel", 25
        bpy.ops.patina.update()
        plain = self.seen_from_the_front()

        bpy.ops.patina.add_region()
        own.regions[0].recipe = "plastic"
        bpy.ops.patina.paint_region(number=0)
        paint_rows(own.regions[0].image, 0.7, 0.9, 1)
        bpy.ops.patina.paint_age()
        paint_rows(own.older, 0.9, 1, 0)
        bpy.ops.patina.add_stroke(kind="scratch")
        bpy.ops.object.mode_set(mode="OBJECT")
        line = bpy.context.object.data.splines.new("POLY")
        line.points.add(1)
        line.points[0].co, line.points[1].co = (-0.12, -0.16, 0.3, 1), (-0.02, -0.2, 0.3, 1)
        bpy.context.scene.cursor.location = (0.08, -0.18, 0.52)
        bpy.ops.patina.add_stroke(kind="leak")
        bpy.ops.patina.update()
        wreck = self.seen_from_the_front()

        def redness(picture: Any, rows: slice, columns: slice) -> float:
            return float((picture[rows, columns, 0] / picture[rows, columns].sum(axis=2)).mean())

        places = {"lid": (slice(54, 56), slice(25, 45)), "scratch": (slice(29, 31), slice(25, 32)),
                  "leak": (slice(42, 49), slice(41, 45))}
        for name, place in places.items():
            self.assertGreater(redness(wreck, *place), redness(plain, *place) + 0.04, name)
        handle = (slice(62, 64), slice(32, 38))
        self.assertLess(redness(wreck, *handle), redness(plain, *handle) - 0.01)
