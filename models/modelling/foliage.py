"""Leaves and flowers in relief."""
import cmath
import math
from collections.abc import Sequence

from .curves import Path, arc, bezier, dome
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

    relief.stroke(spine, width,
                  lambda t, across: root + (tip - root) * t - 0.55 * width(t) * math.pow(1 - across, 1.4))


def lobe(relief: Relief, root: complex, reach: complex, curl: float, low: float, high: float, fan: float = 1) -> None:
    """Five fingers of an acanthus leaf. They bend clockwise by `curl` degrees, and `fan` spreads them."""
    for spread, length, rank in ((-46, 0.6, 0.6), (46, 0.6, 0.6), (-22, 0.84, 0.8), (22, 0.84, 0.8), (0, 1, 1)):
        tip = root + reach * length * heading(90 + 0.8 * fan * spread + curl)
        spine = bezier(root, root + reach * length * 0.6 * heading(90 + 0.3 * fan * spread), tip, count=7)
        blade(relief, spine, abs(reach) * fan * (0.075 + 0.06 * rank), low, low + (high - low) * rank, 0.66)


def acanthus(relief: Relief, foot: complex, length: float, half_width: float, ground: float, depth: float) -> None:
    """An upright leaf. Its lobes overlap from below, and a pipe runs down from the eye between each two."""
    def at(x: float, y: float) -> complex:
        return foot + complex(x * half_width, y * length)

    low, high = ground + 0.4 * depth, ground + depth
    lobe(relief, at(0, 0.68), 0.32j * length, 0, low, high)
    for side in (-1, 1):
        for y, reach, rise in ((0.53, 0.78, 0.27), (0.30, 1.02, 0.29), (0.05, 1.06, 0.29)):
            root = at(side * 0.12, y)
            chord = at(side * reach, y + rise) - root
            lobe(relief, root, chord * heading(90 - side * 26), side * 28, low, high, 0.88)
            pipe = bezier(at(side * (0.42 - 0.5 * y), 0), at(side * 0.1, y), at(side * 0.25, y + 0.21), count=8)
            stem(relief, pipe, half_width * 0.035, half_width * 0.05, low + 0.1 * depth)
    stem(relief, [at(0, 0), at(0, 0.4), at(0, 0.8)], half_width * 0.1, half_width * 0.03, low + 0.25 * depth)


def flower(relief: Relief, centre: complex, radius: float, petals: int) -> None:
    """Two rings of petals round a boss."""
    for turn, size, height in ((0.5, 1, 0.2), (0, 0.92, 0.4)):
        for i in range(petals):
            tip = centre + heading(360 * (i + turn) / petals) * radius * size
            blade(relief, bezier(centre, tip, count=6), radius * 1.6 / petals, radius * 0.2, radius * height, 0.62)
    berry(relief, centre, radius * 0.24, radius * 0.3)


def rinceau(relief: Relief) -> None:
    """A running scroll. Each stem springs from the last in a sheath of leaves, and coils round a flower."""
    pitch, radius = relief.width / 2, relief.height * 0.425
    for side, petals in ((1, 6), (-1, 5)):
        centre = complex(side * pitch / 2, relief.height / 2)

        def at(point: complex) -> complex:
            return centre + complex(point.real, side * point.imag)

        start = -pitch - radius * 0.98j
        rising = bezier(start, start + pitch * 0.58, radius * 1j - pitch * 0.58, radius * 1j)
        coil = arc(0.004 + radius * 0.04j, radius * 0.96, 93, -290, 30, radius * 0.66)
        stem(relief, [at(point) for point in rising + coil[1:]], 0.0058, 0.0036, 0.005)
        path = Path([at(point) for point in rising])
        for t, aim, curl, size, height in ((0.52, -12, -32, 1.25, 0.011), (0.2, 40, -12, 1.45, 0.011),
                                           (0.3, -10, 8, 1.35, 0.017)):
            along = path.right(t) * 1j * radius * size
            lobe(relief, path.at(t), along * heading(90 + side * aim), side * curl, 0.007, height, 0.8)
        berry(relief, path.at(0.3), 0.0075, 0.008)
        flower(relief, at(0.007 + 0j), radius * 0.62, petals)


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
        depth = 0.013 * dome((row - 3.5) / 8)
        relief.boss(complex(relief.width * (row % 2) / 2, relief.height * (0.06 + 0.086 * row)), size,
                    lambda p: depth * min(2.6 * (1 - abs(p.real) - 0.95 * abs(p.imag)), 0.75 + 0.6 * p.imag))
