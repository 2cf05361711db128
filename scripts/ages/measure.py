#!/usr/bin/python3
"""Compares assets that hold every age with exports of single ages: measure.py MESH FOLDER RECIPE... [-- FLAG...]

The flags go to the growth. The programs must be on the PATH.
"""
import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np

from keyed_glb import Glb, delta_e76, mipmap


def patina(*arguments: object) -> None:
    subprocess.run(["patina", *map(str, arguments), "--quiet"], check=True)


def measure(mesh: Path, folder: Path, growth: list[str], options: argparse.Namespace) -> str:
    sizes = ["--texture-size", options.size, "--texture-format", options.format]
    surface = folder / "surface.exr"
    if not surface.exists():
        patina("preprocess", mesh, "-o", surface, "--resolution", options.size // 2)
    patina("timelapse", mesh, "-o", folder / "ages.glb", "--years", f"0:{options.years}", *growth, *sizes,
           "--resolution", options.size // 2)
    # Half-way through even steps, so that no age is a key's by design.
    step = options.years / options.count
    patina("grow", surface, "-o", folder / "aged.%04d.exr", "--years", f"{step / 2}:{options.years - step / 2}",
           "--frame-count", options.count, *growth)
    patina("export", folder / "aged.%04d.exr", "-o", folder / "aged.%04d.glb", *sizes)

    asset = Glb(folder / "ages.glb")
    errors = []
    for frame in range(options.count):
        exported = Glb(folder / f"aged.{frame + 1:04}.glb").base_colour()
        errors.append([float(np.mean(delta_e76(asset.at((frame + 0.5) * step, level=level), mipmap(exported, level))
                                     * mipmap(exported, level)[..., 3])) for level in (0, 3)])
    ratio = asset.texture_bytes() / Glb(folder / f"aged.{options.count:04}.glb").texture_bytes()
    means, worsts = np.mean(errors, axis=0), np.max(errors, axis=0)
    return (f"{len(asset.keys['years'])} | {ratio:.1f} | {means[0]:.1f} | {worsts[0]:.1f} | {means[1]:.1f} | "
            f"{worsts[1]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--size", type=int, default=1024)
    parser.add_argument("--years", type=float, default=80)
    parser.add_argument("--count", type=int, default=20, help="of the ages that are compared")
    parser.add_argument("--format", default="png")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    print("| Recipe | Keys | Textures' size | Mean ΔE76 | Worst age | Mean, third mipmap | Worst age |")
    print("|---" * 7 + "|")
    for recipe in options.recipes:
        row = measure(options.mesh, options.folder, ["--recipe", recipe, *sys.argv[split + 1:]], options)
        print(f"| `{recipe}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
