"""A covered garden urn in the neoclassical manner. It stands on the origin."""
import cmath
import functools
import math
from collections.abc import Callable, Sequence

from . import drapery, foliage, mouldings
from .curves import Path, arc, bezier, dome, ease, steps
from .glb_file import Piece
from .relief import Relief
from .surface import Surface, both_sides, joined, lathe, loft, polygon, square_lathe, with_normals
from .vectors import Vec, around

SEGMENTS = 96  # every ring has the same points, so the courses join without a crack
SWAGS = 6
SWAG_HEIGHT = 0.965
BODY = Path(bezier(0.088 + 0.372j, 0.27 + 0.42j, 0.405 + 0.66j, 0.405 + 1.01j, count=200))
BOWL_SHARE = 0.56


def _plain(*profile: complex) -> Piece:
    return Piece(with_normals(lathe(profile, SEGMENTS)))


def _enriched(profile: Sequence[complex], repeats: int, model: Callable[[Relief], None],
              cell: complex = 0.0008 + 0.0008j) -> Piece:
    """A course of ornament, modelled at the size that it has on the profile's widest ring."""
    path = Path(profile)
    segments = SEGMENTS // repeats
    width = math.tau * max(point.real for point in profile) / repeats
    relief = Relief(width, path.length, 2 * segments * math.ceil(width / cell.real / segments / 2),
                    math.ceil(path.length / cell.imag))
    model(relief)
    bend = sum(abs(cmath.phase(path.right(t + 0.05) / path.right(t))) for t in steps(19, 0, 0.95))
    surface = relief.wrapped(lambda u, v, height: around(path.at(v) + path.right(v) * height, u * math.tau / repeats),
                             segments, 1 + int(bend / 0.16 + path.length / 0.06))
    return Piece(surface, repeats, math.pi / repeats if segments % 2 == 0 else 0)


def _foot() -> list[Piece]:
    block = square_lathe([0.246, 0.25 + 0.004j, 0.25 + 0.068j, 0.246 + 0.072j, 0.074j])
    torus = arc(0.198 + 0.106j, 0.034, -80, 95, 40)
    socle = bezier(0.186 + 0.156j, 0.11 + 0.165j, 0.062 + 0.21j, 0.062 + 0.288j, count=60)
    return [
        Piece(with_normals(block)),
        _enriched(torus, 24, foliage.laurel),
        _plain(torus[-1], 0.194 + 0.154j, socle[0]),
        _enriched(socle, 24, functools.partial(mouldings.flutes, depth=0.0065), 0.0012 + 0.002j),
        _plain(socle[-1], 0.076 + 0.292j, 0.076 + 0.299j, 0.072 + 0.3j),
        _enriched([0.072 + 0.3j, 0.072 + 0.323j], 24, mouldings.beads),
        _plain(0.072 + 0.323j, 0.076 + 0.324j, 0.076 + 0.33j,
               *bezier(0.064 + 0.333j, 0.06 + 0.352j, 0.086 + 0.356j, count=4),
               *arc(0.09 + 0.364j, 0.008, -80, 70, 4), BODY.at(0)),
    ]


def _bowl() -> list[Piece]:
    return [_enriched([BODY.at(t) for t in steps(100, 0, BOWL_SHARE)], 8, mouldings.calyx, 0.0013 + 0.001j)]


def _belly() -> list[Piece]:
    start, out = BODY.at(BOWL_SHARE), BODY.right(BOWL_SHARE)
    astragal = [start + out * point for point in (0, 0.002j, *arc(0.003 + 0.009j, 0.006, -90, 90, 5), 0.016j)]
    ovolo = bezier(0.412 + 1.212j, 0.436 + 1.222j, 0.444 + 1.262j, count=30)
    return [
        _plain(*astragal, *(BODY.at(t) for t in steps(9, BOWL_SHARE + 0.04, 1)), 0.418 + 1.014j, 0.418 + 1.022j,
               0.411 + 1.023j),
        _enriched([0.411 + 1.023j, 0.411 + 1.039j], 96, functools.partial(mouldings.beads, count=2)),
        _plain(0.411 + 1.039j, 0.416 + 1.04j, 0.416 + 1.046j, 0.402 + 1.05j),
        _enriched([0.402 + 1.05j, 0.402 + 1.198j], 6, foliage.rinceau),
        _plain(0.402 + 1.198j, 0.415 + 1.202j, 0.415 + 1.21j, ovolo[0]),
        _enriched(ovolo, 48, mouldings.egg_and_dart),
        _plain(ovolo[-1], 0.452 + 1.263j, 0.452 + 1.274j, 0.43 + 1.28j, 0.415 + 1.281j),
    ]


