"""Polygon meshes, and the ways to build one."""
from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from .vectors import ORIGIN, Vec, around


@dataclass
class Surface:
    """Faces run anticlockwise, seen from outside. UVs and normals are empty, or one a point."""
    points: list[Vec]
    faces: list[tuple[int, ...]]
    uvs: list[complex] = field(default_factory=list)
    normals: list[Vec] = field(default_factory=list)

    def mapped(self, move: Callable[[Vec], Vec]) -> Surface:
        """`move` must not mirror. Normals are dropped."""
        return Surface([move(point) for point in self.points], self.faces, self.uvs)

    def moved(self, offset: Vec) -> Surface:
        return Surface([point + offset for point in self.points], self.faces, self.uvs, self.normals)

    def flipped(self) -> Surface:
        return Surface(self.points, [face[::-1] for face in self.faces], self.uvs)


def joined(surfaces: Iterable[Surface]) -> Surface:
    whole = Surface([], [])
    for surface in surfaces:
        whole.faces += [tuple(corner + len(whole.points) for corner in face) for face in surface.faces]
        whole.points += surface.points
        whole.uvs += surface.uvs
        whole.normals += surface.normals
    return whole


def both_sides(front: Surface) -> Surface:
    """It, and a copy that is turned to face the back."""
    return joined([front, front.mapped(lambda point: point.turned(math.pi))])


def polygon(*corners: Vec) -> Surface:
    return Surface(list(corners), [tuple(range(len(corners)))])


def loft(rows: Sequence[Sequence[Vec]], closed: bool = False) -> Surface:
    """Quads between rows of equal length. It faces the viewer if each row runs to the right and the next is above.
    Where two corners of a quad meet, it is a triangle."""
    width = len(rows[0])
    points = [point for row in rows for point in row]
    faces = []
    for start in range(0, len(points) - width, width):
        for i in range(width if closed else width - 1):
            a, b = start + i, start + (i + 1) % width
            quad = (a, b, b + width, a + width)
            face = tuple(quad[k] for k in range(4) if abs(points[quad[k]] - points[quad[k - 1]]) > 1e-9)
            if len(face) > 2:
                faces.append(face)
    return Surface(points, faces)


def lathe(profile: Sequence[complex], segments: int, phase: float = 0) -> Surface:
    """Turns points (radius + height j) about +Y. The outside is to the right of the profile."""
    return loft([[around(point, phase + math.tau * i / segments) for i in range(segments)] for point in profile], True)


def square_lathe(profile: Sequence[complex]) -> Surface:
    """As `lathe`, with a square plan: the radius is half a side."""
    return lathe([complex(point.real * math.sqrt(2), point.imag) for point in profile], 4, math.pi / 4)


def plate(outline: Sequence[complex], thickness: float, chamfer: float) -> Surface:
    """An anticlockwise outline in the XY plane, made solid from z = 0 to `thickness`."""
    inset = []
    for i, point in enumerate(outline):
        before, after = point - outline[i - 1], outline[(i + 1) % len(outline)] - point
        mitre = (before / abs(before) + after / abs(after)) * 1j
        inset.append(point + mitre * 2 * chamfer / abs(mitre) ** 2)
    rings = [[Vec(point.real, point.imag, z) for point in ring]
             for ring, z in ((inset, 0), (outline, chamfer), (outline, thickness - chamfer), (inset, thickness))]
    return joined([loft(rings, True), polygon(*rings[0][::-1]), polygon(*rings[-1])])


def with_normals(surface: Surface, crease_degrees: float = 35, corner_normals: Sequence[Sequence[Vec]] = ()) -> Surface:
    """Averages the normals that meet at each point, the faces' own unless given, and splits it at creases."""
    meeting: list[list[Vec]] = [[] for _ in surface.points]
    own = []
    for k, face in enumerate(surface.faces):
        a, b, c, d = (surface.points[face[i]] for i in (0, 1, 2, -1))
        facing = (c - a).cross(d - b)
        own.append(corner_normals[k] if corner_normals else [facing.unit()] * len(face))
        for corner, normal in zip(face, own[-1]):
            meeting[corner].append(normal * math.sqrt(abs(facing)))

    least = math.cos(math.radians(crease_degrees))
    index: dict[tuple[int, Vec], int] = {}

    def vertex(corner: int, normal: Vec) -> int:
        alike = (other for other in meeting[corner] if other.dot(normal) > least * abs(other))
        return index.setdefault((corner, sum(alike, ORIGIN).unit()), len(index))

    faces = [tuple(map(vertex, face, normals)) for face, normals in zip(surface.faces, own)]
    return Surface([surface.points[corner] for corner, _ in index], faces, [], [normal for _, normal in index])
