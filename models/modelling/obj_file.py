"""Wavefront OBJ."""
from .surface import Surface


def obj_bytes(parts: dict[str, Surface]) -> bytes:
    """An object for each part. All parts have UVs or none does, and likewise normals."""
    def numbers(*values: float) -> str:
        return " ".join(f"{round(value, 6) + 0:.7g}" for value in values)

    lines = ["# Made by generate.py. Metres, +Y up."]
    first = 1
    for name, part in parts.items():
        lines.append(f"o {name}")
        lines += [f"v {numbers(point.x, point.y, point.z)}" for point in part.points]
        lines += [f"vt {numbers(uv.real, uv.imag)}" for uv in part.uvs]
        lines += [f"vn {numbers(normal.x, normal.y, normal.z)}" for normal in part.normals]
        corner = ("{0}/" + ("{0}" if part.uvs else "") + ("/{0}" if part.normals else "")).rstrip("/")
        lines += ["f " + " ".join(corner.format(first + index) for index in face) for face in part.faces]
        first += len(part.points)
    return "\n".join([*lines, ""]).encode()
