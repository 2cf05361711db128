#!/usr/bin/python3
"""A graded blind test of how much our surfaces look like photographs.

`make` writes a round: crops of our presets, of surfaces grown from exemplars, of scans and of published procedural
materials, encoded alike and shuffled. Give the folder `pictures` alone to each judge; the key is kept beside it.
`score` averages the judges' answers. `match` measures a surface beside its exemplar, at the nearest age.
Needs Patina's programs on the PATH, numpy and Pillow.
"""
import argparse
import json
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]

TEXTURE, SCALED, CROP = 1024, 900, 448
# Each with its years. Paint comes in four colours and ages.
PRESETS = [("steel-rust", 20), ("zinc", 15), ("weathering-steel", 15), ("plated-steel", 25), ("limestone+moss", 60),
           ("galvanised-steel", 40), ("copper", 30), ("concrete", 40), ("painted-wall", 25), ("painted-wood", 20),
           ("wood", 15), ("brick", 60), ("painted-steel --set enamel=#d8d2c0", 40), ("painted-steel", 20),
           ("painted-steel --set enamel=#8fb09a", 30), ("painted-steel --set enamel=#8c2a1e", 50)]
# Poly Haven's scans, each with the recipe whose clock it follows.
EXEMPLARS = {"rusty_metal_04": "painted-steel", "rusty_metal_02": "painted-steel", "green_metal_rust": "painted-steel",
             "rusty_metal_grid": "painted-steel", "blue_painted_planks": "painted-wood",
             "concrete_wall_007": "concrete"}
SEARCHED_YEARS = np.linspace(0, 140, 15)
INSTRUCTIONS = """Each picture is a crop of a surface's colour texture, with no lighting. Some are photographs, and some
are made by a program. Look at each once, by eye, and use no tool but a viewer. For each write one line: its number,
the probability from 0 to 100 that it is a photograph, and what gives it away. For example:

07 35 the streaks are all parallel
"""


def run(*command: object) -> None:
    subprocess.run([str(word) for word in (*command, "--quiet")], check=True)


def scaled(file: Path) -> Image.Image:
    return Image.open(file).convert("RGB").resize((SCALED, SCALED), Image.LANCZOS)


def linear(image: Image.Image) -> Floats:
    encoded = np.asarray(image.convert("RGB")) / 255
    return np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)


def lab(rgb: Floats) -> Floats:
    xyz = rgb @ np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1094, 0.8728]]).T
    x, y, z = np.moveaxis(np.where(xyz > 216 / 24389, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], -1)


def contrasts(lightness: Floats) -> Floats:
    """The deviation of L* in each octave of size, from 2 pixels to 256."""
    deviations = []
    for _ in range(8):
        side = len(lightness) // 2
        squares = lightness[:2 * side, :2 * side].reshape(side, 2, side, 2)
        lightness = squares.mean((1, 3))
        deviations.append((squares - lightness[:, None, :, None]).std())
    return np.array(deviations)


class Panel:
    """An upright square metre. Its bakes are kept in `folder` from round to round."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.seed = folder, seed
        folder.mkdir(parents=True, exist_ok=True)
        corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
        mesh = folder / "panel.obj"
        mesh.write_text("".join(f"v {u} {v} 0\nvt {u} {v}\n" for u, v in corners) + "f 1/1 2/2 3/3 4/4\n")
        for resolution in (32, 256):
            if not (folder / f"panel{resolution}.exr").exists():
                run("patina-preprocess", mesh, "-o", folder / f"panel{resolution}.exr", "--resolution", resolution,
                    "--rays", 16)

    def texture(self, name: str, years: float, *flags: object) -> Path:
        aged = self.folder / f"{name}.exr"
        seed = random.Random(f"{self.seed} {name}").randrange(10_000)  # no two pictures share their marks
        run("patina-grow", self.folder / "panel256.exr", "-o", aged, "--seed", seed, "--years", years, *flags)
        run("patina-export", aged, "-o", f"{self.folder}/", "--textures", "basecolor", "--texture-size", TEXTURE)
        return self.folder / f"{name}_basecolor.png"

    def ages_of(self, scan: Path, *flags: object) -> dict[str, float]:
        """The years at which the mean colour is nearest the scan's, and has gone well short of that and well past."""
        frames = self.folder / "search" / "aged.%04d.exr"
        run("patina-grow", self.folder / "panel32.exr", "-o", frames, "--seed", self.seed, "--years",
            f"0:{SEARCHED_YEARS[-1]:g}", "--frame-count", len(SEARCHED_YEARS), *flags)
        run("patina-export", frames, "-o", f"{frames.parent}/", "--textures", "basecolor", "--texture-size", 64)
        files = [*sorted(frames.parent.glob("*basecolor*.png")), scan]
        colours = np.array([linear(Image.open(file)).mean((0, 1)) for file in files])
        way = colours[-2] - colours[0]
        gone = (colours - colours[0]) @ way / (way @ way)
        nearest = float(np.clip(gone[-1], 0, 1))
        shares = {"younger": 0.4 * nearest, "nearest": nearest, "older": nearest + 0.5 * (1 - nearest)}
        return {age: round(float(np.interp(share, np.maximum.accumulate(gone[:-1]), SEARCHED_YEARS)), 1)
                for age, share in shares.items()}


def exemplar_flags(scans: Path, name: str) -> tuple[Path, list[object]]:
    scan = scans / f"{name}_diff_1k.jpg"
    return scan, ["--recipe", EXEMPLARS[name], "--exemplar", scan, "--exemplar-size", "1m"]


