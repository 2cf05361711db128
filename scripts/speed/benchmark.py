#!/usr/bin/python3
"""Times Patina beside Blender's Cycles, and against itself, and prints the tables of docs/performance.md.

Needs Patina's programs on the PATH, and Debian's blender, openimageio-tools, python3-numpy and time.
"""
import argparse
import itertools
import json
import math
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from awkward import estimate_over_peak, write_bricks, write_cards, write_ream, write_spans, write_spots
from film_asset import write_film_asset
from knot import write_knot
from looks import seconds_to_previews, separate_runs
from places import transfer_rows, weather_rows
from runs import (Cost, cycles, in_turn, mean_of, median_ratio, output_of, patina, rms_difference, serial_share,
                  typical)

SAMPLES = ("--samples", 64)  # of a still; a sequence has its default
WHOLE_PICTURE: list[object] = ["--pattern", "constant:color=1,1,1", "512x512", 3]
MODELS = Path(__file__).resolve().parents[2] / "models"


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


def print_processor_times(costs: dict[str, Cost]) -> None:
    print_table(("Work", "CPU seconds", "Cost"),
                *((name, f"{cost.processor_seconds:.2f}", shown(cost)) for name, cost in costs.items()))


def error_of_seeds(stem: str, channels: str, mask: list[object]) -> float:
    """Two seeds differ from each other by root 2 times what each differs from the converged picture."""
    return rms_difference(f"{stem}1.exr", f"{stem}2.exr", channels, mask) / math.sqrt(2)


