"""Points in space. Points in a plane are complex numbers."""
from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Vec:
    x: float
    y: float
    z: float

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def __abs__(self) -> float:
        return math.sqrt(self.dot(self))

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec) -> Vec:
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def unit(self) -> Vec:
        return self * (1 / (abs(self) or 1))

    def turned(self, angle: float) -> Vec:
        """About +Y, from +Z toward +X."""
        cos, sin = math.cos(angle), math.sin(angle)
        return Vec(self.x * cos + self.z * sin, self.y, self.z * cos - self.x * sin)

    def facing_front(self) -> Vec:
        """Takes +Y to +Z."""
        return Vec(self.x, -self.z, self.y)


ORIGIN = Vec(0, 0, 0)
X, Y, Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


def around(profile_point: complex, angle: float) -> Vec:
    """A point (radius + height j) of a profile, turned from +Z toward +X."""
    return Vec(profile_point.real * math.sin(angle), profile_point.imag, profile_point.real * math.cos(angle))
