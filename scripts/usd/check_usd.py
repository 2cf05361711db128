"""Checks USD in and out with OpenUSD's own tools, and MaterialX against its published definitions."""
import json
import re
from pathlib import Path

from pxr import Usd, UsdGeom

import stages
from definitions import document_faults
from harness import (BAKE, DEFINITIONS, FILM, MODELS, UsdCase, age, bounds_of, colour_texture, fed_by, material_of,
                     mean_of, run)


class RoundTrips(UsdCase):
    def setUp(self) -> None:
        super().setUp()
        for tile in range(1001, 1006):
            run(f"oiiotool --pattern constant:color=0.2,0.4,{(tile - 1000) / 5} 32x32 3 -d uint8 -otex "
                f"asset/wood.{tile}.tx")
        stages.write_crate(Path("asset/crate.usda"), "./wood.<UDIM>.tx")

    def test_a_layer_changes_only_the_materials(self) -> None:
        said = age("asset/crate.usda", steps="coat --layer dust --thickness 0um")
        self.assertRegex(said, r"(?s)size 0.4 x 0.4 x 0.4 m.*up is \+Z.*on 6 UDIM tiles")
        stage = self.export("look/aged.usda")
        layer = stage.GetRootLayer()
        self.assertEqual(list(layer.subLayerPaths), ["../asset/crate.usda"])
        for path in ("/Set/Crate", "/Set/Crate/Top"):
            names = layer.GetPrimAtPath(path).properties.keys()
            self.assertTrue(all(name.startswith("material:binding") for name in names), names)
            for purpose in ("", "preview", "full"):
                file = colour_texture(stage, path, purpose).GetInput("file").Get().path
                self.assertEqual(file, "./aged_basecolor.<UDIM>.png")
        for tile, colour in ((1003, [0.2, 0.4, 0.6]), (1006, [0.735, 0, 0])):
            for ours, theirs in zip(mean_of(f"look/aged_basecolor.{tile}.png", "-d float --mulc 1"), colour):
                self.assertAlmostEqual(ours, theirs, delta=0.005)
        over = Usd.Stage.Open("look/aged.materialx.usda")
        surface = material_of(over, "/Set/Crate").ComputeSurfaceSource("mtlx")[0]
        self.assertEqual(fed_by(surface, "base_color").GetInput("file").Get().path, "./aged_basecolor.<UDIM>.png")
        self.assertEqual(bounds_of(over), [-0.2, -0.2, 0, 0.2, 0.2, 0.4])

    def test_a_part_with_no_recipe_keeps_its_material(self) -> None:
        age("asset/crate.usda", "--occlude-only Wood")
        stage = self.export("aged.usdc")
        self.assertEqual(material_of(stage, "/Set/Crate").GetPath(), "/Set/Looks/Wood")
        self.assertEqual(material_of(stage, "/Set/Crate/Top").GetPath(), "/Set/PatinaLooks/Lid")

    def test_instances_age_apart_or_stay_instances(self) -> None:
        stages.write_instances(Path("asset/yard.usdc"), "./crate.usda")
        for mode, primvar, layouts in (("separate", "st_patina", 3), ("shared", "st", 1)):
            self.assertIn("size 2.4 x 0.4 x 0.4 m", age("asset/yard.usdc", f"--instances {mode}"))
            stage = self.export(f"{mode}.usda")
            crates = [stage.GetPrimAtPath(f"/Set/Copy{number}/Crate") for number in range(3)]
            self.assertEqual([crate.IsInstanceProxy() for crate in crates], [mode == "shared"] * 3)
            self.assertEqual(len(stage.GetPrototypes()), int(mode == "shared"))
            self.assertEqual(len({str(crate.GetAttribute(f"primvars:{primvar}").Get()) for crate in crates}), layouts)
            for crate in crates:
                texture = colour_texture(stage, crate.GetPath())
                self.assertIn(f"{mode}_basecolor", texture.GetInput("file").Get().path)
                self.assertEqual(fed_by(texture, "st").GetInput("varname").Get(), primvar)

    def test_a_point_instancer_gets_a_layer_only_if_its_instances_age_alike(self) -> None:
        stages.write_scatter(Path("scatter.usda"))
        for mode in ("separate", "shared"):
            self.assertIn("size 1.4 x 0.4 x 0.4 m", age("scatter.usda", f"--instances {mode}"))
            stage = self.export(f"{mode}.usda", "--mesh-space source")
            self.assertEqual(len(stage.GetRootLayer().subLayerPaths), int(mode == "shared"))
            self.assertEqual(bounds_of(stage), [-0.2, -0.2, 0, 1.2, 0.2, 0.4])

    def test_new_uvs_cut_a_face_and_keep_its_data(self) -> None:
        stages.write_folded_faces(Path("folded.usda"))
        age("folded.usda", steps="coat --layer dust --thickness 0um")
        stage = self.export("aged.usda", "--texture-size 128")
        mesh = UsdGeom.Mesh.Get(stage, "/Set/Sheet")
        self.assertEqual(list(mesh.GetFaceVertexCountsAttr().Get()), [4, 3, 3, 4])
        self.assertEqual(list(UsdGeom.Subset.Get(stage, "/Set/Sheet/Last").GetIndicesAttr().Get()), [3])
        uvs = list(UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st_patina").ComputeFlattened())
        for count, colour in zip([4, 3, 3, 4], mesh.GetDisplayColorPrimvar().ComputeFlattened(), strict=True):
            corners, uvs = uvs[:count], uvs[count:]
            u, v = (sum(corner[axis] for corner in corners) / count for axis in (0, 1))
            texel = mean_of("aged_basecolor.png", f"--cut 1x1+{int(128 * u)}+{int(128 * (1 - v))} --mulc 1")
            self.assertEqual([round(value, 1) for value in texel], list(colour))
            turn = (corners[1] - corners[0], corners[2] - corners[0])
            self.assertLess(turn[0][0] * turn[1][1], turn[0][1] * turn[1][0], "left-handed, as the face is")

    def test_a_whole_asset_comes_from_any_other_format(self) -> None:
        name = "a @b@ \"c\""
        Path("mesh.obj").write_text((MODELS / "machine.obj").read_text().replace("o Gear", f"o 2 {name}"))
        size = re.findall(r"size (.*) m,", age("mesh.obj", "--occlude-only Bolts --resolution 128", FILM))
        for extension in ("usd", "usda", "usdc", "usdz"):
            stage = self.export(f"{extension}/it's @1.{extension}")
            meshes = [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]
            self.assertEqual(len(meshes), 3)
            for mesh in (mesh for mesh in meshes if mesh.GetName() != "Bolts"):
                self.assertTrue(colour_texture(stage, mesh.GetPath()).GetInput("file").Get().resolvedPath)
        run("patina export t.exr -o \"again/it's @1.usdz\"")
        self.assertEqual(Path("again/it's @1.usdz").read_bytes(), Path("usdz/it's @1.usdz").read_bytes())
        said = age("usdz/it's @1.usdz", "--occlude-only Bolts")
        self.assertEqual(re.findall(r"size (.*) m,", said), size)
        self.assertNotIn("missing", said)
        twice = self.export("twice.usdz")
        self.assertIn("twice_basecolor", colour_texture(twice, meshes[0].GetPath()).GetInput("file").Get().resolvedPath)

    def test_a_time_lapse_has_time_sampled_textures_however_it_is_made(self) -> None:
        run(f"patina preprocess asset/crate.usda -o s.exr {BAKE}")
        run("patina grow s.exr -o f/t.%04d.exr --years 0:3 --frame-count 3 --base copper thicken --layer cuprite "
            "--rate 1um")
        flags = "--texture-format exr --texture-colour-space acescg"
        run(f"patina export f/t.%04d.exr -o look/aged.usda {flags} --frames 2-3")
        stage = self.export("look/aged.usda", f"{flags} --frames 1", "f/t.%04d.exr")
        file = colour_texture(stage, "/Set/Crate").GetInput("file").GetAttr()
        self.assertEqual((stage.GetStartTimeCode(), stage.GetEndTimeCode()), (1, 3))
        self.assertEqual({time: file.Get(time).path for time in file.GetTimeSamples()},
                         {frame: f"./aged_basecolor.<UDIM>.{frame:04}.exr" for frame in (1, 2, 3)})
        self.assertEqual(file.GetColorSpace(), "lin_ap1_scene")
        self.assertEqual(len(list(Path("look").glob("aged_basecolor.*.exr"))), 18)

    def test_a_camera_sees_what_the_same_flags_do(self) -> None:
        age("asset/crate.usda")
        shot = "--size 32 --samples 1 --no-ground"
        run(f"patina render t.exr -o usd%04d.exr {shot} --camera asset/crate.usda --frames 1002")
        run(f"patina render t.exr -o flags.exr {shot} --camera-position 200,0,20 --look-at 0,0,20 --focal-length 90")
        middle = "--ch position.X,position.Y,position.Z --cut 8x8+16+10"
        self.assertAlmostEqual(mean_of("flags.exr", middle)[0], 0.2, places=4)
        for ours, theirs in zip(mean_of("usd1002.exr", middle), mean_of("flags.exr", middle)):
            self.assertAlmostEqual(ours, theirs, places=4)

    def test_a_copy_of_a_glb_ages_to_the_same_picture(self) -> None:
        age(MODELS / "machine.obj", "--resolution 256", "--base copper coat --layer brochantite --thickness 30um "
            "--where incline")
        run("patina export t.exr -o full.glb")
        data = Path("full.glb").read_bytes()
        length = int.from_bytes(data[12:16], "little")
        document = json.loads(data[20:20 + length])
        for material in document["materials"]:
            del material["extensions"]  # UsdPreviewSurface has none of them
        text = json.dumps(document, separators=(",", ":")).encode().ljust(length)
        Path("model.glb").write_bytes(data[:20] + text + data[20 + length:])
        stages.copy_glb(Path("model.glb"), Path("model.usdc"))
        for kind in ("glb", "usdc"):
            run(f"patina age model.{kind} -o {kind}.exr --recipe dust --resolution 128 --size 96 --samples 16 "
                "--no-glb --no-passes")
        run("patina render glb.aged.exr -o seed.exr --size 96 --samples 16 --no-passes --noise-seed 2")
        difference, noise = (max(mean_of("glb.exr", f"{other}.exr --absdiff")) for other in ("usdc", "seed"))
        # Rounding sends a few paths other ways, to either side alike.
        self.assertLess(difference, noise / 10)
        self.assertLess(max(abs(mean) for mean in mean_of("glb.exr", "usdc.exr --sub")), 0.0002)

    def test_faults_are_named_and_nothing_is_written(self) -> None:
        stages.write_instances(Path("asset/yard.usda"), "./crate.usda")
        Path("asset/yard.usda").write_text(Path("asset/yard.usda").read_text().replace("crate", "gone"))
        self.refuses("patina age asset/yard.usda -o out/", "gone.usda")
        Path("torn.usda").write_text(Path("asset/crate.usda").read_text()[:900])
        self.refuses("patina age torn.usda -o out/", "torn.usda: can't be read as USD")
        Path("asset/wood.1002.tx").unlink()
        self.assertIn("the tile wood.1002.tx is missing", age("asset/crate.usda"))
        self.refuses("patina export t.exr -o asset/crate.usda", "would replace")
        crate = Path("asset/crate.usda")
        crate.write_text(crate.read_text().replace("indices = [5]", "indices = [4]"))
        self.refuses("patina export t.exr -o look/aged.usda", "/Set/Crate has changed since the bake")

    def test_a_materialx_document_of_every_age_fits_the_definitions(self) -> None:
        crate = Path("asset/crate.usda")
        for opacity in ("", "\nfloat inputs:opacity = 0.5"):
            crate.write_text(crate.read_text().replace("(0.5, 0, 0)", f"(0.5, 0, 0){opacity}"))
            run(f"patina timelapse {crate} --resolution 32 --rays 16 --years 0:30 -o ages.mtlx")
            self.assertEqual(document_faults(Path("ages.mtlx"), DEFINITIONS), [])

    def test_a_materialx_document_fits_the_definitions(self) -> None:
        crate = Path("asset/crate.usda")
        crate.write_text(crate.read_text().replace("(0.5, 0, 0)", "(0.5, 0, 0)\nfloat inputs:opacity = 0.5"))
        age(crate, "--texture-sets", FILM)
        for flags in ("", "--texture-format exr --texture-colour-space acescg"):
            run(f"patina export t.exr -o aged.mtlx {flags}")
            self.assertEqual(document_faults(Path("aged.mtlx"), DEFINITIONS), [])
        text = Path("aged.mtlx").read_text()
        for right, wrong in (('"thin_film_ior"', '"thin_film_IOR"'), ('"geometry_opacity" type="float"',
                             '"geometry_opacity" type="color3"'), ('nodename="sheen"', 'nodename="normal"')):
            Path("wrong.mtlx").write_text(text.replace(right, wrong))
            self.assertTrue(document_faults(Path("wrong.mtlx"), DEFINITIONS), wrong)