class Benchmark:
    """Works in the current folder. Each of `SECTIONS` is a method that prints tables."""

    SECTIONS = ["baking", "rendering", "wreck", "textures", "trying", "threads", "scaling"]
    SLOW_SECTIONS = ["transfer", "awkward", "largest", "udim"]

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.mesh: Path = options.mesh
        self.rounds: int = options.rounds
        patina("preprocess", self.mesh, "-o", "surface.exr")
        patina("grow", "surface.exr", "-o", "aged.exr")
        patina("export", "aged.exr", "-o", "aged.glb")
        self.view = self.view_of("surface.exr")

    def view_of(self, surface: str) -> list[object]:
        summary = json.loads(output_of("patina", "inspect", surface, "--json"))
        centre, diagonal = summary["centre_m"], math.hypot(*summary["size_m"])
        eye = [value + diagonal * step for value, step in zip(centre, (0.55, 0.15, 1.35))]
        return ["--env", self.options.panorama, "--size", 512, "--focal-length", 50,
                "--camera-position=" + ",".join(map(str, eye)), "--look-at=" + ",".join(map(str, centre))]

    def bake(self, size: int, *flags: object, output: str = "baked.exr") -> Cost:
        return patina("preprocess", self.mesh, "-o", output, "--resolution", size, *flags)

    def render(self, thickness_map: str, output: str, *flags: object, program: object = "patina",
               view: list[object] | None = None) -> Cost:
        return patina("render", thickness_map, "-o", output, *(view or self.view), "--bounces", 6, "--ground-colour",
                      "#808080", *flags, program=program)

    def frames(self, count: int, surface: str = "surface.exr", program: object = "patina") -> list[Cost]:
        """The costs of growing them and of rendering them."""
        for folder in ("frames", "film"):
            shutil.rmtree(folder, ignore_errors=True)
        return [patina("grow", surface, "-o", "frames/%04d.exr", "--years=0:40", "--frame-count", count,
                       program=program),
                self.render("frames/%04d.exr", "film/%04d.png", program=program)]

    def cycles_by_seeds(self, work: str, *flags: object, glb: str = "aged.glb") -> Callable[[], Cost]:
        """Each call takes the next seed, and writes theirsSEED.exr."""
        seeds = itertools.count(1)
        return lambda: cycles(work, glb, "--seed", (seed := next(seeds)), "-o", f"theirs{seed}.exr", *flags)

    def frames_by_seeds(self, thickness_map: str, view: list[object]) -> None:
        """Renders the map as a sequence of one frame, to frameSEED.exr."""
        folder = Path(thickness_map).parent
        shutil.copy(thickness_map, folder / "alone.1.exr")
        for seed in (1, 2):
            self.render(f"{folder}/alone.%01d.exr", f"frame{seed}.%01d.exr", "--noise-seed", seed, "--no-passes",
                        view=view)
            os.rename(f"frame{seed}.1.exr", f"frame{seed}.exr")

    def baking(self) -> None:
        def age() -> Cost:
            shutil.rmtree("showpiece", ignore_errors=True)
            return patina("age", MODELS / "showpiece.glb", "-o", "showpiece/")

        print_race(in_turn(self.rounds, {
            "Cycles' occlusion, 64 samples": self.cycles_by_seeds("bake", "--size", 1024),
            "Every map": partial(self.bake, 1024),
            "The copper recipe": partial(patina, "grow", "surface.exr", "-o", "grown.exr"),
            "patina age on the showpiece": age,
        }))
        print_table(("The showpiece's file", "MB"),
                    *((file.name, f"{file.stat().st_size / 1e6:.1f}") for file in sorted(Path("showpiece").iterdir())))
        fine = self.bake_errors(1024)
        in_turn(2, {"": self.cycles_by_seeds("bake", "--size", 256)})
        print_table(("RMS error of exposure", "Cycles", "Patina"), fine, self.bake_errors(256))

    def bake_errors(self, size: int) -> tuple[str, str, str]:
        """Over the texels that Cycles has baked."""
        self.bake(size, "--maps", "exposure", output="usual.exr")
        self.bake(size, "--maps", "exposure", "--rays", 2048, output="exact.exr")
        baked: list[object] = ["theirs1.exr", "--ch", "A"]
        return (f"{size}²", f"{error_of_seeds('theirs', 'R', baked):.4f}",
                f"{rms_difference('usual.exr', 'exact.exr', 'exposure.Y', baked):.4f}")

    def rendering(self) -> None:
        works: dict[str, Callable[[], Cost]] = {
            "Cycles' still": self.cycles_by_seeds("still", *self.view, *SAMPLES),
            "A still": partial(self.render, "aged.exr", "still.png", *SAMPLES)}
        if release := self.options.release:
            patina("preprocess", self.mesh, "-o", "earlier.exr", program=release)
            patina("grow", "earlier.exr", "-o", "earlier.aged.exr", program=release)
            works["The release's still"] = partial(self.render, "earlier.aged.exr", "still.png", *SAMPLES,
                                                   program=release)
        costs = in_turn(self.rounds, works)
        print_race(costs)
        films = {"60 frames": self.frames(60)[1]}
        if release:
            films["The release's"] = self.frames(60, "earlier.exr", release)[1]
        peer = typical(costs["Cycles' still"]).seconds
        print_table(("Work", "Cost", "60 of Cycles' stills over this"),
                    *((name, shown(cost), f"{60 * peer / cost.seconds:.0f}") for name, cost in films.items()))

        self.frames_by_seeds("aged.exr", self.view)
        for seed in (1, 2):
            self.render("aged.exr", f"ours{seed}.exr", *SAMPLES, "--noise-seed", seed, "--no-passes")
        self.render("aged.exr", "outline.exr", *SAMPLES, "--no-ground", "--transparent", "--no-passes")
        model: list[object] = ["outline.exr", "--ch", "A,A,A"]
        print_table(("Linear RGB", "RMS error", "On the model alone", "The model's mean"),
                    *((label, *(f"{error_of_seeds(name, 'R,G,B', mask):.4f}" for mask in (WHOLE_PICTURE, model)),
                       f"{mean_of(f'{name}1.exr', '--ch', 'R,G,B', *model, '--mul') / mean_of(*model):.4f}")
                      for label, name in (("Cycles", "theirs"), ("A still", "ours"), ("A frame", "frame"))))

    def wreck(self) -> None:
        """Cycles renders the export of the last age but a sixth."""
        if not self.options.wreck:
            return
        patina("preprocess", self.options.wreck, "-o", "wreck.exr")
        patina("grow", "wreck.exr", "-o", "ages/%04d.exr", "--recipe=auto", "--years=0:300", "--frame-count=60")
        patina("export", "ages/0050.exr", "-o", "wreck.glb", "--max-triangles", 50_000)
        view = self.view_of("wreck.exr")
        costs = in_turn(self.rounds, {
            "Cycles' still of the wreck": self.cycles_by_seeds("still", *view, *SAMPLES, glb="wreck.glb"),
            "Whole, at 25 years": partial(self.render, "ages/0006.exr", "whole.png", *SAMPLES, view=view),
            "The wreck": partial(self.render, "ages/0050.exr", "wreck.png", *SAMPLES, view=view)})
        print_race(costs)
        film = self.render("ages/%04d.exr", "wrecking/%04d.png", view=view)
        peer = typical(costs["Cycles' still of the wreck"]).seconds
        print_table(("Work", "Cost", "60 of Cycles' stills over this"),
                    ("60 frames, from 0 to 300 years", shown(film), f"{60 * peer / film.seconds:.1f}"))
        self.frames_by_seeds("ages/0050.exr", view)
        print_table(("The wreck", "RMS error"), *((label, f"{error_of_seeds(name, 'R,G,B', WHOLE_PICTURE):.4f}")
                                                  for label, name in (("Cycles", "theirs"), ("A frame", "frame"))))

    def textures(self) -> None:
        """Each release has its own defaults, and its own maps."""
        prop, tile, costs = self.options.prop, self.options.tile, {}
        for label, program in (("", "patina"), ("The release: ", self.options.release)):
            for command in (("preprocess", prop, "-o", "s.exr"),
                            ("grow", "s.exr", "-o", "t.exr", "--recipe", "painted-steel"),
                            ("export", "t.exr", "-o", "textures/", "--texture-size", 4096)) if prop and program else ():
                costs[f"{label}{command[0]} the prop"] = patina(*command, program=program)
            shutil.rmtree("textures", ignore_errors=True)
            for name in ("s.exr", "t.exr"):
                Path(name).unlink(missing_ok=True)
        if prop:
            costs["The prop to every age, at 1024²"] = patina(
                "timelapse", prop, "--recipe=painted-steel", "--years=0:80", "--texture-size=1024", "-o", "ages.glb")
        if tile:
            costs["A tile at 2048²"] = patina(
                "age", tile, "--tile=2m", "--recipe=masonry+moss", "--years=60", "--texture-size=2048", "-o", "tile/")
        print_processor_times(costs)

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

        patina("grow", "small.exr", "-o", "old.exr", "--recipe=bronze", "--years=60")
        patina("render", "old.exr", "-o", "photograph.png", "--size=384", "--samples=16", "--no-ground",
               "--transparent")
        print_processor_times({
            "A fit to a photograph": patina("fit", "small.exr", "--recipe=bronze", "--reference", "photograph.png",
                                            "-o", "fitted.toml"),
            "A sphere at 64²: bake": patina("preprocess", MODELS / "sphere.obj", "-o", "ball.exr", "--resolution=64"),
            "grow": patina("grow", "ball.exr", "-o", "ball.aged.exr", "--recipe=bronze", "--years=60"),
            "fit, with no picture": patina("fit", "ball.aged.exr", "--recipe=bronze", "--no-picture", "-o", "b.toml"),
        })
        if self.options.weather:
            print_table(("A weather file", ""), *weather_rows(self.mesh, self.options.weather, self.rounds))

    def transfer(self) -> None:
        print_table(("A transfer at 2048², from 100,000 triangles to 5,000", ""), *transfer_rows(self.rounds))

    def threads(self) -> None:
        two = ("--threads", 2)
        costs = {"preprocess": self.bake(1024, *two),
                 "grow": patina("grow", "surface.exr", "-o", "grown.exr", *two),
                 "render": self.render("aged.exr", "still.png", *SAMPLES, *two),
                 "export": patina("export", "aged.exr", "-o", "again.glb", *two)}
        print_table(("Stage, on two threads", "Cost", "CPU seconds", "Serial"),
                    *((name, shown(cost), f"{cost.processor_seconds:.2f}", f"{serial_share(cost):.0%}")
                      for name, cost in costs.items()))

    def scaling(self) -> None:
        def stages(mesh: Path, size: int, recipe: str = "copper") -> list[Cost]:
            return [patina("preprocess", mesh, "-o", "s.exr", "--resolution", size),
                    patina("grow", "s.exr", "-o", "t.exr", "--recipe", recipe),
                    patina("render", "t.exr", "-o", "t.png", "--size", 512, "--samples", 16),
                    patina("export", "t.exr", "-o", "t.glb")]

        def with_triangles(count: int) -> list[Cost]:
            write_knot(Path("knot.ply"), count)
            return stages(Path("knot.ply"), 768)

        def with_parts(count: int) -> list[Cost]:
            write_bricks(Path("bricks.obj"), count)
            return stages(Path("bricks.obj"), 512)

        def with_tiles(count: int) -> list[Cost]:
            return stages(write_film_asset(Path(f"tiles{count}"), count, 256), 256)

        def with_marks(times: int) -> list[Cost]:
            write_bricks(Path("bricks.obj"), 1)
            write_spots(Path("spots.toml"), 20 / math.sqrt(times))
            return stages(Path("bricks.obj"), 512, "spots.toml")

        names = ["preprocess", "grow", "render", "export"]
        trials = [("Texels, from 648² to 2048²", names, stages(self.mesh, 648), stages(self.mesh, 2048)),
                  ("Triangles, from 50,000 to 500,000", names, with_triangles(50_000), with_triangles(500_000)),
                  ("Parts, from 300 to 3,000", names, with_parts(300), with_parts(3000)),
                  ("Tiles, from 2 to 20", names, with_tiles(2), with_tiles(20)),
                  ("Marks", names, with_marks(1), with_marks(10)),
                  ("Frames, from 3 to 30", ["grow", "render"], self.frames(3), self.frames(30))]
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


