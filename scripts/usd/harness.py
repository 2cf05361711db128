"""Runs Patina's programs, usdchecker and oiiotool, which are on the PATH, and reads what they write.

MATERIALX_LIBRARIES names MaterialX's definitions.
"""
import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from pxr import Sdf, Usd, UsdGeom, UsdShade

from definitions import read_definitions

DEFINITIONS = read_definitions(Path(os.environ["MATERIALX_LIBRARIES"]))
MODELS = Path(__file__).resolve().parents[2] / "models"
BAKE = "--resolution 32 --maps exposure,incline --rays 8"
DUST = "coat --layer dust --thickness 2um"
FILM = "--base copper coat --layer cuprite --thickness 40nm"
USD_TYPES = {"color3": "color3f", "vector2": "float2", "vector3": "float3", "integer": "int", "filename": "asset",
             "surfaceshader": "token", "displacementshader": "token", "float": "float", "string": "string"}


def attempt(command: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(shlex.split(command), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          env=os.environ | environment)


def run(command: str, **environment: str) -> str:
    done = attempt(command, **environment)
    assert done.returncode == 0, f"{command}\n{done.stdout}"
    return done.stdout


def age(mesh: object, flags: str = "", steps: str = DUST) -> str:
    """Makes t.exr, and returns what the bake said."""
    said = run(f"patina preprocess {shlex.quote(str(mesh))} -o s.exr {BAKE} {flags}")
    run(f"patina grow s.exr -o t.exr {steps}")
    return said


def measured() -> Any:
    """The summary of the last bake."""
    return json.loads(run("patina inspect s.exr --json"))


def mean_of(image: str, operations: str = "") -> list[float]:
    line = re.findall(r"Stats Avg: (.*) \(", run(f"oiiotool {image} {operations} --printstats"))[0]
    return [float(word) for word in line.split()]


def register_definitions(stage: Any) -> dict[str, str]:
    """conda-forge's OpenUSD has no MaterialX. This gives an environment in which it knows the stage's nodes."""
    folder = Path("nodes").absolute()
    folder.mkdir(exist_ok=True)
    for name in {UsdShade.Shader(prim).GetShaderId() for prim in stage.Traverse() if prim.IsA(UsdShade.Shader)}:
        if not name.startswith("ND_"):
            continue
        nodes = Usd.Stage.CreateInMemory()
        node = UsdShade.Shader.Define(nodes, f"/{name}")
        node.SetSourceAsset(f"./{name}.usda", "usda")
        for ports, create in ((DEFINITIONS[name].inputs, node.CreateInput),
                              (DEFINITIONS[name].outputs, node.CreateOutput)):
            for port, kind in ports.items():
                create(port, Sdf.ValueTypeNames.Find(USD_TYPES.get(kind, "int")))
        nodes.GetRootLayer().Export(str(folder / f"{name}.usda"))
    return {"PXR_SDR_FS_PLUGIN_SEARCH_PATHS": str(folder), "PXR_SDR_FS_PLUGIN_ALLOWED_EXTS": "usda"}


def check_stage(file: object, **environment: str) -> None:
    """usdchecker 25.11 takes any UDIM set of normals for a missing file, so such a set is looked for here instead."""
    done = attempt(f"usdchecker {shlex.quote(str(file))}", **environment)
    faults = re.findall(r"^(?:Error|Warning): \(.*", done.stdout, flags=re.MULTILINE)
    sets = re.findall(r"NormalMapTextureValidator.InvalidFile.* @(.*<UDIM>.*)@$", done.stdout, flags=re.MULTILINE)
    assert len(sets) == len(faults) and (done.returncode == 0 or sets), done.stdout
    assert all(UsdShade.UdimUtils.ResolveUdimTilePaths(name, Sdf.Layer.FindOrOpen(str(file))) for name in sets)


def material_of(stage: Any, path: str, purpose: str = "") -> Any:
    return UsdShade.MaterialBindingAPI(stage.GetPrimAtPath(path)).ComputeBoundMaterial(purpose)[0]


def fed_by(shader: Any, name: str) -> Any:
    return UsdShade.Shader(shader.GetInput(name).GetValueProducingAttributes()[0].GetPrim())


def colour_texture(stage: Any, path: str, purpose: str = "") -> Any:
    return fed_by(material_of(stage, path, purpose).ComputeSurfaceSource()[0], "diffuseColor")


def bounds_of(stage: Any) -> list[float]:
    """In metres, along the stage's own axes."""
    box = UsdGeom.BBoxCache(Usd.TimeCode.Default(), ["default"]).ComputeWorldBound(stage.GetPseudoRoot())
    corners = box.ComputeAlignedRange()
    return [round(value * UsdGeom.GetStageMetersPerUnit(stage), 4) for value in (*corners.min, *corners.max)]


class UsdCase(unittest.TestCase):
    """Works in a new folder, which has an empty one called `asset`."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("asset").mkdir()

    def export(self, file: str, flags: str = "", maps: str = "t.exr") -> Any:
        """Returns the stage, once it and its MaterialX layer have passed."""
        run(f"patina export {maps} -o {shlex.quote(file)} {flags}")
        check_stage(file)
        if not file.endswith(".usdz"):
            self.check_materialx_layer(Path(file).with_suffix(".materialx" + Path(file).suffix))
        return Usd.Stage.Open(file)

    def check_materialx_layer(self, file: Path) -> None:
        stage = Usd.Stage.Open(str(file))
        check_stage(file, **register_definitions(stage))
        shaders = [UsdShade.Shader(prim) for prim in stage.Traverse() if prim.GetName().startswith("mtlx_")]
        self.assertTrue(shaders)
        for shader in shaders:
            definition = DEFINITIONS[shader.GetShaderId()]
            for ports, kinds in ((shader.GetInputs(), definition.inputs), (shader.GetOutputs(), definition.outputs)):
                for port in ports:
                    self.assertEqual(str(port.GetTypeName()), USD_TYPES[kinds[port.GetBaseName()]])
                    for source in port.GetAttr().GetConnections():
                        self.assertEqual(stage.GetAttributeAtPath(source).GetTypeName(), port.GetTypeName())

    def refuses(self, command: str, cause: str) -> None:
        before = sorted(Path().rglob("*.*"))
        done = attempt(command + " --quiet")
        self.assertEqual((done.returncode, done.stdout.count("\n")), (1, 1), done.stdout)
        self.assertIn(cause, done.stdout)
        self.assertEqual(sorted(Path().rglob("*.*")), before)