def _top() -> list[Piece]:
    shoulder = bezier(0.415 + 1.281j, 0.39 + 1.345j, 0.29 + 1.375j, 0.215 + 1.385j, count=60)
    neck = bezier(0.196 + 1.402j, 0.125 + 1.43j, 0.112 + 1.52j, 0.168 + 1.565j, count=60)
    lip = bezier(0.176 + 1.574j, 0.198 + 1.58j, 0.204 + 1.606j, count=30)
    lid = bezier(0.186 + 1.624j, 0.17 + 1.7j, 0.05 + 1.675j, 0.03 + 1.745j, count=60)
    cone = bezier(0.028 + 1.775j, 0.085 + 1.79j, 0.05 + 1.885j, 0.004 + 1.915j, count=60)
    return [
        _enriched(shoulder, 32, lambda relief: mouldings.gadroons(relief, 0.024, 0.011), 0.001 + 0.0018j),
        _plain(shoulder[-1], *arc(0.208 + 1.394j, 0.009, -40, 110, 5), neck[0]),
        _enriched(neck, 24, functools.partial(mouldings.flutes, depth=0.009), 0.0012 + 0.002j),
        _plain(neck[-1], 0.177 + 1.566j, lip[0]),
        _enriched(lip, 32, mouldings.egg_and_dart),
        _plain(lip[-1], 0.211 + 1.607j, 0.211 + 1.616j, 0.19 + 1.619j, lid[0]),
        _enriched(lid, 8, _lid_leaf, 0.001 + 0.001j),
        _plain(lid[-1], *arc(0.036 + 1.755j, 0.008, -80, 90, 5), 0.024 + 1.766j, cone[0]),
        _enriched(cone, 8, foliage.scales),
        _plain(cone[-1], 1.918j),
    ]


def _lid_leaf(relief: Relief) -> None:
    """It hangs from the finial."""
    foliage.acanthus(relief, 0.004j, relief.height * 0.95, relief.width * 0.52, 0, 0.01)
    relief.heights.reverse()


def _rosette(radius: float) -> Surface:
    """Two rings of cupped petals round a boss. It faces +Z."""
    # From the notch between two petals: the angle in petals, the reach and the height.
    petal = ((0, 0.7, -0.13), (0.14, 0.87, 0.02), (0.33, 0.97, 0.0), (0.5, 1.03, -0.07), (0.67, 0.97, 0.0),
             (0.86, 0.87, 0.02))

    def whorl(size: float, ground: float, phase: float) -> Surface:
        rings = ((0.95, -0.25), (1, 0.16), (0.9, 0.25), (0.68, 0.14), (0.35, 0.1))
        return loft([[around(complex(size * ring * reach, ground + size * (height + rise * ring)),
                             math.tau * (i + angle + phase) / 8) for i in range(8) for angle, reach, rise in petal]
                     for ring, height in rings], True)

    rosette = joined([whorl(1, 0, 0), whorl(0.62, 0.24, 0.5), lathe(arc(0.3j, 0.25, 0, 90, 3), 12)])
    return rosette.mapped(lambda point: point.facing_front() * radius)


