"""The classical enrichments of a moulding. Each fills a relief with one repeat."""
from .curves import dome, ease
from .foliage import acanthus, blade, stem
from .relief import Relief


def beads(relief: Relief, count: int = 1) -> None:
    radius = relief.width / count / 2
    for i in range(count):
        relief.boss(complex((2 * i + 1) * radius - relief.width / 2, relief.height / 2), radius,
                    lambda offset: 1.15 * radius * (1 - abs(offset) ** 2.6))


def egg_and_dart(relief: Relief) -> None:
    depth = relief.width * 0.2

    def height(place: complex, _: float) -> float:
        x, y = abs(place.real) / relief.width * 2, place.imag / relief.height
        oval = abs(complex(x / 0.88, (y - 0.72) / 0.68))
        egg = 1.1 * (1 - (oval / 0.68) ** 2.6)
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


def gadroons(relief: Relief, count: int, first_depth: float, last_depth: float, round_end: float) -> None:
    """Swelling lobes, each in a raised outline. `round_end` is 1 if they end at the top, and 0 at the bottom."""
    radius = relief.width / count / 2

    def height(place: complex, _: float) -> float:
        y = place.imag / relief.height
        from_end = abs(y - round_end) * relief.height
        across = abs(complex((place.real / radius + count) % 2 - 1, max(1.08 - from_end / radius, 0)))
        outline = 0.3 - 2.6 * abs(across - 1)
        depth = first_depth + (last_depth - first_depth) * y
        return depth * max(dome(across / 0.84) ** 1.4, outline, 0) * ease(0, 0.03, 1 - abs(y - round_end))

    relief.reshape(height)


def calyx(relief: Relief) -> None:
    """An acanthus leaf in front of gadroons, and a plain leaf behind each pair."""
    gadroons(relief, 4, 0.002, 0.015, 1)
    side = relief.width / 2
    blade(relief, [complex(side, relief.height * y) for y in (0.1, 0.3, 0.5, 0.7)], side * 0.36, 0.008, 0.026, 0.62)
    stem(relief, [complex(side, relief.height * y) for y in (0.2, 0.4, 0.66)], 0.004, 0.002, 0.016)
    acanthus(relief, 0.012j, relief.height * 0.84, side * 0.9, 0.006, 0.028)
