"""Curves in a plane, as lists of complex points."""
import bisect
import cmath
import itertools
import math
from collections.abc import Sequence


def steps(count: int, start: float = 0, stop: float = 1) -> list[float]:
    """`count` equal steps, with both ends."""
    return [start + (stop - start) * i / count for i in range(count + 1)]


def ease(start: float, stop: float, x: float) -> float:
    """0 at `start`, 1 at `stop`, and a cubic between."""
    t = min(max((x - start) / (stop - start), 0), 1)
    return t * t * (3 - 2 * t)


def dome(x: float) -> float:
    """The unit half circle."""
    return math.sqrt(max(1 - x * x, 0))


def bezier(*controls: complex, count: int = 16) -> list[complex]:
    degree = len(controls) - 1
    return [sum(control * math.comb(degree, k) * t ** k * (1 - t) ** (degree - k) for k, control in enumerate(controls))
            for t in steps(count)]


def arc(centre: complex, radius: float, start: float, stop: float, count: int = 8, end_radius: float = 0
        ) -> list[complex]:
    """Angles are degrees, anticlockwise from the right. With `end_radius` it is a logarithmic spiral."""
    growth = (end_radius or radius) / radius
    return [centre + cmath.rect(radius * growth ** t, math.radians(start + (stop - start) * t)) for t in steps(count)]


def rights(points: Sequence[complex]) -> list[complex]:
    """At each point of a polyline, the unit normal on the right."""
    runs = [(b - a) / abs(b - a) for a, b in itertools.pairwise(points)]
    return [(before + after) / abs(before + after) * -1j for before, after in zip(runs[:1] + runs, runs + runs[-1:])]


class Path:
    """A polyline that is addressed by the share of its length."""

    def __init__(self, points: Sequence[complex]) -> None:
        self.points = [points[0], *(b for a, b in itertools.pairwise(points) if abs(b - a) > 1e-9)]
        self.lengths = [0, *itertools.accumulate(abs(b - a) for a, b in itertools.pairwise(self.points))]
        self.length = self.lengths[-1]

    def at(self, t: float) -> complex:
        i = min(max(bisect.bisect(self.lengths, t * self.length), 1), len(self.points) - 1)
        share = (t * self.length - self.lengths[i - 1]) / (self.lengths[i] - self.lengths[i - 1])
        return self.points[i - 1] + (self.points[i] - self.points[i - 1]) * share

    def right(self, t: float) -> complex:
        """The unit normal on the right."""
        reach = 0.6 / len(self.points)
        tangent = self.at(t + reach) - self.at(t - reach)
        return tangent / abs(tangent) * -1j
