"""Ages a scene, follows its edits and gives it back."""
import io
import warnings
from contextlib import redirect_stderr
from pathlib import Path

import bpy
import numpy

from addon_case import AddonCase, coat, date_of, rendered, shown_materials, write_recipe


def all_names() -> list[list[str]]:
    data = bpy.data
    return [each.keys() for each in (data.images, data.materials, data.meshes, data.objects, data.node_groups)]


class Updates(AddonCase):
    def test_ages_a_scene_and_gives_it_back(self) -> None:
        cube, paint, glass = self.cube, self.paint, bpy.data.materials.new("Glass")
        paint.name = "Paint = *[1]"
        cube.data.materials.append(glass)
        min(cube.data.polygons, key=lambda face: float(face.normal.z)).material_index = 1
        cube.modifiers.new("Bevel", "BEVEL")
        cube.location.x = 3

        with self.assertRaisesRegex(RuntimeError, "Choose a recipe"):
            bpy.ops.patina.update()
        paint.patina.recipe = "painted-steel"
        self.assertFalse(any(parameter.is_set for parameter in paint.patina.parameters))
        self.assertEqual(paint.patina.parameters["wear"].number, 1)
        paint.patina.parameters["enamel"].colour = (0.1, 0.1, 0.7)
        self.settings.years = 1
        bpy.ops.patina.update()
        self.assertEqual([each.name for each in shown_materials(cube)], ["Paint = *[1] aged", "Glass"])
        self.assertEqual(list(cube.data.materials), [paint, glass])
        numpy.testing.assert_allclose(cube.dimensions, 2, rtol=1e-4)
        self.assertEqual(bpy.context.selected_objects, [cube])
        red, _, blue = rendered(cube).mean(axis=(0, 1))
        self.assertGreater(blue, 2 * red)

        bpy.ops.patina.remove_objects()
        self.assertEqual(shown_materials(cube), [paint, glass])
        self.assertEqual([modifier.name for modifier in cube.modifiers], ["Bevel"])
        self.assertEqual(set(bpy.data.objects.keys()), {"Camera", "Cube", "Light"})

    def test_a_second_update_keeps_the_names_and_the_bake(self) -> None:
        self.paint.patina.file = coat("soot")
        bpy.ops.patina.update()
        names, baked = all_names(), date_of("surface.exr")
        bpy.ops.patina.update()
        self.assertEqual((all_names(), date_of("surface.exr")), (names, baked))

    def test_only_the_climate_of_a_place_is_baked_with(self) -> None:
        self.paint.patina.file = coat("soot")
        dates = []
        for climate in ("marine", write_recipe("humidity = 60", "dry.toml"), write_recipe("latitude = -30", "s.toml")):
            self.settings.climate = climate
            bpy.ops.patina.update()
            dates.append(date_of("surface.exr"))
        self.assertEqual(dates[0], dates[1])
        self.assertNotEqual(dates[1], dates[2])

    def test_update_sees_any_edit(self) -> None:
        self.paint.patina.file = coat("soot")
        mesh = self.cube.data
        mesh.polygons.foreach_set("use_smooth", [True] * 6)
        if bpy.app.version < (4, 1, 0):
            mesh.use_auto_smooth, mesh.auto_smooth_angle = True, 3
        bpy.ops.patina.update()
        metallic = self.paint.node_tree.nodes["Principled BSDF"].inputs["Metallic"]
        for owners, name, value in ((mesh.vertices[:1], "co", (1, 1, 2)), (mesh.edges, "use_edge_sharp", True),
                                    ([metallic], "default_value", 1)):
            baked = date_of("surface.exr")
            for owner in owners:
                setattr(owner, name, value)
            mesh.update()
            bpy.ops.patina.update()
            self.assertNotEqual(date_of("surface.exr"), baked, name)

    def test_a_painted_mask_scales_a_parameter(self) -> None:
        self.paint.patina.recipe = "dust"
        self.paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 0, 0, 1)
        bpy.ops.patina.update()
        dusty = rendered(self.cube).mean()
        bpy.ops.patina.paint_mask(name_of_parameter="dustiness")
        self.assertEqual(bpy.context.mode, "PAINT_TEXTURE")
        bpy.ops.patina.update()
        self.assertAlmostEqual(rendered(self.cube).mean(), dusty, places=3)
        self.paint.patina.parameters["dustiness"].mask.generated_color = (0, 0, 0, 1)
        bpy.ops.patina.update()
        self.assertLess(rendered(self.cube).mean(), 0.8 * dusty)

    def test_an_exemplar_gives_its_colours(self) -> None:
        y, x = numpy.mgrid[:256, :256]
        noise = numpy.random.default_rng(1).normal(0, 1, (256, 256, 4))
        is_spot = numpy.sin(x / 9) * numpy.sin(y / 13) + 0.2 * noise[..., 3] > 0.2
        image = bpy.data.images.new("scan", 256, 256)
        image.pixels = (numpy.where(is_spot[..., None], (0.4, 0.2, 0.1, 1), (0.9, 0.8, 0.1, 1)) + 0.02 * noise).ravel()
        image.filepath_raw = str(Path(bpy.app.tempdir) / "a scan.png")
        image.save()
        own = self.paint.patina
        own.recipe, own.exemplar, own.exemplar_sound = "painted-steel", image.filepath_raw, "light"
        self.settings.years, self.settings.look = 1, "replace"
        bpy.ops.patina.update()
        red, _, blue = rendered(self.cube).mean(axis=(0, 1))
        self.assertGreater(red, 4 * blue)

    def test_a_recipe_may_lie_beside_the_blend_file(self) -> None:
        recipe = Path(coat("soot"))
        bpy.ops.wm.save_as_mainfile(filepath=str(recipe.with_name("scene.blend")))
        with warnings.catch_warnings(), redirect_stderr(io.StringIO()) as said:
            warnings.simplefilter("always")
            self.paint.patina.file = "//" + recipe.name
        self.assertEqual(said.getvalue(), "")
        bpy.ops.patina.update()
        self.assertLess(rendered(self.cube).mean(), 0.2)
