"""Cloth. It is modelled against a wall, with x along it and z out of it, and hangs from the height 0."""
import itertools
import math

from .curves import dome, ease, rights, steps
from .surface import Surface, loft
from .vectors import Vec

# From the bottom fold up: its share of the width, and the size, frequency and phase of its swelling along the swag.
# Neighbours swell in turn, so folds from the two ends slide between one another and die out.
FOLDS = ((0.9, 0.3, 2.0, 0.6), (1.15, 0.75, 2.3, 3.3), (0.8, 0.98, 2.7, 0.3), (1.25, 0.6, 2.1, 3.9),
         (0.75, 0.98, 3.0, 1.0), (0.95, 0.7, 2.5, 4.1), (0.6, 0.3, 3.1, 0.0))


def swag(half_span: float, drop: float) -> Surface:
    """Hung between x = -half_span and half_span. Each fold sags over the one below."""
    columns = []
    for u in steps(44, -1, 1):
        slack = 1 - u * u
        widths = [share * (1 + size * math.sin(rate * u + phase)) for share, size, rate, phase in FOLDS]
        edges = [0, *(edge / sum(widths) for edge in itertools.accumulate(widths))]
        breadth = 0.036 + 0.6 * drop * slack

        def point(v: float, ridge: float) -> Vec:
            sag = drop * (1 - 0.62 * v) * (1 - abs(u) ** (2.5 - 0.6 * v))
            belly = (0.02 + 0.022 * slack) * dome(1.7 * v - 0.8) * (1 - 0.45 * v)
            return Vec(u * (half_span + 0.016 * (0.5 - v)), 0.03 * (v - 0.6) - sag - 0.5 * ridge, belly + ridge)

        section = [point(edges[-1], 0)]
        for low, high in reversed(list(itertools.pairwise(edges))):
            depth = 0.78 * (high - low) * (breadth + 0.02)
            for t in steps(7)[1:]:
                section.append(point(high + (low - high) * (0.5 - 0.5 * math.cos(math.pi * t) * 0.6 + 0.4 * (t - 0.5)),
                                     depth * math.sin(math.pi * t)))
        top, bottom = section[0], section[-1]
        columns.append([Vec(top.x, top.y + 0.002, -0.003), *section, Vec(bottom.x, bottom.y + 0.012, -0.003)])
    return loft(columns)


def cascade(length: float, half_width: float) -> Surface:
    """The pleated end of a cloth. Its hem is cut on the slant, so it falls in a zigzag to a point in the middle."""
    def pleat(w: float) -> complex:
        fold = math.tau * 2.25 * abs(w)
        return complex(math.copysign(0.8 * abs(w) + 0.2 * math.sin(fold), w) * half_width,
                       0.006 + 0.026 * abs(w) + 0.0045 * (1 - math.cos(fold)) + 0.012 * ease(0.13, 0, abs(w)))

    places = steps(64, -1, 1)
    section = [pleat(w) for w in places]

    def row(t: float, side: float) -> list[Vec]:
        points = []
        for w, middle, normal in zip(places, section, rights(section)):
            fall = t * (1 - 0.56 * abs(w) + 0.03 * w)
            spread = 0.22 + 1.05 * fall ** 0.75
            at = middle - normal * side * 0.0016
            points.append(Vec(at.real * spread + 0.004 * math.sin(5 * fall), -length * fall,
                              0.012 + at.imag * (0.55 + 0.6 * fall)))
        return points

    rings = [row(t, 1) + row(t, -1)[::-1] for t in steps(7, 1, 0)]
    hem = row(1.008, 0)
    return loft([hem + hem[::-1], *rings], True)
