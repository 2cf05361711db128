"""A model ages in the shape that a renderer would give it."""
import math
from pathlib import Path
from typing import Any

from pxr import Gf, Sdf, Usd, UsdGeom, UsdSkel

import stages
from harness import BAKE, UsdCase, age, measured, run


def add_rig(stage: Any, mesh: Any) -> Any:
    """Binds the cube's top to a joint, which rises by 60 cm in the first frame. Returns the animation."""
    UsdSkel.Root.Define(stage, "/Set")
    rig = UsdSkel.Skeleton.Define(stage, "/Set/Rig")
    rig.CreateJointsAttr(["foot", "foot/head"])
    for create in (rig.CreateBindTransformsAttr, rig.CreateRestTransformsAttr):
        create([Gf.Matrix4d(1)] * 2)
    motion = UsdSkel.Animation.Define(stage, "/Set/Rig/Motion")
    motion.CreateJointsAttr(["foot/head"])
    motion.CreateRotationsAttr([Gf.Quatf(1)])
    motion.CreateScalesAttr([(1, 1, 1)])
    for time, height in ((3, 60), (9, 500)):
        motion.CreateTranslationsAttr().Set([(0, 0, height)], time)
    UsdSkel.BindingAPI.Apply(rig.GetPrim()).CreateAnimationSourceRel().AddTarget(motion.GetPath())
    skin = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    skin.CreateSkeletonRel().AddTarget(rig.GetPath())
    skin.CreateJointIndicesPrimvar(False, 1).Set([0, 1] * 4)
    skin.CreateJointWeightsPrimvar(False, 1).Set([1] * 8)
    return motion


def add_widening(mesh: Any, motion: Any) -> None:
    """A blend shape at half its weight, which moves one side of the cube out by 20 cm."""
    shape = UsdSkel.BlendShape.Define(mesh.GetPrim().GetStage(), mesh.GetPath().AppendChild("Wide"))
    shape.CreatePointIndicesAttr([4, 5, 6, 7])
    shape.CreateOffsetsAttr([(40, 0, 0)] * 4)
    skin = UsdSkel.BindingAPI(mesh)
    skin.CreateBlendShapesAttr(["wide"])
    skin.CreateBlendShapeTargetsRel().AddTarget(shape.GetPath())
    motion.CreateBlendShapesAttr(["wide"])
    motion.CreateBlendShapeWeightsAttr([0.5])


