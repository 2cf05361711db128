"""The urn on its stone plinth."""
import math

from .curves import arc, bezier, steps
from .foliage import berry, blade, heading
from .glb_file import Part, Piece
from .relief import Relief
from .surface import joined, loft, square_lathe, with_normals
from .urn import urn
from .vectors import Y, Vec

DIE = 0.31  # half its side
DIE_BOTTOM, DIE_TOP = 0.235, 0.635
PANEL_MARGIN, PANEL_DEPTH = 0.045, 0.014
PLINTH_TOP = 0.745


def _wreath(relief: Relief) -> None:
    """Two laurel branches, tied at the bottom with a ribbon."""
    centre, radius = relief.height * 0.52j, relief.height * 0.31
    for side in (-1, 1):
        def at(point: complex) -> complex:
            return centre + complex(side * point.real, point.imag)

        for angle in range(172, 30, -19):
            root = heading(angle) * radius
            for splay, height in ((-16, 0.007), (52, 0.007), (16, 0.011)):
                tip = root + heading(angle - 90 - splay) * 0.055
                blade(relief, [at(point) for point in bezier(root, tip, count=5)], 0.0095, 0.002, height, 0.5)
        ribbon = [complex(0.225 * t, 0.013 * math.sin(15 * t + 3) * t ** 0.4 + 0.03 * t * t - radius * 1.18)
                  for t in steps(40)]
        relief.stroke([at(point) for point in ribbon], lambda t: 0.003 + 0.006 * abs(math.sin(7.5 * t + 1.5)),
                      lambda t, across: 0.004 + 0.002 * math.cos(18 * t) * across)
    berry(relief, centre - radius * 1.1j, 0.011, 0.005)


def _face() -> Piece:
    """A side of the die, with its sunk panel."""
    def frame(inset: float, depth: float) -> list[Vec]:
        return [Vec(side * (DIE - inset), height, DIE - depth) for side, height in (
            (-1, DIE_BOTTOM + inset), (1, DIE_BOTTOM + inset), (1, DIE_TOP - inset), (-1, DIE_TOP - inset))]

    profile = [(0, 0), (PANEL_MARGIN - 0.016, 0), (PANEL_MARGIN - 0.015, 0.004), (PANEL_MARGIN - 0.008, 0.005),
               (PANEL_MARGIN, PANEL_DEPTH)]
    low, _, high, _ = frame(*profile[-1])
    size = high - low
    relief = Relief(size.x, size.y, round(size.x / 0.0012), round(size.y / 0.0012))
    _wreath(relief)
    panel = relief.wrapped(lambda u, v, height: low + Vec(u * size.x, v * size.y, height), 1, 1)
    return Piece(joined([with_normals(loft([frame(*step) for step in profile], True), 10), panel]), 4)


def _plinth() -> list[Piece]:
    base = [0.43, 0.43 + 0.114j, 0.424 + 0.12j, *arc(0.378 + 0.145j, 0.024, -85, 90), 0.37 + 0.17j, 0.37 + 0.181j,
            *bezier(0.362 + 0.183j, 0.33 + 0.186j, 0.322 + 0.222j, count=6), 0.322 + 0.231j, complex(DIE, DIE_BOTTOM)]
    cap = [complex(DIE, DIE_TOP), 0.319 + 0.637j, 0.319 + 0.646j,
           *bezier(0.321 + 0.648j, 0.322 + 0.675j, 0.35 + 0.66j, 0.354 + 0.688j, count=8), 0.364 + 0.689j,
           0.364 + 0.728j, 0.359 + 0.733j, complex(0.26, PLINTH_TOP), complex(0.24, PLINTH_TOP)]
    return [Piece(with_normals(joined([square_lathe(base), square_lathe(cap)]), 28)), _face()]


def showpiece() -> list[Part]:
    statue = [Piece(piece.surface.moved(Y * PLINTH_TOP), piece.copies, piece.first_turn) for piece in urn()]
    return [Part("Statue", "Bronze", (0.8, 0.52, 0.3), 1, 0.4, statue),
            Part("Plinth", "Stone", (0.56, 0.52, 0.44), 0, 0.85, _plinth())]
