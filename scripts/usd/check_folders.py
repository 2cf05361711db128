"""From outside the asset's folder, only what Patina has understood reaches an output."""
import zipfile
from pathlib import Path
from typing import Any

from pxr import Sdf, UsdShade

import stages
from harness import BAKE, UsdCase, age, attempt, bounds_of, mean_of, run

SECRET = "the combination is 31415"


def write_box(file: Path, texture: str = "") -> Any:
    stage = stages.new_stage(file)
    box = stages.add_mesh(stage, "/Set/Box", stages.CUBE_POINTS, [4] * 6, stages.CUBE_FACES)
    if texture:
        stages.add_uvs(box, [(0, 0), (0, 1), (1, 1), (1, 0)] * 6)
        paint = UsdShade.Material.Define(stage, "/Set/Looks/Paint")
        colour = stages.add_texture(paint, "colour", texture).CreateOutput("rgb", stages.TYPES.Float3)
        stages.bind(box, stages.add_surface(paint, diffuseColor=(stages.TYPES.Color3f, colour)))
    stage.Save()
    return stage


class Folders(UsdCase):
    def setUp(self) -> None:
        super().setUp()
        Path("private").mkdir()
        Path("private/notes.txt").write_text(SECRET)

    def assert_no_leak(self) -> None:
        for file in Path().rglob("*.*"):
            self.assertTrue(file.parts[0] in ("asset", "private") or SECRET.encode() not in file.read_bytes(), file)

    def export_all(self) -> None:
        for output in ("aged.glb", "aged.usda"):
            run(f"patina export t.exr -o {output}")
        self.assertEqual(bounds_of(self.export("aged.usdz", "--mesh-space source")), [-0.2, -0.2, 0, 0.2, 0.2, 0.4])
        self.assert_no_leak()

    def test_a_layer_outside_gives_its_meshes_and_nothing_else(self) -> None:
        outside = write_box(Path("private/box.usda"))
        outside.GetDefaultPrim().SetCustomDataByKey("note", SECRET)
        outside.Save()
        Path("asset/link.usda").symlink_to("../private/box.usda")
        for number, way in enumerate(("../private/box.usda", "./link.usda")):
            stage = stages.new_stage(Path(f"asset/shot{number}.usda"))
            stage.GetDefaultPrim().GetReferences().AddReference(way)
            stage.Save()
            self.assertRegex(age(f"asset/shot{number}.usda"), r"(box|link).usda from outside")
            self.export_all()

    def test_a_package_leaves_out_other_files_from_outside(self) -> None:
        stage = write_box(Path("asset/box.usda"))
        stage.GetDefaultPrim().CreateAttribute("notes", Sdf.ValueTypeNames.Asset).Set("../private/notes.txt")
        stage.Save()
        age("asset/box.usda")
        self.export_all()

    def test_a_texture_outside_must_be_an_image(self) -> None:
        run("oiiotool --pattern constant:color=0,1,0 8x8 3 -d uint8 -o private/green.png")
        write_box(Path("private/box.usda"))
        with zipfile.ZipFile("private/kit.usdz", "w") as package:
            for name in ("box.usda", "notes.txt", "green.png"):
                package.write(f"private/{name}", name)
        for number, way in enumerate(("../private/{}", "../private/kit.usdz[{}]")):
            write_box(Path(f"asset/text{number}.usda"), way.format("notes.txt"))
            attempt(f"patina preprocess asset/text{number}.usda -o s.exr {BAKE}")
            self.assert_no_leak()
            write_box(Path(f"asset/image{number}.usda"), way.format("green.png"))
            age(f"asset/image{number}.usda", steps="coat --layer dust --thickness 0um")
            self.export_all()
            self.assertGreater(mean_of("aged_basecolor.png", "-d float --mulc 1")[1], 0.99)
