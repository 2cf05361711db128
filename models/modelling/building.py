"""A hall as CAD programs export one: large quads that share no vertices, T-junctions, and no UVs.

The hall's roof has eaves, so it drips on the terrace. The tower's has none, so its water runs down the walls.
"""
import math
from collections.abc import Sequence

from .surface import Surface, joined, polygon
from .vectors import ORIGIN, Y, Z, Vec

HALL = 18 + 6j  # half its length and half its depth
TOWER = 3 + 3j
TOWER_CENTRE = Z * 7
TERRACE_TOP = 1.0
EAVES_HEIGHT = 10.0
EAVES_REACH = 0.8
REVEAL = 0.4


def _plan(half: complex, reach: float, height: float, centre: Vec) -> list[Vec]:
    x, z = half.real + reach, half.imag + reach
    return [centre + Vec(x * east, height, z * south) for east, south in ((-1, 1), (1, 1), (1, -1), (-1, -1))]


def _band(lower: Sequence[Vec], upper: Sequence[Vec]) -> Surface:
    return joined(polygon(*dict.fromkeys((lower[i - 1], lower[i], upper[i], upper[i - 1]))) for i in range(4))


def _moulding(half: complex, profile: Sequence[tuple[float, float]], centre: Vec = ORIGIN) -> Surface:
    """Runs a profile of (reach, height) round a rectangle."""
    plans = [_plan(half, reach, height, centre) for reach, height in profile]
    return joined(map(_band, plans, plans[1:]))


def _ledge(half: complex, height: float, centre: Vec = ORIGIN) -> Surface:
    return _moulding(half, [(0, height - 0.4), (0.3, height - 0.25), (0.3, height - 0.05), (0, height)], centre)


def _wall(start: Vec, end: Vec, top: float, bays: Sequence[float], sill: float, head: float) -> Surface:
    """`bays` are the windows' middles, in metres from the wall's own."""
    along, half = (end - start).unit(), abs(end - start) / 2

    def corners(left: float, right: float, low: float, high: float, depth: float = 0) -> list[Vec]:
        middle = start + along * half - along.cross(Y) * depth - Y * start.y
        return [middle + along * x + Y * y for x, y in ((left, low), (right, low), (right, high), (left, high))]

    jambs = [-half, *(bay + side for bay in bays for side in (-0.9, 0.9)), half]
    panels = [polygon(*corners(-half, half, start.y, sill)), polygon(*corners(-half, half, head, top))]
    panels += [polygon(*corners(left, right, sill, head)) for left, right in zip(jambs[::2], jambs[1::2])]
    for left, right in zip(jambs[1::2], jambs[2::2]):
        pane = corners(left, right, sill + 0.1, head, REVEAL)
        panels += [_band(corners(left, right, sill, head), pane), polygon(*pane)]
    return joined(panels)


def building() -> dict[str, Surface]:
    hall = _plan(HALL, 0, TERRACE_TOP, ORIGIN)
    tower = _plan(TOWER, 0, TERRACE_TOP, TOWER_CENTRE)
    terrace, terrace_centre = 20 + 10j, Z * 2
    sides: dict[str, list[float]] = {"South": [-14.5, -10.5, -6.5, 6.5, 10.5, 14.5], "East": [-2.5, 2.5],
                                     "North": [-12, -6, 0, 6, 12], "West": [-2.5, 2.5]}
    eaves = EAVES_HEIGHT + 0.2
    ridge = eaves + (HALL.imag + EAVES_REACH) * math.tan(math.radians(35))
    return {
        "Roof_Hall": _moulding(HALL, [(0, EAVES_HEIGHT), (EAVES_REACH, EAVES_HEIGHT), (EAVES_REACH, eaves),
                                      (-HALL.imag, ridge)]),
        "Roof_Tower": _moulding(TOWER, [(0, 19), (-1.6, 20.6), (-3, 26)], TOWER_CENTRE),
        **{f"Wall_{name}": _wall(hall[i], hall[(i + 1) % 4], EAVES_HEIGHT, bays, 4.4, 8.4)
           for i, (name, bays) in enumerate(sides.items())},
        "Wall_Tower": joined(_wall(tower[i - 1], tower[i], 19, [0], 14.4, 17.4) for i in range(4)),
        "Wall_Ledges": joined([_ledge(HALL, 3.8), _ledge(TOWER, 6, TOWER_CENTRE), _ledge(TOWER, 13.4, TOWER_CENTRE)]),
        "Wall_Terrace": joined([_moulding(terrace, [(0, 0), (0, TERRACE_TOP)], terrace_centre),
                                polygon(*_plan(terrace, 0, TERRACE_TOP, terrace_centre))]),
    }
