#!/usr/bin/env python3
"""Charts how fast the copper recipe turns open panels green, and prints the years: scripts/green_chart.py OUT.svg

It runs the programs in $PATINA_BIN, or in build/bin, and needs oiiotool.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PATINA = Path(os.environ.get("PATINA_BIN", ROOT / "build/bin")) / "patina"
AGES = [60 * (frame / 39) ** 2 for frame in range(40)]
PANELS = {"Flat": ("flat roof", "#1f7a63"), "Slope": ("45° roof", "#222222"), "Wall": ("wall", "#b0602c")}
# The years in which half of the 45° roof was fitted to turn green.
CLIMATES = {"marine": (4, 9), "urban": (7, 16), "rural": (10, 25), "industrial": None, "tropical": None, "arid": None}
WIDTH, HEIGHT = 240, 120

Curve = list[float]


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def pixels(*files: Path) -> list[list[float]]:
    lines = run("oiiotool", "--dumpdata", *files).splitlines()
    return [[float(value) for value in line.split(":")[1].split()] for line in lines if "Pixel (" in line]


def is_green(linear_rgb: list[float]) -> bool:
    def curve(share: float) -> float:
        return float(share ** (1 / 3)) if share > 0.008856 else 7.787 * share + 16 / 116

    r, g, b = linear_rgb[:3]
    x, y = (0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505, 0.2126 * r + 0.7152 * g + 0.0722 * b
    return 500 * (curve(x) - curve(y)) < -5


def panel_texels(surface: Path) -> dict[str, list[int]]:
    parts = surface.with_name("parts.exr")
    run("oiiotool", surface, "--ch", "R=coverage.Y,G=part.Y", "-o", parts)
    names = [part["object"] for part in json.loads(run(PATINA, "inspect", "--json", surface))["parts"]]
    texels = list(enumerate(pixels(parts)))
    return {name: [i for i, texel in texels if texel == [1, names.index(name)]] for name in PANELS}


def green_shares(surface: Path, climate: str, panels: dict[str, list[int]]) -> dict[str, Curve]:
    folder = surface.with_name(climate)
    keys = ",".join(f"{frame}={age}" for frame, age in enumerate(AGES))
    run(PATINA, "grow", surface, "-qo", folder / "a.%04d.exr", "--recipe=copper", "--climate", climate,
        "--years-at", keys)
    run(PATINA, "export", folder / "a.%04d.exr", "-qo", f"{folder}/look/", "--texture-format=exr")
    colours, crusts = (pixels(*sorted(folder.glob(f"look/*{name}*"))) for name in ("basecolor", "mask_brochantite"))
    # The oxide film passes through a green tint too, which doesn't count.
    green = [crust[0] > 0 and is_green(colour) for colour, crust in zip(colours, crusts)]
    starts = range(0, len(green), len(green) // len(AGES))
    return {name: [sum(green[start + i] for i in texels) / len(texels) for start in starts]
            for name, texels in panels.items()}


def years_to_half(shares: Curve) -> str:
    for i in range(1, len(AGES)):
        if shares[i] >= 0.5:
            return f"{AGES[i] - (AGES[i] - AGES[i - 1]) * (shares[i] - 0.5) / (shares[i] - shares[i - 1]):.1f}"
    return f"over {AGES[-1]:.0f}"


def plot(climate: str, curves: dict[str, Curve]) -> str:
    scale = WIDTH / AGES[-1]
    svg = f'<text y="-6" font-weight="bold">{climate}</text>'
    if target := CLIMATES[climate]:
        svg += f'<path d="M{target[0] * scale} 0H{target[1] * scale}V{HEIGHT}H{target[0] * scale}" fill="#e2e2e2"/>'
    svg += f'<path d="M0 0V{HEIGHT}H{WIDTH}M0 {HEIGHT / 2}H{WIDTH}" fill="none" stroke="#999"/>'
    for years in range(0, 61, 10):
        svg += f'<text x="{years * scale}" y="{HEIGHT + 14}" text-anchor="middle">{years}</text>'
    for share in (0, 0.5, 1):
        svg += f'<text x="-4" y="{HEIGHT * (1 - share) + 4}" text-anchor="end">{share:.0%}</text>'
    for name, shares in curves.items():
        points = " ".join(f"{age * scale:.1f},{HEIGHT * (1 - share):.1f}" for age, share in zip(AGES, shares))
        svg += f'<polyline points="{points}" fill="none" stroke="{PANELS[name][1]}" stroke-width="2"/>'
    return svg


def chart(results: dict[str, dict[str, Curve]]) -> str:
    legend = ", ".join(f'<tspan fill="{ink}" font-weight="bold">{label}</tspan>' for label, ink in PANELS.values())
    lines = ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 380" font-family="sans-serif" font-size="12">',
             '<rect width="900" height="380" fill="white"/>',
             f'<text x="45" y="20">The share that is green, by age in years: {legend}. '
             'The 45° roof was fitted to pass 50% in the grey band.</text>']
    for i, (climate, curves) in enumerate(results.items()):
        lines.append(f'<g transform="translate({45 + i % 3 * 295} {60 + i // 3 * 170})">{plot(climate, curves)}</g>')
    return "\n".join([*lines, "</svg>\n"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        surface = Path(folder) / "roofs.exr"
        run(PATINA, "preprocess", ROOT / "models/roofs.obj", "-qo", surface, "--resolution=128")
        panels = panel_texels(surface)
        results = {climate: green_shares(surface, climate, panels) for climate in CLIMATES}
    Path(sys.argv[1]).write_text(chart(results), encoding="utf-8")
    for climate, curves in results.items():
        print(climate, *map(years_to_half, curves.values()), sep=" | ")


if __name__ == "__main__":
    main()
