#!/usr/bin/env python3
"""Writes the models in this folder: generate.py [NAME...]. It needs only Python 3.10."""
import argparse
from collections.abc import Callable
from pathlib import Path

from modelling import building, drum, known_shapes, machine, showpiece
from modelling.glb_file import glb_bytes
from modelling.obj_file import obj_bytes

MODELS: dict[str, Callable[[], bytes]] = {
    "sphere.obj": lambda: obj_bytes(known_shapes.sphere()),
    "sphere_over_floor.obj": lambda: obj_bytes(known_shapes.sphere_over_floor()),
    "roofs.obj": lambda: obj_bytes(known_shapes.roofs()),
    "machine.obj": lambda: obj_bytes(machine.machine()),
    "drum.obj": lambda: obj_bytes(drum.drum()),
    "building.obj": lambda: obj_bytes(building.building()),
    "showpiece.glb": lambda: glb_bytes(showpiece.showpiece()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(MODELS)}; all of them by default")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parent, help="the folder to write to")
    arguments = parser.parse_args()
    for name in arguments.names or MODELS:
        if name not in MODELS:
            parser.error(f"unknown model '{name}'")
        (arguments.output / name).write_bytes(MODELS[name]())


if __name__ == "__main__":
    main()
