"""A winch stand with hard edges: chamfered plates, a spur gear and bolts. It has no UVs and no normals."""
import cmath
import math

from .surface import Surface, both_sides, joined, lathe, plate
from .vectors import Y, Z, Vec

AXLE = 0.40
BED = 0.035
CHAMFER = 0.003


def _bolt(size: float) -> Surface:
    """A washer, a nut and the stud's end, standing on the origin."""
    def turned(profile: list[complex], segments: int) -> Surface:
        return lathe([point * size for point in profile], segments)

    return joined([turned([1.25, 1.25 + 0.18j, 0.8 + 0.18j], 20),
                   turned([1 + 0.18j, 1 + 0.85j, 0.86 + 0.98j, 0.4 + 0.98j], 6),
                   turned([0.5 + 0.98j, 0.5 + 1.4j, 0.4 + 1.5j, 1.5j], 14)])


def _frame() -> Surface:
    corner = [0.36 + 0.20j, 0.32 + 0.24j]
    half = corner + [-point.conjugate() for point in corner[::-1]]
    bed = plate(half + [-point for point in half], BED, CHAMFER).mapped(lambda p: Vec(p.x, p.z, -p.y))
    crown = [AXLE * 1j + cmath.rect(0.13, math.radians(angle)) for angle in range(15, 166, 10)]
    cheek = plate([-0.24 + 0.03j, 0.24 + 0.03j, 0.24 + 0.07j, *crown, -0.24 + 0.07j], 0.03, CHAMFER)
    rib = plate([0.03j, 0.15 + 0.03j, 0.15 + 0.055j, 0.02 + 0.27j, 0.27j], 0.018, CHAMFER)
    boss = lathe([0.105, 0.105 + 0.017j, 0.102 + 0.02j, 0.058 + 0.02j, 0.055 + 0.023j, 0.055 + 0.052j, 0.051 + 0.056j,
                  0.034 + 0.056j, 0.034 + 0.045j, 0.02 + 0.045j], 48).mapped(Vec.facing_front)
    side = joined([cheek.moved(Z * 0.045), boss.moved(Vec(0, AXLE, 0.075)),
                   *(rib.mapped(lambda p: Vec(-p.z, p.y, p.x)).moved(Vec(x + 0.009, 0, 0.072)) for x in (-0.11, 0.11))])
    return joined([bed, both_sides(side)])


def _gear() -> Surface:
    teeth = 32
    tooth = ((0.262, 0.0), (0.285, 0.07), (0.305, 0.19), (0.305, 0.37), (0.285, 0.49), (0.262, 0.56))
    outline = [cmath.rect(radius, math.tau * (i + along) / teeth) for i in range(teeth) for radius, along in tooth]
    rim = lathe([0.24, 0.24 + 0.009j, 0.237 + 0.012j, 0.213 + 0.012j, 0.205], 64).mapped(Vec.facing_front)
    axle = lathe([0.028 + 0.02j, 0.028 + 0.186j, 0.024 + 0.19j, 0.008 + 0.19j, 0.182j], 32).mapped(Vec.facing_front)
    face = joined([rim.moved(Z * 0.022), axle])
    wheel = plate(outline, 0.044, 0.002).moved(Z * -0.022)
    return joined([wheel, both_sides(face)]).moved(Y * AXLE)


def _bolts() -> Surface:
    ring = [AXLE * 1j + cmath.rect(0.08, math.tau * i / 6) for i in range(6)]
    side = joined([*(_bolt(0.014).mapped(Vec.facing_front).moved(Vec(at.real, at.imag, 0.095)) for at in ring),
                   *(_bolt(0.024).moved(Vec(x, BED, 0.17)) for x in (-0.29, 0, 0.29))])
    return both_sides(side)


def machine() -> dict[str, Surface]:
    return {"Frame": _frame(), "Gear": _gear(), "Bolts": _bolts()}
