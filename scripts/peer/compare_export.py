"""Compares Cycles' render of exported GLBs with patina-render's of the same thickness maps.

    blender -b --python-exit-code 1 -P scripts/peer/compare_export.py -- MESH PANORAMA.hdr OUT/

Patina's programs must be on PATH. Prints a Markdown table, and fails if a mean difference passes the limit.
"""
import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
import cycles_scene  # noqa: E402
from colour_difference import delta_e2000, lab_from_rgb  # noqa: E402
from both_renderers import patina, render_both  # noqa: E402

LIMIT = 3.0
FOCAL_LENGTH_MM = 45
# Years of copper in a marine climate.
AGES = {"bare": "0", "brown": "3", "half-green": "9", "green": "60"}


def compare(stem: Path, panorama: Path, size: int, samples: int) -> tuple[float, float]:
    """The mean difference of the pixels that the model covers, and the difference of their mean colours."""
    patina("export", f"{stem}.exr", "-o", f"{stem}.glb", "--mesh-space", "source")
    cycles_scene.load_glb(Path(f"{stem}.glb"))
    pictures = render_both(Path(f"{stem}.exr"), stem, panorama, size, samples, FOCAL_LENGTH_MM)
    covered = (pictures[0][..., 3] > 0.99) & (pictures[1][..., 3] > 0.99)
    if covered.sum() < 0.8 * max((picture[..., 3] > 0.99).sum() for picture in pictures):
        sys.exit(f"{stem}: the model is not in the same place in the two pictures")
    ours, theirs = (lab_from_rgb(picture[covered][:, :3]) for picture in pictures)
    return float(delta_e2000(ours, theirs).mean()), float(delta_e2000(ours.mean(axis=0), theirs.mean(axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="compare_export.py", description=__doc__)
    parser.add_argument("mesh", type=Path, help="a model with +Y up")
    parser.add_argument("panorama", type=Path)
    parser.add_argument("folder", type=Path, help="for the maps and the pictures")
    parser.add_argument("--resolution", type=int, default=1024)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--samples", type=int, default=128)
    options = parser.parse_args(cycles_scene.script_arguments())

    surface = options.folder / "surface.exr"
    patina("preprocess", options.mesh, "-o", surface, "--resolution", options.resolution)
    results = {}
    for name, years in AGES.items():
        stem = options.folder / name
        patina("grow", surface, "-o", f"{stem}.exr", "--recipe", "copper", "--climate", "marine", "--years", years)
        results[name] = compare(stem, options.panorama, options.size, options.samples)

    print("| Copper | Years | Mean ΔE2000 | ΔE2000 of the mean colours |\n|---|---|---|---|")
    for name, (mean, of_means) in results.items():
        print(f"| {name} | {AGES[name]} | {mean:.2f} | {of_means:.2f} |")
    if max(mean for mean, _ in results.values()) > LIMIT:
        sys.exit(f"a mean ΔE2000 is over {LIMIT}")


if __name__ == "__main__":
    main()
