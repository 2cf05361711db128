#!/usr/bin/python3
"""Runs the material for every age in engines, and compares its colours with the format's own.

The programs must be on the PATH. Each flag is a command that starts that engine.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from keyed_glb import ROOT, Glb, delta_e76, linear

HERE = Path(__file__).resolve().parent
SIZE = 128
AGES = ["0", "9.5", "21", "37.5", "60"]
TOLERANCE = 1.0

PIXEL_SHADER = """#define PATINA_KEYS 4
#include "patina_ages.hlsl"
Texture2DArray BaseColours, Surfaces, Timings, Normals;
SamplerState Linear;
float4 main(float2 uv : TEXCOORD0, float3 place : TEXCOORD1, float2 age_and_seed : TEXCOORD2) : SV_Target {
  float years[4] = {0, 12, 31, 80};
  float age = patina_local_age(age_and_seed.x, age_and_seed.y, years[0], 1.2, place.x, place.y, place.z);
  float4 colour;
  float3 surface, normal;
  patina_blend_keys(BaseColours, Surfaces, Timings, Normals, Linear, years, 4, age, uv, colour, surface, normal);
  return colour * float4(surface * normal, 1);
}
"""


def run(command: str, *arguments: object) -> None:
    done = subprocess.run([*shlex.split(command), *map(str, arguments)], capture_output=True, text=True, timeout=120)
    if done.returncode != 0 or "ERROR" in done.stderr:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")


def compare(engine: str, glb: Path, folder: Path) -> None:
    asset = Glb(glb)
    errors = []
    for years in AGES:
        picture = folder / f"{years}.png"
        drawn = linear(np.asarray(Image.open(picture).convert("RGB"), np.float32) / 255)
        picture.unlink()
        errors.append(float(np.mean(delta_e76(drawn, asset.at(float(years))))))
    print(f"{engine}: a mean ΔE76 of at most {max(errors):.2f}")
    if max(errors) > TOLERANCE:
        sys.exit(f"the limit is {TOLERANCE}; by age it is {errors}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", action="append", default=[])
    parser.add_argument("--godot", action="append", default=[], help="such as 'xvfb-run -a godot'")
    parser.add_argument("--glslang", action="append", default=[], help="which compiles the HLSL")
    parser.add_argument("--glb", type=Path, help=f"in place of a sphere; its textures must be {SIZE} wide")
    options = parser.parse_args()
    run(sys.executable, "-B", ROOT / "apps/engines/write_engines.py", "--check")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CACHE_HOME"] = name
        glb = options.glb.resolve() if options.glb else folder / "ages.glb"
        if not options.glb and (options.blender or options.godot):
            run("patina timelapse --recipe painted-steel --years 0:60 --resolution 64 --rays 16",
                ROOT / "models/sphere.obj", "--texture-size", SIZE, "-o", glb)
        for command in options.blender:
            run(command, "-b", "--python-exit-code", 1, "-P", HERE / "draw_in_blender.py",
                "--", glb, folder, SIZE, *AGES)
            compare(command, glb, folder)
        for command in options.godot:
            project = Path(shutil.copytree(ROOT / "apps/engines/godot", folder / "project", dirs_exist_ok=True))
            (project / "project.godot").write_text("config_version=5\n")
            run(command, "--path", project, "--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--script",
                HERE / "draw_in_godot.gd", "--", glb, folder, SIZE, *AGES)
            compare(command, glb, folder)
        for command in options.glslang:
            (folder / "pixel.hlsl").write_text(PIXEL_SHADER)
            run(command, "-V", "-D", "-S", "frag", "-e", "main", "--auto-map-bindings", f"-I{ROOT}/apps/engines/hlsl",
                folder / "pixel.hlsl", "-o", folder / "pixel.spv")
            print(f"{command}: the HLSL compiles")


if __name__ == "__main__":
    main()
