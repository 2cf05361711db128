#!/usr/bin/python3
"""Times Patina beside Blender's Cycles, and against itself, and prints the tables of docs/performance.md.

Needs Patina's programs on the PATH, and Debian's blender, openimageio-tools, python3-numpy and time.
"""
import argparse
import json
import math
import os
import shutil
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from awkward import estimate_over_peak, write_bricks, write_cards, write_ream, write_spans, write_spots
from film_asset import write_film_asset
from knot import write_knot
from looks import seconds_to_previews, separate_runs
from places import transfer_rows, weather_rows
from runs import (Cost, cycles, in_turn, mean_of, measure, median_ratio, output_of, patina, rms_difference,
                  serial_share, side_by_side, typical)

TWO_MAPS = ("--maps", "exposure,incline")
RAYS = (72, 88)  # the default, and enough to match Cycles' error on a coarse map
SAMPLES = ("--samples", 64)  # of a still; a sequence has its default
SHOWPIECE = Path(__file__).resolve().parents[2] / "models" / "showpiece.glb"


def print_table(*rows: tuple[object, ...]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    print(lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "", sep="\n", flush=True)


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.gigabytes:.2f} GB"


def print_race(costs: dict[str, list[Cost]]) -> None:
    """The first work is Cycles'."""
    peer = next(iter(costs.values()))
    print_table(("Work", "Cost", "Cycles' time over this"),
                *((name, shown(typical(each)), f"{median_ratio(peer, each):.2f}") for name, each in costs.items()))


def error_of_seeds(stem: str, channels: str, mask: list[object]) -> float:
    """Two seeds differ from each other by root 2 times what each differs from the converged picture."""
    return rms_difference(f"{stem}1.exr", f"{stem}2.exr", channels, mask) / math.sqrt(2)


