"""Leaves and flowers in relief."""
import cmath
import math
from collections.abc import Sequence

from .curves import Path, arc, bezier, dome, ease
from .relief import Relief


def heading(degrees: float) -> complex:
    """Clockwise from straight up."""
    return cmath.rect(1, math.radians(90 - degrees))


def stem(relief: Relief, spine: Sequence[complex], start: float, end: float, ground: float) -> None:
    """Half round, with a radius that goes from `start` to `end`."""
    def radius(t: float) -> float:
        return start + (end - start) * t

    relief.stroke(spine, radius, lambda t, across: ground + radius(t) * (1 - across * across))


def berry(relief: Relief, centre: complex, radius: float, ground: float) -> None:
    stem(relief, [centre, centre + 1e-6], radius, radius, ground)


def blade(relief: Relief, spine: Sequence[complex], half_width: float, root: float, tip: float, widest: float = 0.6
          ) -> None:
    """A pointed leaf, folded along its vein, that rises from the height `root` to `tip`."""
    power = math.log(0.5) / math.log(widest)

    def width(t: float) -> float:
        return half_width * (0.06 + 0.94 * math.sin(math.pi * t ** power))

    relief.stroke(spine, width, lambda t, across: root + (tip - root) * t - 0.55 * width(t) * (1 - across) ** 1.4)


def lobe(relief: Relief, root: complex, reach: complex, curl: float, low: float, high: float) -> None:
    """Five fingers of an acanthus leaf. They bend clockwise by `curl` degrees."""
    for spread, length, rank in ((-50, 0.62, 0.62), (50, 0.62, 0.62), (-24, 0.85, 0.8), (24, 0.85, 0.8), (0, 1, 1)):
        tip = root + reach * length * heading(90 + 0.8 * spread + curl)
        spine = bezier(root, root + reach * length * 0.55 * heading(90 + 0.3 * spread), tip, count=7)
        blade(relief, spine, abs(reach) * (0.07 + 0.065 * rank), low, low + (high - low) * rank, 0.64)


def acanthus(relief: Relief, foot: complex, length: float, half_width: float, ground: float, depth: float) -> None:
    """An upright leaf whose lobes overlap from below, and whose tip turns over."""
    def at(x: float, y: float) -> complex:
        return foot + complex(x * half_width, y * length)

    def level(y: float) -> float:
        return ground + depth * (0.3 + 0.25 * y)

    relief.stroke([at(0, 0), at(0, 0.4), at(0, 0.8)], lambda t: half_width * (0.62 - 0.3 * t),
                  lambda t, across: level(0.8 * t) - depth * 0.12 * across)
    lobe(relief, at(0, 0.72), 0.28j * length, 0, level(0.7), ground + depth * 1.15)
    for side in (-1, 1):
        for y, reach, rise in ((0.60, 0.72, 0.24), (0.43, 0.95, 0.25), (0.25, 1.02, 0.25), (0.07, 1.0, 0.24)):
            root = at(side * 0.17, y)
            chord = at(side * reach, y + rise) - root
            lobe(relief, root, chord * heading(90 - side * 14), side * 14, level(y), level(y) + depth * 0.5)
            pipe = bezier(at(side * (0.62 - 0.62 * y), 0), at(side * 0.2, y), at(side * 0.34, y + 0.17), count=8)
            stem(relief, pipe, half_width * 0.04, half_width * 0.055, level(y) + depth * 0.1)
    relief.stroke(bezier(at(0, 0), at(0, 0.9), count=6), lambda t: half_width * (0.13 - 0.09 * t),
                  lambda t, across: ground + depth * (0.5 + 0.45 * t * t) + half_width * 0.06 * (1 - across * across))


def flower_height(offset: complex, petals: int) -> float:
    """Two rings of cupped petals round a boss, within the unit circle. The heights are in radii."""
    radius, angle = cmath.polar(offset)
    height = 0.5 + 0.9 * (0.22 - radius * radius / 0.22) if radius < 0.4 else -1
    for size, ground, phase in ((0.88, 0.16, 0.0), (0.56, 0.33, math.pi / 2)):
        middle = abs(math.cos(angle * petals / 2 + phase))
        edge = size * (0.66 + 0.34 * middle ** 0.7)
        inside = min(radius / edge, 1)
        top = ground + 0.15 * inside * inside * (1.25 - 0.5 * middle ** 3) - 0.12 * inside * ease(0.3, 0, middle)
        height = max(height, top - 3 * max(radius - edge, 0))
    return height


def flower(relief: Relief, centre: complex, radius: float, petals: int) -> None:
    relief.boss(centre, radius, lambda offset: radius * flower_height(offset, petals))


def rinceau(relief: Relief) -> None:
    """A running scroll. Each stem springs from the last in a sheath of leaves, and coils round a flower."""
    pitch, radius = relief.width / 2, relief.height * 0.385
    for side, petals in ((1, 6), (-1, 5)):
        centre = complex(side * pitch / 2, relief.height / 2)

        def at(point: complex) -> complex:
            return centre + complex(point.real, side * point.imag)

        start = -pitch - radius * 1j
        rising = bezier(start, start + pitch * 0.62, radius * 1j - pitch * 0.55, radius * 1j)
        stem(relief, [at(p) for p in rising + arc(0, radius, 90, -300, 30, radius * 0.6)[1:]], 0.0052, 0.003, 0.005)
        path = Path([at(point) for point in rising])
        for t, turn, size, height in ((0.52, -26, 0.92, 0.012), (0.2, 24, 0.95, 0.011), (0.74, 24, 0.55, 0.013),
                                      (0.3, -2, 0.8, 0.018)):
            along = path.right(t) * 1j * radius * size
            lobe(relief, path.at(t), along * heading(90 + side * turn * 0.7), side * turn, 0.006, height)
        berry(relief, path.at(0.29), 0.007, 0.008)
        flower(relief, centre, radius * 0.66, petals)


def laurel(relief: Relief) -> None:
    """A bound wreath's leaves and berries, running along x."""
    for row in range(5):
        root = complex(relief.width * (row % 2) / 2, relief.height * (0.14 + 0.18 * row))
        blade(relief, bezier(root, root + relief.width * 1.35 + 0.003j * (row - 2), count=8), relief.height * 0.115,
              0.002, 0.008, 0.5)
        if row % 2:
            berry(relief, root + relief.width * 1.45, 0.005, 0.004)


def scales(relief: Relief) -> None:
    """A pine cone's."""
    for row in range(11):
        size = relief.width * 0.56
        depth = 0.009 * dome((row - 3.5) / 8)
        relief.boss(complex(relief.width * (row % 2) / 2, relief.height * (0.06 + 0.086 * row)), size,
                    lambda p: depth * min(2.2 * (1 - abs(p.real) - 0.95 * abs(p.imag)), 0.75 + 0.6 * p.imag))
