"""A fluted torus knot with any number of triangles and no UVs: a stand-in for a large scan."""
import math
from pathlib import Path

import numpy


def write_knot(file: Path, triangles: int) -> None:
    """Writes a binary PLY file."""
    around = round(math.sqrt(triangles / 32))
    along = triangles // (2 * around)
    s, t = numpy.meshgrid(numpy.linspace(0, math.tau, along, endpoint=False),
                          numpy.linspace(0, math.tau, around, endpoint=False), indexing="ij")
    outward = numpy.stack([numpy.cos(2 * s), numpy.sin(2 * s), 0 * s], axis=-1)
    spine = outward * (2 + numpy.cos(3 * s))[..., None] + numpy.stack([0 * s, 0 * s, numpy.sin(3 * s)], axis=-1)
    tangent = numpy.roll(spine, -1, axis=0) - numpy.roll(spine, 1, axis=0)
    first = numpy.cross(tangent, outward)
    second = numpy.cross(tangent, first)
    radius = 0.45 + 0.05 * numpy.cos(7 * t + 12 * s)
    points = spine + sum(axis * (radius * wave / numpy.linalg.norm(axis, axis=-1))[..., None]
                         for axis, wave in ((first, numpy.cos(t)), (second, numpy.sin(t))))

    a = numpy.arange(along * around).reshape(along, around)
    b, c, d = numpy.roll(a, -1, axis=1), numpy.roll(a, (-1, -1), axis=(0, 1)), numpy.roll(a, -1, axis=0)
    faces = numpy.empty(2 * a.size, [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, numpy.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {a.size}",
              *(f"property float {axis}" for axis in "xyz"),
              f"element face {faces.size}", "property list uchar int vertex_indices", "end_header", ""]
    file.write_bytes("\n".join(header).encode() + points.astype("<f4").tobytes() + faces.tobytes())
