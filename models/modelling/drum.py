"""A steel drum with a lid and a handle, all one object. Its UVs are three strips, so a mask is easy to draw."""
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from .curves import arc
from .surface import Surface, joined, loft
from .vectors import Vec, Z, around


def _strip(rows: Sequence[Sequence[Vec]], low: float, high: float) -> Surface:
    """Each row runs across the image, and they rise from `low` to `high` in v."""
    lengths = [0, *accumulate(abs(after[0] - before[0]) for before, after in pairwise(rows))]
    strip = loft(rows)
    strip.uvs = [complex(i / (len(row) - 1), low + (high - low) * length / lengths[-1])
                 for row, length in zip(rows, lengths) for i in range(len(row))]
    return strip


def _turned(profile: Sequence[complex], low: float, high: float) -> Surface:
    """Its seam is at the back."""
    return _strip([[around(point, math.tau * (i % 64 / 64 - 0.5)) for i in range(65)] for point in profile], low, high)


def drum() -> dict[str, Surface]:
    """The body is below v = 0.7, the lid below 0.9, and the handle above."""
    hoops = [point for height in (0.19, 0.37) for point in arc(complex(0.19, height), 0.014, -45, 45, 4)]
    body = _turned([0.01j, 0.19 + 0.01j, *arc(0.198 + 0.008j, 0.008, -150, 75, 6), *hoops, 0.2 + 0.54j], 0.01, 0.69)
    lid = _turned([0.2 + 0.54j, *arc(0.199 + 0.552j, 0.009, -60, 170, 6), 0.185 + 0.55j, 0.56j], 0.71, 0.89)
    bow = [(complex(0.07 + 0.555j), 1 + 0j),
           *((centre + way * 0.03, way) for centre, start in ((0.04 + 0.6j, 0), (-0.04 + 0.6j, 90))
             for way in arc(0j, 1, start, start + 90, 6)),
           (complex(-0.07 + 0.555j), -1 + 0j)]
    rows = [[Vec((at + way * ring.real).real, (at + way * ring.real).imag, 0) + Z * ring.imag for at, way in bow]
            for ring in arc(0j, 0.011, 0, 360, 12)]
    return {"Drum": joined([body, lid, _strip(rows, 0.91, 0.99)])}