class Benchmark:
    """Works in the current folder. Each of `SECTIONS` is a method that prints tables."""

    SECTIONS = ["baking", "rendering", "trying", "transfer", "threads", "scaling", "awkward", "largest", "udim"]

    def __init__(self, mesh: Path, panorama: Path, rounds: int) -> None:
        self.mesh, self.rounds = mesh, rounds
        patina("preprocess", mesh, "-o", "surface.exr")
        patina("grow", "surface.exr", "-o", "aged.exr")
        patina("export", "aged.exr", "-o", "aged.glb")
        summary = json.loads(output_of("patina", "inspect", "surface.exr", "--json"))
        centre, diagonal = summary["centre_m"], math.hypot(*summary["size_m"])
        eye = [value + diagonal * step for value, step in zip(centre, (0.55, 0.15, 1.35))]
        self.view = ["--env", panorama, "--size", 512, "--focal-length", 50,
                     "--camera-position=" + ",".join(map(str, eye)), "--look-at=" + ",".join(map(str, centre))]

    def bake(self, size: int, *flags: object, output: str = "baked.exr") -> Cost:
        return patina("preprocess", self.mesh, "-o", output, "--resolution", size, *flags)

    def render(self, thickness_map: str, output: str, *flags: object) -> Cost:
        return patina("render", thickness_map, "-o", output, *self.view, "--bounces", 6, "--ground-colour", "#808080",
                      *flags)

    def grow_frames(self, count: int) -> Cost:
        shutil.rmtree("frames", ignore_errors=True)
        return patina("grow", "surface.exr", "-o", "frames/%04d.exr", "--years", "0:40", "--frame-count", count)

    def render_frames(self) -> Cost:
        shutil.rmtree("film", ignore_errors=True)
        return self.render("frames/%04d.exr", "film/%04d.png")

    def baking(self) -> None:
        self.bake(2048, output="fine.exr")
        costs = in_turn(self.rounds, {
            "Cycles' occlusion, 64 samples": partial(cycles, "bake", "aged.glb", "-o", "ao.exr", "--size", 1024),
            **{f"Exposure and incline, {rays} rays": partial(self.bake, 1024, *TWO_MAPS, "--rays", rays)
               for rays in RAYS},
            "Every map": partial(self.bake, 1024),
            "The copper recipe": partial(patina, "grow", "surface.exr", "-o", "grown.exr"),
            "The copper recipe, at 2048²": partial(patina, "grow", "fine.exr", "-o", "grown.exr"),
        })
        print_race(costs)
        print_table(("RMS error of exposure", "Cycles", *(f"{rays} rays" for rays in RAYS)),
                    *((f"{size}²", *(f"{error:.4f}" for error in self.bake_errors(size))) for size in (1024, 256)))

    def bake_errors(self, size: int) -> list[float]:
        """Cycles', then Patina's for each of `RAYS`, over the texels that Cycles bakes."""
        for seed in (1, 2):
            cycles("bake", "aged.glb", "-o", f"theirs{seed}.exr", "--size", size, "--seed", seed)
        for rays in (*RAYS, 2048):
            self.bake(size, "--maps", "exposure", "--rays", rays, output=f"ours{rays}.exr")
        baked: list[object] = ["theirs1.exr", "--ch", "A"]
        return [error_of_seeds("theirs", "R", baked),
                *(rms_difference(f"ours{rays}.exr", "ours2048.exr", "exposure.Y", baked) for rays in RAYS)]

    def rendering(self) -> None:
        self.grow_frames(60)
        costs = in_turn(self.rounds, {
            "Cycles' still": partial(cycles, "still", "aged.glb", "-o", "still.exr", *self.view, *SAMPLES),
            "A still": partial(self.render, "aged.exr", "still.png", *SAMPLES),
            "60 frames": self.render_frames,
        })
        print_race(costs)
        peer, still, frames = costs.values()
        print(f"The 60 frames are {60 * median_ratio(peer, frames):.0f} times as fast as 60 of Cycles' stills, "
              f"and cost {median_ratio(frames, still):.1f} of Patina's.\n")

        shutil.copy("aged.exr", "aged.1.exr")  # the same map, as a sequence of one frame
        for seed in (1, 2):
            self.render("aged.exr", f"ours{seed}.exr", *SAMPLES, "--noise-seed", seed, "--no-passes")
            self.render("aged.%01d.exr", f"frame{seed}.%01d.exr", "--noise-seed", seed, "--no-passes")
            os.rename(f"frame{seed}.1.exr", f"frame{seed}.exr")
            cycles("still", "aged.glb", "-o", f"theirs{seed}.exr", *self.view, *SAMPLES, "--seed", seed)
        self.render("aged.exr", "outline.exr", *SAMPLES, "--no-ground", "--transparent", "--no-passes")
        whole: list[object] = ["--pattern", "constant:color=1,1,1", "512x512", 3]
        model: list[object] = ["outline.exr", "--ch", "A,A,A"]
        print_table(("Linear RGB", "RMS error", "On the model alone", "The model's mean"),
                    *((label, *(f"{error_of_seeds(name, 'R,G,B', mask):.4f}" for mask in (whole, model)),
                       f"{mean_of(f'{name}1.exr', '--ch', 'R,G,B', *model, '--mul') / mean_of(*model):.4f}")
                      for label, name in (("Cycles", "theirs"), ("A still", "ours"), ("A frame", "frame"))))

    def trying(self) -> None:
        edits = {"a number": [f"verdigris = {2 + i}" for i in range(self.rounds)],
                 "a colour": [f"verdigris-colour = '#5080{i + 160:02x}'" for i in range(self.rounds)]}
        print_table(("Under --watch, from saving", "To the preview", "CPU seconds"),
                    *((what, *(f"{value:.2f}" for value in seconds_to_previews(self.mesh, lines)))
                      for what, lines in edits.items()))

        self.bake(512, output="small.exr")
        rows = []
        for axes in (("years=10,40,70,100", "seed=1,2,3"), ("verdigris=0.5,1,2,4", "soiling=0,1,3")):
            wedge, separate = in_turn(self.rounds, {
                "wedge": partial(patina, "wedge", "small.exr", "--recipe", "bronze", "-o", "sheet.png",
                                 *(f"--vary={axis}" for axis in axes)),
                "separate": partial(separate_runs, "small.exr")}).values()
            rows.append((" by ".join(axes), shown(typical(wedge)), f"{median_ratio(wedge, separate):.1f}"))
        print_table(("A wedge of 12", "Cost", "In runs of grow and render"), *rows)

    def transfer(self) -> None:
        print_table(("A transfer at 2048², from 100,000 triangles to 5,000", ""), *transfer_rows(self.rounds))

    def threads(self) -> None:
        """Two processes side by side share nothing, so their gain is all that the machine has to give."""
        works: dict[str, Callable[[int, str], Cost]] = {
            "preprocess": lambda count, name: self.bake(1024, "--threads", count, output=f"{name}.exr"),
            "grow": lambda count, name: patina("grow", "surface.exr", "-o", f"{name}.exr", "--threads", count),
            "render": lambda count, name: self.render("aged.exr", f"{name}.png", *SAMPLES, "--threads", count),
            "export": lambda count, name: patina("export", "aged.exr", "-o", f"{name}.glb", "--threads", count),
        }
        rows = []
        for label, work in works.items():
            one, two, pair = in_turn(self.rounds, {
                "one": partial(work, 1, "first"),
                "two": partial(work, 2, "first"),
                "pair": partial(side_by_side, partial(work, 1, "first"), partial(work, 1, "second")),
            }).values()
            rows.append((label, f"{typical(one).seconds:.2f} s", f"{typical(two).seconds:.2f} s",
                         f"{median_ratio(one, two):.2f}", f"{2 * median_ratio(one, pair):.2f}",
                         f"{statistics.median(map(serial_share, two)):.0%}"))
        print_table(("Stage", "One thread", "Two", "Times as fast", "Two processes", "Serial"), *rows)

    def scaling(self) -> None:
        def stages(mesh: Path, size: int, recipe: str = "copper") -> list[Cost]:
            return [patina("preprocess", mesh, "-o", "s.exr", "--resolution", size),
                    patina("grow", "s.exr", "-o", "t.exr", "--recipe", recipe),
                    patina("render", "t.exr", "-o", "t.png", "--size", 512, "--samples", 16),
                    patina("export", "t.exr", "-o", "t.glb")]

        def with_triangles(count: int) -> list[Cost]:
            write_knot(Path("knot.ply"), count)
            return stages(Path("knot.ply"), 1024)

        def with_parts(count: int) -> list[Cost]:
            write_bricks(Path("bricks.obj"), count)
            return stages(Path("bricks.obj"), 512)

        def with_tiles(count: int) -> list[Cost]:
            return stages(write_film_asset(Path(f"tiles{count}"), count, 256), 256)

        def with_marks(times: int) -> list[Cost]:
            write_bricks(Path("bricks.obj"), 1)
            write_spots(Path("spots.toml"), 20 / math.sqrt(times))
            return stages(Path("bricks.obj"), 512, "spots.toml")

        def with_frames(count: int) -> list[Cost]:
            return [self.grow_frames(count), self.render_frames()]

        names = ["preprocess", "grow", "render", "export"]
        trials = [("Texels, from 810² to 2560²", names, stages(self.mesh, 810), stages(self.mesh, 2560)),
                  ("Triangles, from 100,000 to a million", names, with_triangles(10**5), with_triangles(10**6)),
                  ("Parts, from 300 to 3,000", names, with_parts(300), with_parts(3000)),
                  ("Tiles, from 2 to 20", names, with_tiles(2), with_tiles(20)),
                  ("Marks", names, with_marks(1), with_marks(10)),
                  ("Frames, from 6 to 60", ["grow", "render"], with_frames(6), with_frames(60))]
        print_table(("Ten times the", "Stage", "Before", "After", "Time", "Memory"),
                    *((what, stage, shown(a), shown(b), f"{b.seconds / a.seconds:.1f} x",
                       f"{b.gigabytes / a.gigabytes:.1f} x")
                      for what, labels, before, after in trials for stage, a, b in zip(labels, before, after)))

    def awkward(self) -> None:
        def grow_spans(count: int) -> Cost:
            write_spans(Path("spans.toml"), count)
            return patina("grow", "surface.exr", "-o", "t.exr", "--recipe", "spans.toml", "--years", 100)

        def unwrap_cards(mode: str) -> Cost:
            return patina("preprocess", "cards.obj", "-o", "s.exr", "--maps", "incline", "--unwrap", mode)

        def gif(frames: int) -> Cost:
            return patina("timelapse", self.mesh, "-o", "t.gif", "--resolution", 64, "--size", 512, "--samples", 1,
                          "--frame-count", frames)

        write_cards(Path("cards.obj"), 100_000)
        trials = [("20 spans, then 200", grow_spans(20), grow_spans(200)),
                  ("100,000 stacked cards: --unwrap always, then auto", unwrap_cards("always"), unwrap_cards("auto")),
                  ("A GIF of 32 frames, then 640", gif(32), gif(640))]
        print_table(("Work", "First", "Second", "Time", "Memory"),
                    *((what, shown(a), shown(b), f"{b.seconds / a.seconds:.1f} x", f"{b.gigabytes / a.gigabytes:.1f} x")
                      for what, a, b in trials))

        write_ream(Path("ream.obj"), 300)
        commands: dict[str, tuple[object, ...]] = {
            "300 close sheets": ("preprocess", "ream.obj", "-o", "s.exr", "--resolution", 256, "--maps",
                                 "accessibility", "--probe-radius", "8mm"),
            "preprocess": ("preprocess", self.mesh, "-o", "s.exr", "--resolution", 2048, "--rays", 4),
            "grow": ("grow", "s.exr", "-o", "t.exr"),
            **{f"render, at {size}²": ("render", "t.exr", "-o", "t.png", "--size", size, "--samples", 1)
               for size in (256, 4096)},
            "export": ("export", "t.exr", "-o", "t.glb")}
        print_table(("Memory", "Estimate over peak; nan if under half"),
                    *((name, f"{estimate_over_peak(*command):.2f}") for name, command in commands.items()))

    def largest(self) -> None:
        write_knot(Path("knot.ply"), 5_000_000)
        commands = [("preprocess", "knot.ply", "-o", "s.exr", "--resolution", 8192, "--rays", 4),
                    ("grow", "s.exr", "-o", "t.exr"),
                    ("render", "t.exr", "-o", "t.png", "--size", 512, "--samples", 16),
                    ("export", "t.exr", "-o", "t.glb")]
        print_table(("Five million triangles at 8192²", "Cost"),
                    *((command[0], shown(patina(*command))) for command in commands))

    def udim(self) -> None:
        def stages(tiles: int) -> list[Cost]:
            mesh = write_film_asset(Path(f"film{tiles}"), tiles, 4096)
            return [patina("preprocess", mesh, "-o", "s.exr", "--rays", 4),
                    patina("grow", "s.exr", "-o", "t.exr", "--recipe", "dust"),
                    patina("render", "t.exr", "-o", "t.png", "--size", 1024, "--samples", 4),
                    patina("export", "t.exr", "-o", f"film{tiles}/aged/", "--texture-size", 4096)]

        print_table(("Tiles of 4096², baked at 1024²", "preprocess", "grow", "render", "export"),
                    *((tiles, *map(shown, stages(tiles))) for tiles in (2, 40)))


