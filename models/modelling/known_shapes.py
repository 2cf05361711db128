"""Shapes with known answers. They have UVs and exact normals."""
import cmath
import math

from .surface import Surface, loft, polygon
from .vectors import ORIGIN, X, Y, Z, Vec, around


def _ball(radius: float, centre: Vec, uv_size: complex) -> Surface:
    """Longitude is u and latitude is v, so it has one seam, at the back."""
    places = [[complex(i / 64, j / 32) for i in range(65)] for j in range(33)]
    ball = loft([[around(cmath.rect(1, math.pi * (uv.imag - 0.5)), math.tau * (uv.real - 0.5)) for uv in row]
                 for row in places])
    uvs = [complex(uv.real * uv_size.real, uv.imag * uv_size.imag) for row in places for uv in row]
    return Surface([centre + normal * radius for normal in ball.points], ball.faces, uvs, ball.points)


def _panel(centre: Vec, up: Vec, uv_corner: complex, uv_side: float) -> Surface:
    """2 m square, with u along +X and v along `up`."""
    corners = [0j, 1 + 0j, 1 + 1j, 1j]
    panel = polygon(*(centre + X * (2 * corner.real - 1) + up * (2 * corner.imag - 1) for corner in corners))
    return Surface(panel.points, panel.faces, [uv_corner + corner * uv_side for corner in corners], [X.cross(up)] * 4)


def sphere() -> dict[str, Surface]:
    return {"Sphere": _ball(0.5, Y * 0.5, 1 + 1j)}


def sphere_over_floor() -> dict[str, Surface]:
    return {"Sphere": _ball(0.5, Y, 0.6 + 0.3j), "Floor": _panel(ORIGIN, Z * -1, 0.01 + 0.33j, 0.66)}


def roofs() -> dict[str, Surface]:
    """In a row, so that each is edge-on to the others. The slope and the wall face south."""
    return {"Flat": _panel(Vec(-4, 1, 0), Z * -1, 0.01 + 0.01j, 0.48),
            "Slope": _panel(Y, (Y - Z).unit(), 0.51 + 0.01j, 0.48),
            "Wall": _panel(Vec(4, 1, 0), Y, 0.01 + 0.51j, 0.48)}
