"""The years slider needs no update, and can be keyed."""
import bpy
import numpy

from addon_case import AddonCase, date_of, rendered


class LiveYears(AddonCase):
    def test_the_slider_and_its_keys_show_what_an_update_would(self) -> None:
        self.paint.patina.recipe = "copper"
        exact = {}
        for self.settings.years in (5, 60):
            bpy.ops.patina.update()
            exact[self.settings.years] = rendered(self.cube).mean(axis=(0, 1))
        self.assertGreater(numpy.abs(exact[5] - exact[60]).max(), 0.1)
        for frame, self.settings.years in ((20, 60), (1, 5)):
            self.settings.keyframe_insert("years", frame=frame)
        self.settings.is_live, self.settings.last_year = True, 30
        bpy.ops.patina.update()
        made, names = date_of("aged.glb"), bpy.data.images.keys()
        for frame, years in ((1, 5), (20, 60)):
            bpy.context.scene.frame_set(frame)
            numpy.testing.assert_allclose(rendered(self.cube).mean(axis=(0, 1)), exact[years], atol=0.025)
        bpy.context.scene.animation_data_clear()
        self.settings.years = 5
        numpy.testing.assert_allclose(rendered(self.cube).mean(axis=(0, 1)), exact[5], atol=0.025)
        self.assertEqual(date_of("aged.glb"), made)

        self.settings.last_year = 60  # as far as the keys went, so that the same textures come again
        bpy.ops.patina.update()
        self.assertEqual(bpy.data.images.keys(), names)
        bpy.ops.patina.remove_objects()
        self.assertNotIn("patina_years", self.cube)
        self.assertFalse(self.cube.animation_data.drivers)
