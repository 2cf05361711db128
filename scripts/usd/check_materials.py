"""MaterialX comes in, and goes out on the right tangents."""
from pathlib import Path
from typing import Any

from pxr import Gf, Usd, UsdGeom, UsdShade, UsdUtils

import stages
from harness import UsdCase, age, colour_texture, fed_by, material_of, mean_of, run

NOTHING = "coat --layer dust --thickness 0um"
SURFACE = """<standard_surface name="Shader" type="surfaceshader"><input name="base" type="float" value="1"/>
  <input name="base_color" type="color3" {colour}/></standard_surface>
<surfacematerial name="Paint" type="material"><input name="surfaceshader" type="surfaceshader" nodename="Shader"/>
</surfacematerial>"""
GRAPH = """<nodegraph name="Graph" fileprefix="./">
  <input name="picture" type="filename" value="quarters.png" colorspace="srgb_texture"/>
  <texcoord name="uvs" type="vector2"/>{placement}
  <image name="image" type="color3"><input name="file" type="filename" interfacename="picture"/>
    <input name="texcoord" type="vector2" nodename="placed"/></image>
  <multiply name="dim" type="color3"><input name="in1" type="color3" nodename="image"/>
    <input name="in2" type="float" value="0.2140"/></multiply>
  <output name="colour" type="color3" nodename="dim"/>
</nodegraph>"""


def write_panel(file: Path, document: str) -> None:
    listener = UsdUtils.CoalescingDiagnosticDelegate()  # this OpenUSD warns that it can't read the document
    stage = stages.new_stage(file)
    stage.DefinePrim("/Set/Looks", "Scope").GetReferences().AddReference(document, "/MaterialX/Materials")
    mesh = stages.add_mesh(stage, "/Set/Panel", [(0, 0, 0), (50, 0, 0), (50, 50, 0), (0, 50, 0)], [4], [0, 1, 2, 3])
    stages.add_uvs(mesh, [(0, 0), (1, 0), (1, 1), (0, 1)])
    UsdShade.MaterialBindingAPI.Apply(mesh.GetPrim())
    mesh.GetPrim().CreateRelationship("material:binding").AddTarget("/Set/Looks/Paint")
    stage.Save()
    listener.TakeUncoalescedDiagnostics()


def write_document(body: str) -> None:
    Path("asset/paint.mtlx").write_text(f'<?xml version="1.0"?>\n<materialx version="1.38">{body}</materialx>')


def node(category: str, fed: str, **inputs: str) -> str:
    ports = "".join(f'<input name="{name}" type="vector2" value="{value}"/>' for name, value in inputs.items())
    return (f'<{category} name="placed" type="vector2"><input name="{fed}" type="vector2" nodename="uvs"/>{ports}'
            f'</{category}>')


class Materials(UsdCase):
    def assert_colour(self, u: float, v: float, colour: Any) -> None:
        """At a place in the panel's own UVs."""
        stage = Usd.Stage.Open("aged.usda")
        name = fed_by(colour_texture(stage, "/Set/Panel"), "st").GetInput("varname").Get()
        origin, along, _, up = UsdGeom.PrimvarsAPI.Get(stage, "/Set/Panel").GetPrimvar(name).ComputeFlattened()
        x, y = (origin + (along - origin) * u + (up - origin) * v) * 32
        texel = mean_of("aged_basecolor.png", f"-d float --cut 1x1+{int(x) % 32}+{31 - int(y) % 32} --mulc 1")
        for ours, theirs in zip(texel, colour):
            self.assertAlmostEqual(ours, theirs, delta=0.02)

    def age_panel(self) -> None:
        self.assertNotIn("warning", age("asset/panel.usda", steps=NOTHING))
        run("patina export t.exr -o aged.usda --texture-size 32")

    def test_a_referenced_document_gives_its_material(self) -> None:
        write_document(SURFACE.format(colour='value="0.2140, 0, 1"'))
        write_panel(Path("asset/panel.usda"), "./paint.mtlx")
        self.age_panel()
        self.assert_colour(0.5, 0.5, (0.5, 0, 1))
        run("patina export t.exr -o aged.usdz")
        self.assertNotIn("warning", age("aged.usdz"))

    def test_nodes_that_place_uvs_are_followed(self) -> None:
        # Red is at the low UVs, and green at a high u.
        run("oiiotool --create 64x64 3 --box:color=1,0,0:fill=1 0,32,31,63 --box:color=0,1,0:fill=1 32,32,63,63 "
            "-d uint8 -o asset/quarters.png")
        write_panel(Path("asset/panel.usda"), "./paint.mtlx")
        red, green = (0.5, 0, 0), (0, 0.5, 0)
        for placement, low_corner, place, there in (
                (node("place2d", "texcoord", scale="0.5, 0.5"), red, (0.37, 0.12), green),
                (node("place2d", "texcoord", offset="0.5, 0"), green, (0.75, 0.12), red),
                (node("place2d", "texcoord", pivot="0.5, 0.5", rotate="-90"), green, (0.12, 0.88), red),
                (node("multiply", "in1", in2="2, 2"), red, (0.37, 0.12), green)):
            write_document(GRAPH.format(placement=placement) + SURFACE.format(colour='nodegraph="Graph"'))
            self.age_panel()
            self.assert_colour(0.12, 0.12, low_corner)
            self.assert_colour(*place, there)

    def test_a_missing_plugin_is_named(self) -> None:
        Path("asset/cache.abc").write_bytes(b"Ogawa")
        write_panel(Path("asset/panel.usda"), "./cache.abc")
        self.refuses("patina age asset/panel.usda -o out/", "no plug-in for Alembic")

    def test_normals_take_the_tangents_of_the_new_uvs(self) -> None:
        stage = stages.new_stage(Path("box.usda"))
        mesh = stages.add_mesh(stage, "/Set/Box", stages.CUBE_POINTS, [4] * 6, stages.CUBE_FACES)
        mesh.AddRotateXYZOp().Set((20, 30, 40))
        stages.add_uvs(mesh, [(0, 0), (0, 1), (1, 1), (1, 0)] * 6)
        stage.Save()
        age("box.usda")
        self.export("aged.usda")
        stage = Usd.Stage.Open("aged.materialx.usda")
        bent = fed_by(material_of(stage, "/Set/Box").ComputeSurfaceSource("mtlx")[0], "geometry_normal")
        primvars = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Set/Box"))
        uvs = primvars.GetPrimvar("st_patina").ComputeFlattened()
        for along, axis in enumerate(("tangent", "bitangent")):
            name = fed_by(fed_by(fed_by(bent, axis), "in"), "in").GetInput("geomprop").Get()
            for corner, direction in enumerate(primvars.GetPrimvar(name).ComputeFlattened()):
                following = corner // 4 * 4 + (corner + 1) % 4
                start, end = (Gf.Vec3f(*stages.CUBE_POINTS[stages.CUBE_FACES[i]]) for i in (corner, following))
                self.assertAlmostEqual((end - start).GetNormalized() * direction,
                                       (uvs[following] - uvs[corner]).GetNormalized()[along], delta=0.05)
