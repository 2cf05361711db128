"""Few triangles for a grid of heights, by greedy insertion into a Delaunay triangulation (Garland and Heckbert 1995).
Points are whole numbers, so every test is exact."""
import heapq
import math
from collections.abc import Iterable, Sequence

Point = tuple[int, int]
Triangle = tuple[Point, Point, Point]


def _turn(a: Point, b: Point, c: Point) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _in_circle(a: Point, b: Point, c: Point, p: Point) -> bool:
    ax, ay, bx, by, cx, cy = a[0] - p[0], a[1] - p[1], b[0] - p[0], b[1] - p[1], c[0] - p[0], c[1] - p[1]
    return ((ax * ax + ay * ay) * (bx * cy - by * cx) + (bx * bx + by * by) * (cx * ay - cy * ax)
            + (cx * cx + cy * cy) * (ax * by - ay * bx)) > 0


class _Delaunay:
    def __init__(self, width: int, height: int) -> None:
        self.apex: dict[tuple[Point, Point], Point] = {}  # for each directed edge, the corner on its left
        self._add((0, 0), (width, 0), (width, height))
        self._add((0, 0), (width, height), (0, height))

    def _add(self, a: Point, b: Point, c: Point) -> None:
        self.apex[a, b], self.apex[b, c], self.apex[c, a] = c, a, b

    def _remove(self, a: Point, b: Point, c: Point) -> None:
        del self.apex[a, b], self.apex[b, c], self.apex[c, a]

    def triangles(self) -> list[Triangle]:
        return [(a, b, c) for (a, b), c in self.apex.items() if a < b and a < c]

    def locate(self, point: Point) -> Triangle:
        (a, b), c = next(reversed(self.apex.items()))
        while beyond := [edge for edge in ((b, a), (c, b), (a, c)) if _turn(*edge, point) > 0]:
            (a, b), c = beyond[0], self.apex[beyond[0]]
        return a, b, c

    def insert(self, point: Point, holder: Triangle) -> list[Triangle]:
        """Returns the new triangles."""
        if point in holder:
            return []
        self._remove(*holder)
        rim = [(holder[k - 1], holder[k]) for k in range(3)]
        made = []
        while rim:
            a, b = rim.pop()
            far = self.apex.get((b, a))
            if far is not None and _in_circle(b, a, far, point):
                self._remove(b, a, far)
                rim += [(a, far), (far, b)]
            elif _turn(a, b, point) > 0:
                made.append((a, b, point))
        for triangle in made:
            self._add(*triangle)
        return made


def _worst_point(heights: Sequence[Sequence[float]], cell: complex, triangle: Triangle) -> tuple[float, Point]:
    """The point off the grid's border that is farthest from the triangle's plane, and how far."""
    (ax, ay), (bx, by), (cx, cy) = triangle
    base = heights[ay][ax]
    first, second, area = heights[by][bx] - base, heights[cy][cx] - base, _turn(*triangle)
    slope_x, slope_y = (first * (cy - ay) - second * (by - ay)) / area, (second * (bx - ax) - first * (cx - ax)) / area
    edges = [(p, q) for p, q in zip(triangle, triangle[1:] + triangle[:1]) if p[1] != q[1]]
    worst, place = 0.0, triangle[0]
    for y in range(max(min(ay, by, cy), 1), min(max(ay, by, cy) + 1, len(heights) - 1)):
        crossings = [px + (qx - px) * (y - py) / (qy - py) for (px, py), (qx, qy) in edges if (y - py) * (y - qy) <= 0]
        row, start = heights[y], base + slope_y * (y - ay) - slope_x * ax
        for x in range(max(math.ceil(min(crossings)), 1), min(int(max(crossings)) + 1, len(row) - 1)):
            error = abs(row[x] - start - slope_x * x)
            if error > worst:
                worst, place = error, (x, y)
    return worst / math.hypot(1, slope_x / cell.real, slope_y / cell.imag), place


def triangulate(heights: Sequence[Sequence[float]], cell: complex, seeds: Iterable[Point], tolerance: float
                ) -> list[Triangle]:
    """Anticlockwise triangles through the seeds, which are the only points that the border gets."""
    mesh = _Delaunay(len(heights[0]) - 1, len(heights) - 1)
    for seed in seeds:
        mesh.insert(seed, mesh.locate(seed))
    queue: list[tuple[float, Point, Triangle]] = []
    fresh = mesh.triangles()
    while True:
        for triangle in fresh:
            error, point = _worst_point(heights, cell, triangle)
            if error > tolerance:
                heapq.heappush(queue, (-error, point, triangle))
        if not queue:
            return mesh.triangles()
        _, point, triangle = heapq.heappop(queue)
        fresh = mesh.insert(point, triangle) if mesh.apex.get(triangle[:2]) == triangle[2] else []
