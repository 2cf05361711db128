"""Reads a GLB's textures, and works out any age of one that holds them all, as an engine would."""
import io
import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "apps/engines"), str(ROOT / "scripts/peer")]
import age_logic  # noqa: E402
from colour_difference import Array, lab_from_rgb  # noqa: E402

NUMPY_NAMES = {"min": "minimum", "max": "maximum"}


def term(value: Any) -> age_logic.Term:
    return age_logic.Term(lambda name, operands: getattr(np, NUMPY_NAMES.get(name, name))(*operands), value)


def linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def delta_e76(first: Array, second: Array) -> Array:
    """Between linear colours."""
    return np.asarray(np.linalg.norm(lab_from_rgb(first[..., :3]) - lab_from_rgb(second[..., :3]), axis=-1))


def mipmap(image: Array, level: int) -> Array:
    side = 2 ** level
    return np.asarray(image.reshape(len(image) // side, side, -1, side, image.shape[-1]).mean(axis=(1, 3)))


class Glb:
    """Its first material whose base colour is Patina's."""

    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.material = next(each for each in self.document["materials"] if "occlusionTexture" in each)
        self.keys = self.material.get("extensions", {}).get("PATINA_materials_ages")
        self.images: dict[int, Array] = {}

    def image(self, info: dict[str, int], is_colour: bool = False) -> Array:
        """RGBA, and linear."""
        if info["index"] not in self.images:
            texture = self.document["textures"][info["index"]]
            source = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
            view = self.document["bufferViews"][self.document["images"][source]["bufferView"]]
            stored = Image.open(io.BytesIO(self.buffer[view["byteOffset"]:][:view["byteLength"]]))
            values = self.images[info["index"]] = np.asarray(stored.convert("RGBA"), np.float32) / 255
            if is_colour:
                values[..., :3] = linear(values[..., :3])
        return self.images[info["index"]]

    def texture_bytes(self) -> int:
        return sum(self.document["bufferViews"][image["bufferView"]]["byteLength"] for image in self.document["images"])

    def base_colour(self) -> Array:
        """As a plain viewer has it."""
        return self.image(self.material["pbrMetallicRoughness"]["baseColorTexture"], True)

    def at(self, years: float, kind: str = "baseColor", level: int = 0) -> Array:
        """The base colour or the surface at an age, from a level of the mipmaps."""
        ages = self.keys["years"]
        key = sum(years > age for age in ages[1:-1])
        timing = mipmap(self.image(self.keys["timing"][key + 1]), level)
        weight = age_logic.key_weight(*map(term, (years, ages[key], ages[key + 1], timing[..., :1], timing[..., 1:2])))
        early, late = (mipmap(self.image(self.keys[kind][key + i], kind == "baseColor"), level) for i in (0, 1))
        return np.asarray(early + (late - early) * weight.value)
