"""Binary glTF, in which a piece that repeats round the Y axis is stored once."""
import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from .surface import Surface


@dataclass
class Piece:
    surface: Surface  # with normals
    copies: int = 1
    first_turn: float = 0  # radians


@dataclass
class Part:
    name: str
    material: str
    colour: tuple[float, float, float]  # linear
    metalness: float
    roughness: float
    pieces: Sequence[Piece]


def glb_bytes(parts: Sequence[Part]) -> bytes:
    arrays: dict[str, list[object]] = {}
    buffer = bytearray()

    def append(array: str, **item: object) -> int:
        arrays.setdefault(array, []).append(item)
        return len(arrays[array]) - 1

    def accessor(code: str, values: Sequence[float], **more: object) -> int:
        data = struct.pack(f"<{len(values)}{code}", *values)
        is_index = code == "H"
        view = append("bufferViews", buffer=0, byteOffset=len(buffer), byteLength=len(data),
                      target=34963 if is_index else 34962)
        buffer.extend(data + bytes(-len(data) % 4))
        return append("accessors", bufferView=view, componentType=5123 if is_index else 5126,
                      type="SCALAR" if is_index else "VEC3", count=len(values) // (1 if is_index else 3), **more)

    def mesh(surface: Surface, material: int) -> int:
        positions = [struct.unpack("f", struct.pack("f", x))[0] for p in surface.points for x in (p.x, p.y, p.z)]
        attributes = {"POSITION": accessor("f", positions, min=[min(positions[k::3]) for k in range(3)],
                                           max=[max(positions[k::3]) for k in range(3)]),
                      "NORMAL": accessor("f", [x for n in surface.normals for x in (n.x, n.y, n.z)])}
        fans = [face[k] for face in surface.faces for i in range(2, len(face)) for k in (0, i - 1, i)]
        return append("meshes", primitives=[{"attributes": attributes, "indices": accessor("H", fans),
                                             "material": material}])

    for part in parts:
        material = append("materials", name=part.material, pbrMetallicRoughness={
            "baseColorFactor": [*part.colour, 1], "metallicFactor": part.metalness, "roughnessFactor": part.roughness})
        for piece in part.pieces:
            index = mesh(piece.surface, material)
            for copy in range(piece.copies):
                half = (piece.first_turn + math.tau * copy / piece.copies) / 2
                append("nodes", name=part.name, mesh=index,
                       rotation=[0, round(math.sin(half), 9), 0, round(math.cos(half), 9)])
    append("buffers", byteLength=len(buffer))
    scene = append("scenes", nodes=list(range(len(arrays["nodes"]))))
    text = json.dumps({"asset": {"version": "2.0", "generator": "generate.py"}, "scene": scene, **arrays},
                      separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(buffer), len(text), b"JSON") + text
            + struct.pack("<I4s", len(buffer), b"BIN") + buffer)
