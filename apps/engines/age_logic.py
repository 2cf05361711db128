"""The logic of the material that shows any age, for every engine.

The two functions are traced and not run: each operation on a `Term` calls an engine's `Operation`, which writes a line
of a shader or makes a node. docs/ages.md describes the format that they read.
"""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Union

# Takes "add", "subtract", "multiply", "divide", "min", "max", "sin", "sqrt" or "floor", and the operands, each a
# float or a value that it returned before.
Operation = Callable[[str, list[Any]], Any]


@dataclass(frozen=True)
class Term:
    """A number that an engine will work out for each pixel."""

    operation: Operation
    value: Any

    def apply(self, name: str, *operands: Number) -> Term:
        values = [each.value if isinstance(each, Term) else float(each) for each in (self, *operands)]
        return Term(self.operation, self.operation(name, values))

    def __add__(self, other: Number) -> Term:
        return self.apply("add", other)

    def __sub__(self, other: Number) -> Term:
        return self.apply("subtract", other)

    def __mul__(self, other: Number) -> Term:
        return self.apply("multiply", other)

    def __truediv__(self, other: Number) -> Term:
        return self.apply("divide", other)

    def clamp(self, low: Number, high: Number) -> Term:
        return self.apply("min", high).apply("max", low)


Number = Union[Term, float]


def local_age(years: Term, seed: Term, first: Term, size: Term, x: Term, y: Term, z: Term) -> Term:
    """The age at a point of the mesh. Any seed but 0 makes some places age faster than others, and keeps the mean."""
    turns = seed * 0.618034
    phase = turns - turns.apply("floor")
    u, v, w = (axis / size * 9 + phase * rate for axis, rate in ((x, 113), (y, 71), (z, 163)))
    waves = [(along + (across * 1.3).apply("sin") * 1.7).apply("sin") for along, across in ((u, v), (v, w), (w, u))]
    strength = (seed * seed * 1e6).apply("min", 1) * 0.2
    return first + (years - first) * ((waves[0] + waves[1] + waves[2]) * strength + 1)


def key_weight(age: Term, start: Term, end: Term, mean: Term, spread: Term) -> Term:
    """How far a texel has gone from the key at `start` to that at `end`, given the red and green of its timing."""
    shortest = 0.01
    offset = mean - 0.5
    half_ramp = (spread * 0.75 - offset * offset * 3).apply("max", 0).apply("sqrt")
    middle = mean.clamp(shortest, 1 - shortest)
    half_ramp = half_ramp.clamp(shortest, middle.apply("min", middle * -1 + 1))
    return (((age - start) / (end - start) - middle) / half_ramp * 0.5 + 0.5).clamp(0, 1)


FUNCTIONS: tuple[Callable[..., Term], ...] = (local_age, key_weight)
