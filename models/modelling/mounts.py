"""What is cast apart and fixed to the urn."""
import cmath
import math
from collections.abc import Callable, Sequence

from .curves import Path, arc, bezier, dome, ease, rights, steps
from .surface import Surface, both_sides, joined, lathe, loft, polygon
from .vectors import Vec, around


def rosette(radius: float) -> Surface:
    """Two rings of cupped petals round a boss. It faces +Z."""
    # From the notch between two petals: the angle in petals, the reach and the height.
    petal = ((0, 0.7, -0.13), (0.14, 0.87, 0.02), (0.33, 0.97, 0.0), (0.5, 1.03, -0.07), (0.67, 0.97, 0.0),
             (0.86, 0.87, 0.02))

    def whorl(size: float, ground: float, phase: float) -> Surface:
        rings = ((0.95, -0.25), (1, 0.16), (0.9, 0.25), (0.68, 0.14), (0.35, 0.1))
        return loft([[around(complex(size * ring * reach, ground + size * (height + rise * ring)),
                             math.tau * (i + angle + phase) / 8) for i in range(8) for angle, reach, rise in petal]
                     for ring, height in rings], True)

    flower = joined([whorl(1, 0, 0), whorl(0.62, 0.24, 0.5), lathe(arc(0.3j, 0.25, 0, 90, 3), 12)])
    return flower.mapped(lambda point: point.facing_front() * radius)


def _swept(spine: Sequence[complex], section: Sequence[complex], size: Callable[[float], complex]) -> Surface:
    """Sweeps an anticlockwise section (outward + sideways j) along a spine in the XY plane, and scales its axes."""
    path = Path(spine)
    rings = []
    for centre, out, length in zip(path.points, rights(path.points), path.lengths):
        scale = size(length / path.length)
        rings.append([Vec((at := centre + out * p.real * scale.real).real, at.imag, -p.imag * scale.imag)
                      for p in section])
    return joined([loft(rings, True), polygon(*rings[0][::-1]), polygon(*rings[-1])])


def turning_leaf(spine: Sequence[complex], radius: float, size: complex) -> Surface:
    """A ribbed leaf along a spine in the XY plane, whose tip then rolls over to the right. `size` is half its thickness
    and half its width."""
    ribs = [1.3, 0.7 + 0.2j, 1 + 0.42j, 0.4 + 0.62j, 0.5 + 0.85j, 0.1 + 1j, -0.6 + 0.85j, -0.4 + 0.6j, -1.1 + 0.42j,
            -0.7 + 0.18j, -1.4]
    out = Path(spine).right(1)
    turn = math.degrees(cmath.phase(-out))
    tip = arc(spine[-1] + out * radius, radius, turn, turn - 230, 12, 0.6 * radius)
    return _swept([*spine, *tip], ribs + [point.conjugate() for point in ribs[-2:0:-1]],
                  lambda t: size * (0.15 + 0.85 * dome(2 * t - 1)))


def handle() -> Surface:
    """A scroll in the XY plane, from the urn's shoulder to its lip."""
    eye, toe = 0.345 + 1.615j, 0.452 + 1.335j
    volute = arc(eye, 0.19, -10, 620, 76, 0.036)
    curl = arc(toe, 0.012, 660, 170, 30, 0.05)
    spine = [*curl, *bezier(curl[-1], curl[-1] + 0.01 + 0.09j, volute[0] - 0.005 - 0.11j, volute[0], count=14), *volute]
    quarter = [1.12, 1.05 + 0.2j, 0.8 + 0.32j, 0.8 + 0.5j, 1.05 + 0.62j, 1.1 + 0.85j, 0.9 + 1j, 0.55 + 1j, 0.4 + 0.86j]
    half = quarter + [-point.conjugate() for point in quarter[::-1]]
    section = half + [point.conjugate() for point in half[-2:0:-1]]

    def size(t: float) -> complex:
        return complex(0.007 + 0.016 * ease(-0.05, 0.3, t) * ease(1.1, 0.45, t), 0.046 + 0.012 * ease(0.5, 1, t))

    pieces = [_swept(spine, section, size)]
    for centre, radius, reach in ((eye, 0.044, 0.056), (toe, 0.02, 0.046)):
        end = joined([lathe([radius * 0.7, radius * 0.7 + reach * 1j], 20).mapped(Vec.facing_front),
                      rosette(radius).moved(Vec(0, 0, reach))])
        pieces.append(both_sides(end).moved(Vec(centre.real, centre.imag, 0)))

    # Leaves clasp the handle's back, and their tips turn out.
    path = Path(spine)
    for start, stop in ((0.17, 0.3), (0.27, 0.41), (0.38, 0.52)):
        back = [path.at(t) + path.right(t) * size(t).real * (0.7 + 0.9 * ease(start, stop, t))
                for t in steps(12, start, stop)]
        pieces.append(turning_leaf(back, 0.022, 0.011 + 0.056j))
    return joined(pieces)