def _cloth() -> list[Piece]:
    widest = BODY.at(1).real

    def on_body(point: Vec, freedom: float) -> Vec:
        """With `freedom` 0 the cloth follows the body in, and with 1 it hangs plumb."""
        height = SWAG_HEIGHT + point.y
        wall = min(BODY.points, key=lambda p: abs(p.imag - height))
        radius = wall.real + (height - wall.imag) * 0.3
        return around(complex(radius + (widest - radius) * freedom + point.z, height), point.x / widest)

    swag = drapery.swag(math.pi * widest / SWAGS - 0.008, 0.215).mapped(lambda point: on_body(point, 0))
    stud = lathe([0.028 - 0.004j, 0.028 + 0.03j, 0.034 + 0.036j], 16).mapped(Vec.facing_front)
    tail = drapery.cascade(0.33, 0.052).mapped(lambda point: on_body(point, 0.35))
    boss = joined([stud, _rosette(0.047).moved(Vec(0, 0, 0.042))]).mapped(lambda point: on_body(point, 1))
    return [Piece(with_normals(swag, 60), SWAGS), Piece(with_normals(joined([tail, boss]), 50), SWAGS, math.pi / SWAGS)]


def _swept(spine: Sequence[complex], section: Sequence[complex], size: Callable[[float], complex], count: int
           ) -> Surface:
    """Sweeps an anticlockwise section (outward + sideways j) along a spine in the XY plane, and scales its axes."""
    path = Path(spine)
    rings = []
    for length in path.lengths[:-2:len(path.points) // count] + [path.length]:
        t = length / path.length
        centre, out, scale = path.at(t), path.right(t), size(t)
        rings.append([Vec((at := centre + out * p.real * scale.real).real, at.imag, -p.imag * scale.imag)
                      for p in section])
    return joined([loft(rings, True), polygon(*rings[0][::-1]), polygon(*rings[-1])])


def _handle() -> list[Piece]:
    eye, toe = 0.345 + 1.615j, 0.452 + 1.335j
    volute = arc(eye, 0.19, -10, 620, 252, 0.036)
    curl = arc(toe, 0.012, 660, 170, 120, 0.05)
    spine = [*curl, *bezier(curl[-1], curl[-1] + 0.01 + 0.09j, volute[0] - 0.005 - 0.11j, volute[0], count=48), *volute]
    quarter = [1.12, 1.05 + 0.2j, 0.8 + 0.32j, 0.8 + 0.5j, 1.05 + 0.62j, 1.1 + 0.85j, 0.9 + 1j, 0.55 + 1j, 0.4 + 0.86j]
    half = quarter + [-point.conjugate() for point in quarter[::-1]]
    section = half + [point.conjugate() for point in half[-2:0:-1]]

    def size(t: float) -> complex:
        return complex(0.007 + 0.016 * ease(-0.05, 0.3, t) * ease(1.1, 0.45, t), 0.046 + 0.012 * ease(0.5, 1, t))

    pieces = [_swept(spine, section, size, 100)]
    for centre, radius, reach in ((eye, 0.044, 0.056), (toe, 0.02, 0.046)):
        end = joined([lathe([radius * 0.7, radius * 0.7 + reach * 1j], 20).mapped(Vec.facing_front),
                      _rosette(radius).moved(Vec(0, 0, reach))])
        pieces.append(both_sides(end).moved(Vec(centre.real, centre.imag, 0)))

    # Leaves clasp the handle's back, and their tips turn out.
    path = Path(spine)
    ribs = [1.3, 0.7 + 0.2j, 1 + 0.42j, 0.4 + 0.62j, 0.5 + 0.85j, -0.4 + 1j, -1 + 0.7j]
    ribs += [point.conjugate() for point in ribs[:0:-1]]
    for start, stop in ((0.17, 0.3), (0.27, 0.41), (0.38, 0.52)):
        back = [path.at(t) + path.right(t) * size(t).real * (0.7 + 0.9 * ease(start, stop, t))
                for t in steps(12, start, stop)]
        out = path.right(stop)
        turn = math.degrees(cmath.phase(-out))
        leaf = back + arc(back[-1] + out * 0.022, 0.022, turn, turn - 230, 12, 0.013)
        pieces.append(_swept(leaf, ribs, lambda t: (0.011 + 0.056j) * (0.15 + 0.85 * dome(2 * t - 1)), 24))
    return [Piece(with_normals(joined(pieces), 42), 2)]


def urn() -> list[Piece]:
    return [piece for course in (_foot, _bowl, _belly, _top, _cloth, _handle) for piece in course()]