def make(arguments: argparse.Namespace) -> None:
    """No two crops have one source, so each exemplar is younger in one round and older in the next."""
    chance = random.Random(arguments.round)
    panel = Panel(arguments.folder / "work", arguments.round)
    textures = []  # each with its group and its subject
    for number, (words, years) in enumerate(PRESETS if arguments.only != "exemplars" else []):
        recipe, *flags = words.split()
        textures.append((panel.texture(f"preset{number}", years, "--recipe", recipe, *flags), "presets", recipe))
    exemplars = list(EXEMPLARS) if arguments.only != "presets" else []
    for number, name in enumerate(exemplars):
        scan, growth = exemplar_flags(arguments.scans, name)
        age = "younger" if (number + arguments.round) % 2 else "older"
        textures.append((panel.texture(name, panel.ages_of(scan, *growth)[age], *growth), f"exemplars, {age}", name))
    for scan in sorted(arguments.scans.glob("*_diff_1k.jpg")):
        if (name := scan.name.removesuffix("_diff_1k.jpg")) not in exemplars:
            textures.append((scan, "scans", name))
    textures += [(file, "controls", file.stem) for file in sorted(arguments.controls.glob("*.jpg"))]

    chance.shuffle(textures)
    pictures = arguments.folder / f"round{arguments.round}" / "pictures"
    pictures.mkdir(parents=True, exist_ok=True)
    for earlier in pictures.glob("[0-9][0-9].jpg"):
        earlier.unlink()
    for number, (file, _, _) in enumerate(textures, 1):
        x, y = (chance.randrange(SCALED - CROP) for _ in range(2))
        pixels = np.asarray(scaled(file).crop((x, y, x + CROP, y + CROP)))
        Image.fromarray(pixels).save(pictures / f"{number:02}.jpg", quality=92)
    (pictures / "instructions.txt").write_text(INSTRUCTIONS)
    key = {number: {"group": group, "subject": subject} for number, (_, group, subject) in enumerate(textures, 1)}
    (pictures.parent / "key.json").write_text(json.dumps(key, indent=1))
    print(pictures)


def read_answers(file: Path, numbers: set[int]) -> dict[int, tuple[float, str]]:
    lines = re.findall(r"^\W*(\d+)(?:\.jpg)?[^\w\n]+(\d+(?:\.\d+)?)[^\w\n]*(.*)$", file.read_text(), re.MULTILINE)
    answers = {int(number): (float(probability), reason) for number, probability, reason in lines}
    if wrong := answers.keys() ^ numbers | {number for number, answer in answers.items() if answer[0] > 100}:
        raise SystemExit(f"{file}: each picture needs one score from 0 to 100; see the numbers {sorted(wrong)}")
    return answers


def score(arguments: argparse.Namespace) -> None:
    """A group's mean is over its subjects, so the four paints count as one preset."""
    key = {int(number): entry for number, entry in json.loads((arguments.round / "key.json").read_text()).items()}
    judges = [read_answers(file, set(key)) for file in arguments.answers]
    groups: dict[str, dict[str, list[tuple[float, str]]]] = defaultdict(lambda: defaultdict(list))
    for number, entry in key.items():
        groups[entry["group"]][entry["subject"]] += [judge[number] for judge in judges]
    for group, subjects in sorted(groups.items()):
        means = {subject: mean(answer[0] for answer in answers) for subject, answers in subjects.items()}
        real = [answer[0] > 50 for answers in subjects.values() for answer in answers]
        print(f"{group}: mean {mean(means.values()):.0f}, least {min(means.values()):.0f}, "
              f"called real {sum(real)} of {len(real)}")
        for subject in sorted(means, key=means.__getitem__):
            print(f"  {means[subject]:3.0f} {subject}: {'; '.join(answer[1] for answer in subjects[subject])}")


def match(arguments: argparse.Namespace) -> None:
    panel = Panel(arguments.folder / "work", 1)
    for name in arguments.names or EXEMPLARS:
        scan, flags = exemplar_flags(arguments.scans, name)
        years = panel.ages_of(scan, *flags)["nearest"]
        ours, theirs = (lab(linear(scaled(file))) for file in (panel.texture(name, years, *flags), scan))
        colours = np.linalg.norm(np.sort(ours.reshape(-1, 3), 0) - np.sort(theirs.reshape(-1, 3), 0), axis=1).mean()
        ratios = contrasts(ours[..., 0]) / contrasts(theirs[..., 0])
        print(f"{name} at {years} years: sorted ΔE76 {colours:.1f}; contrast over the scan's, from the finest size:",
              *(f"{ratio:.2f}" for ratio in ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    making, scoring, matching = (commands.add_parser(command.__name__) for command in (make, score, match))
    for each, command in ((making, make), (scoring, score), (matching, match)):
        each.set_defaults(command=command)
    for each in (making, matching):
        each.add_argument("folder", type=Path, help="gets the rounds, and keeps the bakes")
        each.add_argument("--scans", type=Path, required=True, help="a folder with Poly Haven's NAME_diff_1k.jpg")
    making.add_argument("--controls", type=Path, required=True, help="a folder of procedural materials, as JPEG")
    making.add_argument("--round", type=int, default=1, help="another round has other marks, crops and ages")
    making.add_argument("--only", choices=["presets", "exemplars"], help="leave out the other of our two groups")
    scoring.add_argument("round", type=Path, help="the folder with key.json")
    scoring.add_argument("answers", type=Path, nargs="+", help="a text file from each judge")
    matching.add_argument("--names", nargs="+", choices=list(EXEMPLARS), help="by default all the exemplars")
    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
