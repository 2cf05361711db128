"""The Python module, against the programs. Run it with the build's python/ on PYTHONPATH."""
import inspect
import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

import patina
from patina.installation import PREFIX

ROOT = Path(__file__).resolve().parents[2]
MESH = ROOT / "models/sphere.obj"
SMALL: dict[str, Any] = {"resolution": 48, "rays": 16, "streak_width": "4%", "curvature_radius": "2%"}
WAX = {"base": "copper", "step": [{"op": "coat", "layer": "wax", "thickness": "4um", "where": "worn"}]}


def program(line: str) -> None:
    subprocess.run([PREFIX / "bin/patina", *line.split(), "--quiet"], check=True,
                   stdout=subprocess.DEVNULL)


def contents(folder: str) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


class Module(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        os.chdir(cls.enterClassContext(tempfile.TemporaryDirectory()))
        Path("ball.obj").write_bytes(MESH.read_bytes())
        patina.preprocess("ball.obj", "statue.exr", **SMALL)

    def test_gives_the_programs_bytes(self) -> None:
        program("age ball.obj -o theirs/ --resolution 48 --rays 16 --streak-width 4% --curvature-radius 2% "
                "--size 40x32 --samples 2 --recipe bronze+dust --set soiling=2 --years 9 --no-ground "
                "polish --where height")
        files = patina.age("ball.obj", output="ours/", size=(40, 32), samples=2, recipe=["bronze", "dust"], years=9,
                           set={"soiling": 2}, no_ground=True, steps=[{"op": "polish", "where": "height"}], threads=1,
                           **SMALL)
        self.assertEqual(files.glb, Path("ours/ball.aged.glb"))
        self.assertEqual(contents("ours"), contents("theirs"))

    def test_takes_ages_and_strokes_as_values(self) -> None:
        surface = patina.SurfaceMap("statue.exr")
        is_top = surface["normal"][:, 1] > 0.5
        patina.grow("statue.exr", "directed.exr", years=10, older=np.where(is_top, 1.0, 0.5), strict=True,
                    strokes={"scratch@10_10cm": [(-0.1, 0.5, 0.5), (0.1, 0.5, 0.5)], "chip@10_10cm": (0, 0.5, -0.5)},
                    steps=[{"op": "thicken", "layer": "dust", "rate": "1um"}])
        dust = patina.ThicknessMap("directed.exr")["dust"]
        np.testing.assert_allclose(dust[is_top], 40, rtol=1e-4)
        np.testing.assert_allclose(dust[~is_top & (np.abs(surface["normal"][:, 2]) < 0.8)], 10, rtol=1e-4)
        for side in (1, -1):
            self.assertLess(dust[side * surface["normal"][:, 2] > 0.98].min(), 5)

    def test_runs_the_manuals_example(self) -> None:
        example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
        self.assertLessEqual(len(example.splitlines()), 10)
        exec(example.replace('"mossy.png"', '"mossy.png", size=32, samples=1'), {})
        layers = patina.ThicknessMap("mossy.exr")
        self.assertGreater(layers["moss"].max(), 0)
        self.assertEqual(layers["moss"][layers.surface["normal"][:, 1] < 0].max(), 0)
        self.assertIn("moss", str(patina.inspect("mossy.exr")["layers"]))
        self.assertTrue(Path("mossy.png").exists())

    def test_takes_a_recipe_as_a_dict_or_text_and_a_mask_by_site(self) -> None:
        worn = np.random.default_rng(1).random(patina.SurfaceMap("statue.exr").site_count, np.float32)
        text = "base = 'copper'\n[[step]]\nop = 'coat'\nlayer = 'wax'\nthickness = '4um'\nwhere = 'worn'"
        recipes: list[Any] = [WAX, text]
        for recipe in recipes:
            grown = patina.grow("statue.exr", "waxed.exr", recipe=recipe, mask={"worn": worn})
            np.testing.assert_allclose(patina.ThicknessMap(grown)["wax"], 4 * worn, atol=0.01)

    def test_lays_an_image_mask_in_the_meshs_uvs(self) -> None:
        top_half = np.repeat([[1], [0]], 64, axis=0)
        layers = patina.ThicknessMap(patina.grow("statue.exr", "half.exr", recipe=WAX, mask={"worn": top_half}))
        v = layers.surface["uv"][:, 1]
        np.testing.assert_allclose(layers["wax"][abs(v - 0.5) > 0.02], 4 * (v[abs(v - 0.5) > 0.02] > 0.5), atol=1e-4)

    def test_writes_a_changed_surface_map(self) -> None:
        surface = patina.SurfaceMap("statue.exr")
        np.testing.assert_array_equal(surface.from_images(surface.to_image(surface["normal"])), surface["normal"])
        surface["rain"] = 0.25
        surface.save("even.exr")
        patina.grow("even.exr", "rained.exr", recipe={**WAX, "define": {"worn": "rain"}})
        np.testing.assert_allclose(patina.ThicknessMap("rained.exr")["wax"], 1)

    def test_fails_as_python_does(self) -> None:
        with self.assertRaisesRegex(patina.Error, "missing.exr: no such file"):
            patina.grow("missing.exr", "no.exr")
        with self.assertRaisesRegex(ValueError, "did you mean 'copper'"):
            patina.grow("statue.exr", "no.exr", recipe="coper")
        with self.assertRaisesRegex(TypeError, "did you mean 'years'"):
            getattr(patina, "grow")("statue.exr", "no.exr", yeras=3)
        with self.assertRaisesRegex(patina.UsageError, "3 values"):
            patina.grow("statue.exr", "no.exr", recipe=WAX, mask={"worn": [1, 2, 3]})
        with self.assertWarnsRegex(patina.PatinaWarning, "no expression uses"):
            layers = patina.ThicknessMap(patina.grow("statue.exr", "warned.exr", mask={"spare": [[1]]}))
        with self.assertRaisesRegex(patina.UsageError, "not a number"):
            layers.add_layer("wax", np.nan)
        with self.assertRaises(patina.Error):
            layers.save("statue.exr")
        self.assertFalse(Path("no.exr").exists())

    def test_stops_at_ctrl_c_and_leaves_nothing(self) -> None:
        before = set(os.listdir())
        with self.assertRaises(KeyboardInterrupt):
            patina.preprocess("ball.obj", "long.exr", rays=4096, resolution=512,
                              progress=lambda task, share: signal.raise_signal(signal.SIGINT))
        self.assertEqual(set(os.listdir()), before)

    def test_describes_each_flag(self) -> None:
        self.assertIn("pattern_size", inspect.signature(patina.grow).parameters)
        self.assertIn("seed: another seed", patina.grow.__doc__ or "")
        self.assertIn("    seed: int | None = None,", Path(patina.__file__).with_name("stages.pyi").read_text())


if __name__ == "__main__":
    unittest.main()
