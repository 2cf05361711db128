"""A covered garden urn in the neoclassical manner. It stands on the origin."""
import cmath
import functools
import math
from collections.abc import Callable, Sequence

from . import drapery, foliage, mouldings, mounts
from .curves import Path, arc, bezier, ease, steps
from .glb_file import Piece
from .relief import Relief
from .surface import joined, lathe, square_lathe, with_normals
from .vectors import Vec, around

SEGMENTS = 96  # every ring has the same points, so the courses join without a crack
SWAGS = 6
SWAG_HEIGHT = 0.965
BODY = Path(bezier(0.104 + 0.372j, 0.28 + 0.42j, 0.405 + 0.66j, 0.405 + 1.01j, count=200))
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
    socle = bezier(0.186 + 0.156j, 0.12 + 0.165j, 0.076 + 0.21j, 0.076 + 0.288j, count=60)
    return [
        Piece(with_normals(block)),
        _enriched(torus, 24, foliage.laurel),
        _plain(torus[-1], 0.194 + 0.154j, socle[0]),
        _enriched(socle, 24, functools.partial(mouldings.flutes, depth=0.0065), 0.0012 + 0.002j),
        _plain(socle[-1], 0.091 + 0.292j, 0.091 + 0.299j, 0.087 + 0.3j),
        _enriched([0.087 + 0.3j, 0.087 + 0.323j], 24, mouldings.beads),
        _plain(0.087 + 0.323j, 0.091 + 0.324j, 0.091 + 0.33j,
               *bezier(0.079 + 0.333j, 0.075 + 0.352j, 0.104 + 0.355j, count=4),
               *arc(0.114 + 0.364j, 0.008, -80, 80, 4), BODY.at(0)),
    ]


def _bowl() -> list[Piece]:
    spine = [BODY.at(t) + BODY.right(t) * (0.008 + 0.02 * ease(0.44, 0.6, t)) for t in steps(6, 0.44, 0.535)]
    tip = with_normals(mounts.turning_leaf(spine, 0.022, 0.008 + 0.046j), 42)
    return [_enriched([BODY.at(t) for t in steps(100, 0, BOWL_SHARE)], SWAGS, mouldings.calyx, 0.0014 + 0.001j),
            Piece(tip, SWAGS, -math.pi / 2)]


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
    tail = drapery.cascade(0.31, 0.052).mapped(lambda point: on_body(point, 0.35))
    boss = joined([stud, mounts.rosette(0.047).moved(Vec(0, 0, 0.042))]).mapped(lambda point: on_body(point, 1))
    return [Piece(with_normals(swag, 60), SWAGS), Piece(with_normals(joined([tail, boss]), 50), SWAGS, math.pi / SWAGS)]


def urn() -> list[Piece]:
    return [*_foot(), *_bowl(), *_belly(), *_top(), *_cloth(), Piece(with_normals(mounts.handle(), 42), 2)]
