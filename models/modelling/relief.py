"""Ornament is modelled on a grid of heights, which is then wrapped onto a surface."""
import functools
import itertools
import math
from collections.abc import Callable, Sequence

from .curves import steps
from .surface import Surface, with_normals
from .triangulation import Point, triangulate
from .vectors import Vec

DRAFT = 2.4  # the slope of a form's sides, as a mould needs
TOLERANCE = 0.00065


class Relief:
    """Heights over x in -width/2..width/2, where they repeat, and y in 0..height."""

    def __init__(self, width: float, height: float, columns: int, rows: int) -> None:
        self.width, self.height, self.columns, self.rows = width, height, columns, rows
        self.cell = complex(width / columns, height / rows)
        self.heights = [[0.0] * columns for _ in range(rows + 1)]

    def _place(self, column: float, row: float) -> complex:
        return complex(column * self.cell.real - self.width / 2, row * self.cell.imag)

    def _cells_near(self, a: complex, b: complex, reach: float) -> tuple[range, range]:
        left, right = (x + self.width / 2 for x in sorted((a.real, b.real)))
        low, high = sorted((a.imag, b.imag))
        return (range(int((left - reach) / self.cell.real), int((right + reach) / self.cell.real) + 1),
                range(max(int((low - reach) / self.cell.imag), 0),
                      min(int((high + reach) / self.cell.imag), self.rows) + 1))

    def reshape(self, height: Callable[[complex, float], float]) -> None:
        """Replaces each height by `height(place, old height)`."""
        self.heights = [[height(self._place(i, j), old) for i, old in enumerate(row)]
                        for j, row in enumerate(self.heights)]

    def boss(self, centre: complex, radius: float, top: Callable[[complex], float]) -> None:
        """Adds a form within `radius` of `centre`. `top` gives its height from the offset in radii."""
        columns, rows = self._cells_near(centre, centre, radius)
        for j, i in itertools.product(rows, columns):
            row = self.heights[j]
            row[i % self.columns] = max(row[i % self.columns], top((self._place(i, j) - centre) / radius))

    def stroke(self, spine: Sequence[complex], half_width: Callable[[float], float],
               top: Callable[[float, float], float]) -> None:
        """Adds a form along a spine. `top(t, across)` is its height, where t runs 0..1 along the spine and `across`
        0..1 from there to the edge."""
        nearest: dict[Point, tuple[float, float]] = {}
        count = len(spine) - 1
        for k, (a, b) in enumerate(itertools.pairwise(spine)):
            reach = max(half_width(t) + top(t, 1) / DRAFT for t in (k / count, (k + 1) / count))
            columns, rows = self._cells_near(a, b, reach + abs(self.cell))
            run = b - a
            for j, i in itertools.product(rows, columns):
                offset = self._place(i, j) - a
                along = min(max((offset / run).real, 0), 1)
                distance = abs(offset - run * along)
                if distance < nearest.get((i, j), (1,))[0]:
                    nearest[i, j] = distance, (k + along) / count
        for (i, j), (distance, t) in nearest.items():
            width = half_width(t)
            height = top(t, distance / width) if distance < width else top(t, 1) - DRAFT * (distance - width)
            self.heights[j][i % self.columns] = max(self.heights[j][i % self.columns], height)

    def _cast(self) -> list[list[float]]:
        """A little softened, level along the top and bottom, and with the first column again at the end."""
        wide = [[row[i - 1] + 2 * row[i % self.columns] + row[(i + 1) % self.columns] for i in range(self.columns + 1)]
                for row in self.heights]
        level = [0.0] * (self.columns + 1)
        return [level, *([(a + 2 * b + c) / 16 for a, b, c in zip(*rows)] for rows in zip(wide, wide[1:], wide[2:])),
                level]

    def wrapped(self, place: Callable[[float, float, float], Vec], segments: int, courses: int) -> Surface:
        """`place(u, v, height)` takes u and v in 0..1. The plain surface is cut into `segments` by `courses`."""
        heights = self._cast()
        rows = {round(row) for row in steps(courses, 0, self.rows)}
        seeds = [(self.columns * i // segments, j) for j in sorted(rows) for i in range(segments + 1)]
        for low, high in itertools.pairwise(sorted(rows)):
            seeds += [(i, j) for j in _bends([row[0] for row in heights], low, high) for i in (0, self.columns)]
        triangles = triangulate(heights, self.cell, seeds, TOLERANCE)

        @functools.cache
        def point(i: int, j: int) -> Vec:
            return place(i / self.columns, j / self.rows, heights[j][i % self.columns])

        def normal(corner: Point, triangle: Sequence[Point]) -> Vec:
            # It is taken a little way into the triangle, so that each side of a crease has its own.
            inward = sum(complex(*other) for other in triangle) / 3 - complex(*corner)
            at = complex(*corner) + inward * min(2 / abs(inward), 1)
            i, j = round(at.real), round(at.imag)
            return (point(i + 1, j) - point(i - 1, j)).cross(
                point(i, min(j + 1, self.rows)) - point(i, max(j - 1, 0))).unit()

        index = {corner: k for k, corner in enumerate(sorted({corner for face in triangles for corner in face}))}
        surface = Surface([point(*corner) for corner in index], [tuple(index[c] for c in face) for face in triangles])
        return with_normals(surface, 30, [[normal(corner, face) for corner in face] for face in triangles])


def _bends(values: Sequence[float], low: int, high: int) -> list[int]:
    """The indices between two that a polyline needs to follow the values."""
    slope = (values[high] - values[low]) / (high - low)
    error, worst = max((math.fabs(values[i] - values[low] - slope * (i - low)), i) for i in range(low, high))
    return [*_bends(values, low, worst), worst, *_bends(values, worst, high)] if error > TOLERANCE else []
