"""Objects and materials as people make them."""
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy

from addon_case import AddonCase, coat, rendered, shown_materials, write_recipe


def add_nodes(target: Any) -> tuple[Any, Any, Any]:
    """A Geometry Nodes modifier's group, and the sockets of its input and its output."""
    bpy.ops.node.new_geometry_nodes_modifier()
    group = target.modifiers.active.node_group
    return group, group.nodes["Group Input"].outputs[0], group.nodes["Group Output"].inputs[0]


def shown_meshes(target: Any) -> list[int]:
    """The faces of each."""
    return [len(each.object.data.polygons) for each in bpy.context.evaluated_depsgraph_get().object_instances
            if (each.parent or each.object).original == target and each.object.type == "MESH"]


class Objects(AddonCase):
    def test_a_material_linked_to_the_object_ages(self) -> None:
        self.cube.material_slots[0].link = "OBJECT"
        self.cube.material_slots[0].material = bpy.data.materials.new("Own")
        self.cube.active_material.patina.file = coat("soot")
        for _ in range(2):
            bpy.ops.patina.update()
            self.assertEqual([each.name for each in shown_materials(self.cube)], ["Own aged"])
        self.assertLess(rendered(self.cube).mean(), 0.2)

    @unittest.skipIf(bpy.app.version < (4, 2, 0), "it has no pinned modifiers")
    def test_a_pinned_modifier_acts_once(self) -> None:
        self.paint.patina.file = coat("soot")
        self.cube.modifiers.new("Row", "ARRAY").use_pin_to_last = True
        for _ in range(2):
            bpy.ops.patina.update()
            self.assertAlmostEqual(self.cube.dimensions.x, 4, places=4)
        self.cube.modifiers.new("Later", "BEVEL")
        self.assertEqual(self.cube.modifiers[-1].name, "Patina")

    def test_instances_age_with_their_own_materials(self) -> None:
        stud, brass = bpy.data.objects.new("Stud", self.cube.data.copy()), bpy.data.materials.new("Brass")
        stud.data.materials[0] = brass
        group, start, end = add_nodes(self.cube)
        reader, scatter = map(group.nodes.new, ("GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints"))
        reader.inputs["Object"].default_value, scatter.inputs["Scale"].default_value = stud, (0.5, 0.5, 0.5)
        group.links.new(start, scatter.inputs["Points"])
        group.links.new(reader.outputs["Geometry"], scatter.inputs["Instance"])
        group.links.new(scatter.outputs[0], end)
        brass.patina.file = coat("soot")
        for _ in range(2):
            bpy.ops.patina.update()
            self.assertEqual(shown_meshes(self.cube), [8 * 12])
            self.assertEqual([each.name for each in shown_materials(self.cube)], ["Brass aged"])
        self.assertLess(rendered(self.cube)[:3, :3].mean(), 0.2)

    def test_each_udim_tile_keeps_its_picture(self) -> None:
        for tile, colour in ((1001, (1, 0, 0, 1)), (1002, (0, 0, 1, 1))):
            image = bpy.data.images.new("tile", 8, 8)
            image.pixels, image.filepath_raw = colour * 64, str(Path(bpy.app.tempdir) / f"paint.{tile}.png")
            image.save()
        bpy.ops.image.open(filepath=str(Path(bpy.app.tempdir) / "paint.1001.png"), use_udim_detecting=True)
        tree = self.paint.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = next(each for each in bpy.data.images if each.source == "TILED")
        tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
        top = next(face for face in self.cube.data.polygons if face.normal.z > 0.5)
        for loop in top.loop_indices:
            self.cube.data.uv_layers[0].data[loop].uv.x += 1
        self.paint.patina.file = coat("dust", "0.1um")
        bpy.ops.patina.update()
        self.assertTrue(all(" aged" in each.name for each in shown_materials(self.cube)))
        self.assertEqual(rendered(self.cube).mean(axis=(0, 1)).argmax(), 2)
        self.cube.rotation_euler.x = numpy.pi
        self.assertEqual(rendered(self.cube).mean(axis=(0, 1)).argmax(), 0)

    @unittest.skipIf(bpy.app.version < (5, 2, 0), "its importer has no thin film")
    def test_a_thin_film_shows_by_its_weight(self) -> None:
        self.paint.patina.file = write_recipe('base = "copper"\n[[step]]\nop = "coat"\nlayer = "cuprite"\n'
                                              'thickness = "40nm"\n')
        bpy.ops.patina.update()
        weighed = rendered(self.cube).mean(axis=(0, 1))
        tree = shown_materials(self.cube)[0].node_tree
        weight = next(node for node in tree.nodes if node.type == "MIX_SHADER").inputs[0]
        image = next(node.image for node in tree.nodes if node.label == "IRIDESCENCE")
        share = numpy.median(numpy.array(image.pixels[:])[::4])
        tree.links.remove(weight.links[0])
        ends = []
        for weight.default_value in (0, 1):
            ends.append(rendered(self.cube).mean(axis=(0, 1)))
        self.assertGreater(numpy.abs(ends[1] - weighed).max(), 0.02)
        numpy.testing.assert_allclose(weighed, ends[0] + share * (ends[1] - ends[0]), atol=0.02)
