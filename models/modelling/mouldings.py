"""The classical enrichments of a moulding. Each fills a relief with one repeat."""
import math

from .curves import dome, ease, steps
from .foliage import acanthus, stem
from .relief import Relief


def beads(relief: Relief, count: int = 1) -> None:
    radius = relief.width / count / 2
    for i in range(count):
        relief.boss(complex((2 * i + 1) * radius - relief.width / 2, relief.height / 2), radius,
                    lambda offset: 1.15 * radius * (1 - math.pow(abs(offset), 2.6)))


def egg_and_dart(relief: Relief) -> None:
    depth = relief.width * 0.2

    def height(place: complex, _: float) -> float:
        x, y = abs(place.real) / relief.width * 2, place.imag / relief.height
        oval = abs(complex(x / 0.88, (y - 0.72) / 0.68))
        egg = 1.1 * (1 - math.pow(oval / 0.68, 2.6))
        shell = 0.75 - 5.5 * max(abs(oval - 0.9) - 0.04, 0)
        dart = 0.6 - (1 - x) * (3 + 9 * abs(y - 0.3)) - 3 * max(0.2 - y, 0)
        return depth * max(egg, shell, dart, 0) * ease(1, 0.88, y)

    relief.reshape(height)


def flutes(relief: Relief, depth: float) -> None:
    """Hollows with round ends, parted by fillets."""
    radius = relief.width * 0.39

    def height(place: complex, _: float) -> float:
        past_end = max(abs(place.imag - relief.height / 2) - (relief.height / 2 - radius - 0.004), 0)
        return -depth * max(1 - (abs(complex(place.real, past_end)) / radius) ** 2, 0)

    relief.reshape(height)


def gadroons(relief: Relief, first_depth: float, last_depth: float) -> None:
    """Swelling lobes that are round at the bottom, each in a raised outline."""
    radius = relief.width / 2

    def height(place: complex, _: float) -> float:
        y = place.imag / relief.height
        across = abs(complex(place.real / radius, max(1.08 - place.imag / radius, 0)))
        outline = 0.3 - 2.6 * abs(across - 1)
        depth = first_depth + (last_depth - first_depth) * y
        return depth * max(math.pow(dome(across / 0.84), 1.4), outline, 0) * ease(0, 0.03, 1 - y)

    relief.reshape(height)


def calyx(relief: Relief) -> None:
    """An acanthus leaf, and behind each pair a smooth water leaf with a waved edge."""
    side = relief.width / 2
    spine = [complex(side, relief.height * y) for y in steps(10, 0.02, 0.92)]
    relief.stroke(spine, lambda t: side * 0.56 * (0.02 + math.pow(dome(max(1.9 * t - 0.9, 0)), 1.5)),
                  lambda t, across: 0.002 + 0.009 * t * t + 0.005 * abs(2 * across - 0.8) ** 2
                  + 0.003 * across ** 2 * math.sin(60 * t - 5 * across))
    stem(relief, spine[1:], 0.008, 0.004, 0.009)
    acanthus(relief, 0.01j, relief.height * 0.95, side * 0.74, 0.006, 0.018)
    relief.reshape(lambda place, height: height * (0.15 + 0.85 * ease(0, 0.3 * relief.height, place.imag)))