class Shapes(UsdCase):
    def setUp(self) -> None:
        super().setUp()
        self.stage = stages.new_stage(Path("model.usda"))

    def cage(self, scheme: str = "catmullClark") -> Any:
        mesh = stages.add_mesh(self.stage, "/Set/Ball", stages.CUBE_POINTS, [4] * 6, stages.CUBE_FACES)
        mesh.GetSubdivisionSchemeAttr().Set(scheme)
        return mesh

    def baked(self, file: str = "model.usda") -> Any:
        self.stage.Save()
        run(f"patina preprocess {file} -o s.exr {BAKE}")
        return measured()

    def assert_size(self, summary: Any, *metres: float, delta: float = 1e-4) -> None:
        for ours, theirs in zip(summary["size_m"], metres, strict=True):
            self.assertAlmostEqual(ours, theirs, delta=delta)

    def test_a_skeleton_and_its_blend_shapes_pose_a_mesh(self) -> None:
        mesh = self.cage("none")
        motion = add_rig(self.stage, mesh)
        mesh.AddScaleOp().Set((3, 3, 3))  # a skinned mesh stands where its skeleton puts it
        self.assert_size(self.baked(), 0.4, 1, 0.4)
        add_widening(mesh, motion)
        self.assert_size(self.baked(), 0.6, 1, 0.4)
        UsdSkel.BindingAPI(mesh).GetJointIndicesPrimvar().Set([0, 7] * 4)
        self.stage.Save()
        self.refuses("patina preprocess model.usda -o no.exr", "the skin of /Set/Ball doesn't fit")

    def test_a_subdivision_surface_is_its_limit_surface(self) -> None:
        mesh = self.cage()
        ball = self.baked()
        # Catmull and Clark's cube reaches 68/81 of the way to the cage's faces.
        self.assert_size(ball, *[0.4 * 68 / 81] * 3)
        self.assertAlmostEqual(ball["area_m2"] / 0.4 ** 2, 2.3, delta=0.02)
        mesh.GetSubdivisionSchemeAttr().Clear()
        self.assertEqual(self.baked()["area_m2"], ball["area_m2"])
        mesh.CreateNormalsAttr(stages.CUBE_POINTS)
        self.assertAlmostEqual(self.baked()["area_m2"], 0.96, places=3)

    def test_creases_and_holes_hold(self) -> None:
        mesh = self.cage()
        mesh.CreateCreaseIndicesAttr([0, 2, 6, 4, 0, 1, 3, 7, 5, 1])
        mesh.CreateCreaseLengthsAttr([5, 5])
        mesh.CreateCreaseSharpnessesAttr([10, 10])
        mesh.CreateHoleIndicesAttr([4, 5])
        tube = self.baked()
        # A cubic B-spline on a square reaches 11/12 of the way to its sides, and is nearly a circle.
        self.assert_size(tube, 0.4 * 11 / 12, 0.4, 0.4 * 11 / 12)
        self.assertAlmostEqual(tube["area_m2"], math.pi * 0.372 * 0.4, delta=0.005)

    def test_a_subdivision_surface_with_good_uvs_stays_one(self) -> None:
        stages.add_cube(self.stage, "/Set/Ball").GetSubdivisionSchemeAttr().Set("catmullClark")
        self.stage.Save()
        age("model.usda")
        stage = self.export("aged.usda")
        names = stage.GetRootLayer().GetPrimAtPath("/Set/Ball").properties.keys()
        self.assertEqual(list(names), ["material:binding"])

    def test_new_uvs_leave_a_skinned_subdivision_surface_its_shape_and_motion(self) -> None:
        mesh = self.cage()
        add_widening(mesh, add_rig(self.stage, mesh))
        mesh.CreateDisplayColorPrimvar("vertex").Set([(0, 0, 0), (1, 1, 1)] * 4)
        UsdGeom.PrimvarsAPI(mesh).CreatePrimvar("side", Sdf.ValueTypeNames.IntArray, "uniform").Set(list(range(6)))
        before = self.baked()
        age("model.usda")
        stage = self.export("aged.usda")
        aged = UsdGeom.Mesh.Get(stage, "/Set/Ball")
        self.assertEqual(aged.GetSubdivisionSchemeAttr().Get(), "none")
        self.assertEqual(len(aged.GetDisplayColorPrimvar().ComputeFlattened()), len(aged.GetPointsAttr().Get()))
        sides = list(UsdGeom.PrimvarsAPI(aged).GetPrimvar("side").ComputeFlattened())
        self.assertEqual((len(sides), set(sides)), (aged.GetFaceCount(), set(range(6))))
        self.assert_size(self.baked("aged.usda"), *before["size_m"], delta=1e-3)

    def test_velocities_start_at_their_first_sample(self) -> None:
        stages.write_scatter(Path("scatter.usda"))
        stage = Usd.Stage.Open("scatter.usda")
        scatter = UsdGeom.PointInstancer.Get(stage, "/Set/Scatter")
        scatter.GetPositionsAttr().Set(scatter.GetPositionsAttr().Get(), 10)
        scatter.CreateVelocitiesAttr().Set([(0, 0, 0), (500, 0, 0), (0, 0, 0)], 10)
        scatter.AddTranslateOp().Set((0, 0, 0), 1)
        stage.Save()
        self.assert_size(self.baked("scatter.usda"), 1.4, 0.4, 0.4)

    def test_value_clips_are_read_and_listed(self) -> None:
        mesh = self.cage("none")
        mesh.GetPointsAttr().Clear()
        for frame in (1, 2):
            clip = stages.new_stage(Path(f"clip{frame}.usda"))
            points = [(x, y, z * (frame + 1)) for x, y, z in stages.CUBE_POINTS]
            UsdGeom.Mesh.Define(clip, "/Set/Ball").CreatePointsAttr().Set(points, frame)
            clip.Save()
        clips = Usd.ClipsAPI(self.stage.GetDefaultPrim())
        clips.SetClipAssetPaths(["./clip1.usda", "./clip2.usda"])
        clips.SetClipPrimPath("/Set")
        clips.SetClipActive([(1, 0), (2, 1)])
        self.assert_size(self.baked(), 0.4, 0.8, 0.4)
        run(f"patina preprocess model.usda -o s.exr {BAKE} --depfile s.d")
        self.assertRegex(Path("s.d").read_text(), r"(?s)clip1.usda.*clip2.usda")
        Path("clip2.usda").unlink()
        self.refuses("patina preprocess model.usda -o no.exr", "the value clip ./clip2.usda of /Set is missing")