def print_prop(mesh: Path) -> None:
    """Each stage is a process of its own, so the costs include the maps' files."""
    rows = []
    for command in (("preprocess", mesh, "-o", "s.exr"), ("grow", "s.exr", "-o", "t.exr", "--recipe", "painted-steel"),
                    ("export", "t.exr", "-o", "textures/", "--texture-size", 4096)):
        cost = patina(*command)
        rows.append((command[0], f"{cost.processor_seconds:.1f}", shown(cost)))
    print_table(("A prop, to 4096² textures", "CPU seconds", "Cost"), *rows)
    cost = patina("timelapse", mesh, "--recipe", "painted-steel", "--years", "0:80", "--texture-size", 1024,
                  "-o", "ages.glb")
    print_table(("A prop, to every age at 1024²", "CPU seconds", "Cost"),
                ("timelapse", f"{cost.processor_seconds:.1f}", shown(cost)))


def print_beside_release(program: Path, mesh: Path, rounds: int) -> None:
    """Each release has its own defaults, and its own maps."""
    def run(patina_program: object, folder: str, *arguments: object) -> Cost:
        shutil.rmtree(folder, ignore_errors=True)
        return measure(patina_program, *arguments, "--quiet")[0]

    rows = []
    for label, command, name in (("Age the showpiece", ("age", SHOWPIECE), ""),
                                 ("Every map", ("preprocess", mesh), "surface.exr")):
        costs = in_turn(rounds, {folder: partial(run, each, folder, *command, "-o", f"{folder}/{name}")
                                 for folder, each in (("earlier", program), ("now", "patina"))})
        megabytes = {folder: sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6 for folder in costs}
        rows.append((label, *(f"{shown(typical(each))}, {megabytes[folder]:.0f} MB" for folder, each in costs.items()),
                     f"{median_ratio(costs['now'], costs['earlier']):.2f}"))
    print_table(("Work, with its files", output_of(program, "--version").strip(), "Now", "Times as long"), *rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path, help="a model with +Y up and UVs of its own")
    parser.add_argument("panorama", type=Path)
    parser.add_argument("--only", nargs="+", choices=Benchmark.SECTIONS, default=Benchmark.SECTIONS)
    parser.add_argument("--rounds", type=int, default=3, help="how many timings a median is taken of")
    parser.add_argument("--prop", type=Path, help="a textured asset to take from its mesh to 4096² textures")
    parser.add_argument("--release", type=Path, help="the program `patina` of an earlier release, to compare with")
    parser.add_argument("--tile", type=Path, help="an image of a tiling texture set, to age at 2048²")
    parser.add_argument("--weather", type=Path, help="an EnergyPlus weather file, to time reading it and its wind")
    options = parser.parse_args()
    mesh, panorama = options.mesh.resolve(), options.panorama.resolve()
    prop, release, weather = (path and path.resolve() for path in (options.prop, options.release, options.weather))
    tile = options.tile and options.tile.resolve()
    print(output_of("patina", "--version").strip(), "and", output_of("blender", "--version").splitlines()[0], "\n")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if prop:
            print_prop(prop)
        if release:
            print_beside_release(release, mesh, options.rounds)
        if weather:
            print_table(("A weather file", ""), *weather_rows(mesh, weather, options.rounds))
        if tile:
            cost = patina("age", tile, "--tile=2m", "--recipe=masonry+moss", "--years=60", "--texture-size=2048", "-o.")
            print_table(("A tile at 2048²", "CPU"), (tile.name, f"{cost.processor_seconds:.1f} s"))
        benchmark = Benchmark(mesh, panorama, options.rounds)
        for section in options.only:
            getattr(benchmark, section)()


main()
