"""CIEDE2000 between pictures, after Sharma, Wu and Dalal (2005), "The CIEDE2000 color-difference formula"."""
from typing import Any

import numpy as np
import numpy.typing

Array = numpy.typing.NDArray[np.floating[Any]]

XYZ_FROM_RGB = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab_from_rgb(rgb: Array) -> Array:
    """From linear Rec.709, in the last axis. What is brighter than white is clipped, as on a screen."""
    xyz = np.clip(rgb, 0, 1) @ XYZ_FROM_RGB.T / XYZ_FROM_RGB.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def delta_e2000(first: Array, second: Array) -> Array:
    """Between L*a*b* colours, in the last axis."""
    light, a, b = np.moveaxis(np.stack([first, second]), -1, 0)

    def vividness(chroma: Array) -> Any:
        return np.sqrt(chroma ** 7 / (chroma ** 7 + 25.0 ** 7))

    a = a * (1.5 - vividness(np.hypot(a, b).mean(axis=0)) / 2)
    chroma, hue = np.hypot(a, b), np.arctan2(b, a)
    turn = (hue[1] - hue[0] + np.pi) % (2 * np.pi) - np.pi
    mean_hue, mean_chroma = (hue[0] + turn / 2) % (2 * np.pi), chroma.mean(axis=0)
    from_grey = (light.mean(axis=0) - 50) ** 2
    hue_weight = (1 - 0.17 * np.cos(mean_hue - np.radians(30)) + 0.24 * np.cos(2 * mean_hue)
                  + 0.32 * np.cos(3 * mean_hue + np.radians(6)) - 0.20 * np.cos(4 * mean_hue - np.radians(63)))
    d_light = (light[1] - light[0]) / (1 + 0.015 * from_grey / np.sqrt(20 + from_grey))
    d_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    d_hue = 2 * np.sqrt(chroma[0] * chroma[1]) * np.sin(turn / 2) / (1 + 0.015 * mean_chroma * hue_weight)
    rotation = -2 * vividness(mean_chroma) * np.sin(np.radians(60) * np.exp(-((np.degrees(mean_hue) - 275) / 25) ** 2))
    difference: Array = np.sqrt(d_light ** 2 + d_chroma ** 2 + d_hue ** 2 + rotation * d_chroma * d_hue)
    return difference