def main() -> None:
    def file(name: str) -> Path:
        return Path(name).resolve(strict=True)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=file, help="a model with +Y up and UVs of its own")
    parser.add_argument("panorama", type=file)
    parser.add_argument("--only", nargs="+", choices=Benchmark.SECTIONS + Benchmark.SLOW_SECTIONS,
                        default=Benchmark.SECTIONS, help=f"{', '.join(Benchmark.SLOW_SECTIONS)} run only if named")
    parser.add_argument("--rounds", type=int, choices=range(2, 10), default=2, help="timings to take a median of")
    parser.add_argument("--prop", type=file, help="a textured asset to take from its mesh to 4096² textures")
    parser.add_argument("--wreck", type=file, help="an asset that rusts through in 300 years under --recipe auto")
    parser.add_argument("--release", type=file, help="the program `patina` of an earlier release, to compare with")
    parser.add_argument("--tile", type=file, help="an image of a tiling texture set, to age at 2048²")
    parser.add_argument("--weather", type=file, help="an EnergyPlus weather file, to time reading it and its wind")
    options = parser.parse_args()
    print(output_of("patina", "--version").strip(), "and", output_of("blender", "--version").splitlines()[0], "\n")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        benchmark = Benchmark(options)
        for section in options.only:
            getattr(benchmark, section)()


main()
