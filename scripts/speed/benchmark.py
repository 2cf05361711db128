#!/usr/bin/python3
"""Times Patina beside Blender's Cycles, and against itself, and prints the tables of docs/performance.md.

Needs Patina's programs on the PATH, and Debian's blender, openimageio-tools, python3-numpy and time.
"""
import argparse
import json
import math
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from knot import write_knot
from runs import Cost, cycles, in_turn, mean_of, median_ratio, output_of, patina, rms_difference, typical


def print_table(*rows: tuple[object, ...]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    print(lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "", sep="\n", flush=True)


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.gigabytes:.2f} GB"


class Benchmark:
    """Works in the current folder. Each of `SECTIONS` is a method that prints tables."""

    SECTIONS = ["peer", "errors", "threads", "scaling", "largest"]

    def __init__(self, mesh: Path, panorama: Path, rounds: int) -> None:
        self.mesh, self.rounds = mesh, rounds
        patina("preprocess", mesh, "-o", "surface.exr")
        patina("grow", "surface.exr", "-o", "aged.exr")
        patina("export", "aged.exr", "-o", "aged.glb")
        summary = json.loads(output_of("patina", "inspect", "surface.exr", "--json"))
        centre, diagonal = summary["centre_m"], math.hypot(*summary["size_m"])
        eye = [value + diagonal * step for value, step in zip(centre, (0.55, 0.15, 1.35))]
        self.view = ["--env", panorama, "--size", 512, "--samples", 64, "--focal-length", 50,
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

    def peer(self) -> None:
        self.bake(2048, output="fine.exr")
        self.grow_frames(60)
        costs = in_turn(self.rounds, {
            "Cycles' bake": lambda _: cycles("bake", "aged.glb", "-o", "cycles.exr", "--size", 1024),
            "Exposure and incline, 1024²": lambda _: self.bake(1024, "--maps", "exposure,incline"),
            "Exposure and incline, 200²": lambda _: self.bake(200, "--maps", "exposure,incline"),
            "Every map, 1024²": lambda _: self.bake(1024),
            "The copper recipe, 2048²": lambda _: patina("grow", "fine.exr", "-o", "grown.exr"),
            "Cycles' still": lambda _: cycles("still", "aged.glb", "-o", "cycles.exr", *self.view),
            "A still": lambda _: self.render("aged.exr", "still.png"),
            "60 frames": lambda _: self.render_frames(),
        })
        costs["60 of Cycles' stills"] = [Cost(60 * cost.seconds, cost.gigabytes) for cost in costs["Cycles' still"]]
        pairs = [("Exposure and incline, 1024²", "Cycles' bake"), ("Every map, 1024²", "Cycles' bake"),
                 ("The copper recipe, 2048²", "Cycles' bake"), ("A still", "Cycles' still"),
                 ("60 frames", "60 of Cycles' stills")]
        print_table(("Work", "Patina", "Set against", "Cycles", "Times as fast"),
                    *((ours, shown(typical(costs[ours])), theirs, shown(typical(costs[theirs])),
                       f"{median_ratio(costs[theirs], costs[ours]):.1f}") for ours, theirs in pairs))
        print(f"Exposure and incline at 200² take {typical(costs['Exposure and incline, 200²']).seconds:.2f} s. "
              f"The 60 frames cost {median_ratio(costs['60 frames'], costs['A still']):.1f} stills.\n")

    def errors(self) -> None:
        for samples in (64, 2048):
            self.bake(256, "--maps", "exposure", "--rays", samples, output=f"ours{samples}.exr")
            cycles("bake", "aged.glb", "-o", f"theirs{samples}.exr", "--size", 256, "--samples", samples,
                   "--seed", samples)
        bakes = [rms_difference(Path(f"{name}64.exr"), Path(f"{name}2048.exr"), channel,
                                [f"{name}64.exr", "--ch", mask])
                 for name, channel, mask in (("ours", "exposure.Y", "coverage.Y"), ("theirs", "R", "A"))]

        # Two seeds differ from each other by root 2 times what each differs from the converged picture.
        for seed in (1, 2):
            self.render("aged.exr", f"ours{seed}.exr", "--noise-seed", seed, "--no-passes")
            cycles("still", "aged.glb", "-o", f"theirs{seed}.exr", *self.view, "--seed", seed)
        self.render("aged.exr", "outline.exr", "--no-ground", "--transparent", "--no-passes")
        masks: list[list[object]] = [["--pattern", "constant:color=1,1,1", "512x512", 3],
                                     ["outline.exr", "--ch", "A,A,A"]]
        stills = [[rms_difference(Path(f"{name}1.exr"), Path(f"{name}2.exr"), "R,G,B", mask) / math.sqrt(2)
                   for name in ("ours", "theirs")] for mask in masks]
        means = [mean_of(f"{name}1.exr", "--ch", "R,G,B", *masks[1], "--mul") / mean_of(*masks[1])
                 for name in ("ours", "theirs")]
        names = ["RMS error of exposure", "RMS error of a still", "The same, on the model alone", "The model's mean"]
        print_table(("At 64 samples", "Patina", "Cycles"),
                    *((name, f"{ours:.4f}", f"{theirs:.4f}")
                      for name, (ours, theirs) in zip(names, [bakes, *stills, means])))

    def threads(self) -> None:
        works: dict[str, Callable[..., Cost]] = {
            "Exposure and incline": partial(self.bake, 1024, "--maps", "exposure,incline"),
            "Every map": partial(self.bake, 1024),
            "A still": partial(self.render, "aged.exr", "still.png"),
        }
        rows = []
        for name, work in works.items():
            one, two = in_turn(self.rounds, {"one": lambda _: work("--threads", 1),
                                             "two": lambda _: work("--threads", 2)}).values()
            rows.append((name, f"{typical(one).seconds:.2f} s", f"{typical(two).seconds:.2f} s",
                         f"{median_ratio(one, two):.2f}"))
        print_table(("Work", "One thread", "Two", "Times as fast"), *rows)

    def scaling(self) -> None:
        def stages(mesh: Path, size: int) -> list[Cost]:
            return [patina("preprocess", mesh, "-o", "s.exr", "--resolution", size),
                    patina("grow", "s.exr", "-o", "t.exr"),
                    patina("render", "t.exr", "-o", "t.png", "--size", 512, "--samples", 16),
                    patina("export", "t.exr", "-o", "t.glb")]

        def with_triangles(count: int) -> list[Cost]:
            write_knot(Path("knot.ply"), count)
            return stages(Path("knot.ply"), 1024)

        def with_frames(count: int) -> list[Cost]:
            return [self.grow_frames(count), self.render_frames()]

        names = ["preprocess", "grow", "render", "export"]
        trials = [("Texels, from 810² to 2560²", names, stages(self.mesh, 810), stages(self.mesh, 2560)),
                  ("Triangles, from 100,000 to a million", names, with_triangles(10**5), with_triangles(10**6)),
                  ("Frames, from 6 to 60", ["grow", "render"], with_frames(6), with_frames(60))]
        print_table(("Ten times the", "Stage", "Before", "After", "Time", "Memory"),
                    *((what, stage, shown(a), shown(b), f"{b.seconds / a.seconds:.1f} x",
                       f"{b.gigabytes / a.gigabytes:.1f} x")
                      for what, *columns in trials for stage, a, b in zip(*columns)))

    def largest(self) -> None:
        write_knot(Path("knot.ply"), 5_000_000)
        commands = [("preprocess", "knot.ply", "-o", "s.exr", "--resolution", 8192, "--rays", 4),
                    ("grow", "s.exr", "-o", "t.exr"),
                    ("render", "t.exr", "-o", "t.png", "--size", 512, "--samples", 16),
                    ("export", "t.exr", "-o", "t.glb")]
        print_table(("Five million triangles at 8192²", "Cost"),
                    *((command[0], shown(patina(*command))) for command in commands))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path, help="a model with +Y up and UVs of its own")
    parser.add_argument("panorama", type=Path)
    parser.add_argument("--only", nargs="+", choices=Benchmark.SECTIONS, default=Benchmark.SECTIONS)
    parser.add_argument("--rounds", type=int, default=3, help="how many timings a median is taken of")
    options = parser.parse_args()
    mesh, panorama = options.mesh.resolve(), options.panorama.resolve()
    print(output_of("patina", "--version").strip(), "and", output_of("blender", "--version").splitlines()[0], "\n")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        benchmark = Benchmark(mesh, panorama, options.rounds)
        for section in options.only:
            getattr(benchmark, section)()


main()
