"""Python's values, as the text that a flag takes."""
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from patina import _core
from patina.maps import finite_floats

StrPath = str | os.PathLike[str]
Recipe = StrPath | Mapping[str, Any]


class Flag(NamedTuple):
    name: str
    help: str
    hint: str
    is_positional: bool
    is_repeatable: bool

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")

    @property
    def takes_pairs(self) -> bool:
        return self.is_repeatable and "=" in self.hint

    @property
    def annotation(self) -> str:
        if self.is_positional:
            return "StrPath"
        if self.name == "strokes":
            return "StrPath | Mapping[str, Any] | None"
        if self.takes_pairs:
            alone = "StrPath | float | " if self.hint.startswith("[") else ""
            return alone + "Mapping[str, Any] | Sequence[str] | None"
        one = _ANNOTATIONS.get(self.hint, "Any")
        if one == "Any":
            return one
        return f"{one} | Sequence[{one}] | None" if self.is_repeatable else f"{one} | None"


_ANNOTATIONS = {
    "": "bool", "INT": "int", "NUMBER": "float", "TEXT": "StrPath", "FILE": "StrPath", "MATERIAL": "StrPath",
    "RECIPE": "Recipe", "LENGTH": "str", "THICKNESS": "str", "LENGTH|%": "str", "YEARS": "float | str",
    "WxH": "int | tuple[int, int] | str", "X,Y,Z": "Sequence[float] | str", "A,B,...": "Sequence[str]",
}


def text_of(value: Any, separator: str = ",") -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return ",".join(f"{key}={text_of(item)}" for key, item in value.items())
    if isinstance(value, Iterable):
        return separator.join(text_of(item) for item in value)
    return str(value)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(key))} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (str, os.PathLike)):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Iterable):
        return "[" + ", ".join(_toml(item) for item in value) + "]"
    return text_of(value)


def recipe_text(recipe: Any) -> str:
    """A name or a path as it is, or a whole recipe as TOML, which a line's end marks."""
    if isinstance(recipe, Mapping):
        return "".join(f"{_toml(str(key))} = {_toml(value)}\n" for key, value in recipe.items()) + "\n"
    if isinstance(recipe, str) and "=" in recipe and not os.path.exists(recipe):
        return recipe + "\n"
    return text_of(recipe, "+")


def _mask_file(name: str, array: Any, source: StrPath, folder: Path) -> str:
    values = finite_floats(array, f"the mask '{name}'")
    # The file's name goes into the map's header, so it is the same in every run.
    file = folder / str(len(list(folder.iterdir()))) / "array.exr"
    if values.ndim == 2 and values.size > 0:
        _core.write_image_mask(bytes(file), values.shape[1], values.shape[0], values.tobytes())
        return str(file)
    if values.ndim != 1 or Path(source).suffix.lower() != ".exr":
        raise _core.UsageError(f"the mask '{name}' has the shape {values.shape}; give rows and columns in the mesh's "
                               "UVs, or, where the input is a map, one value for each site")
    _core.write_site_mask(bytes(file), os.fsencode(source), values.tobytes())
    return f"{file}:mask"


def _strokes_file(strokes: Mapping[str, Any], folder: Path) -> str:
    """Each has a point, a line's points, or a list of lines."""
    text = []
    for name, given in strokes.items():
        text.append("o " + " ".join(name.split()))
        for line in given if len(given) and np.ndim(given[0]) == 2 else [given]:
            points = np.atleast_2d(np.asarray(line, np.float64))
            if points.shape[1:] != (3,):
                raise _core.UsageError(f"the stroke '{name}' has the shape {points.shape}; a point has x, y and z")
            text += ["v " + text_of(point.tolist(), " ") for point in points]
            text.append("l " + text_of(range(-len(points), 0), " "))
    (folder / "strokes.obj").write_text("\n".join(text) + "\n", encoding="utf-8")
    return str(folder / "strokes.obj")


def flag_texts(flag: Flag, value: Any, source: StrPath, folder: Path) -> list[str]:
    """One for each time that the flag would be typed. Arrays are written into `folder`."""
    if flag.hint == "RECIPE":
        return [recipe_text(value)]
    if flag.name == "strokes" and isinstance(value, Mapping):
        return [_strokes_file(value, folder)]
    if flag.name == "older" and isinstance(value, np.ndarray):
        return [_mask_file("older", value, source, folder)]
    if flag.takes_pairs and isinstance(value, Mapping):
        texts = []
        for name, item in value.items():
            if flag.name == "mask" and not isinstance(item, (str, os.PathLike)):
                item = _mask_file(name, item, source, folder)
            texts.append(f"{name}={recipe_text(item) if flag.hint.endswith('RECIPE') else text_of(item)}")
        return texts
    if flag.is_repeatable and isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
        return [text_of(item) for item in value]
    return [text_of(value, "x" if flag.hint == "WxH" else ":" if flag.name == "years" else ",")]


def step_texts(step: Mapping[str, Any]) -> tuple[str, list[tuple[str, str]]]:
    if "op" not in step:
        raise _core.UsageError(f"the step {dict(step)} has no 'op': its operator, such as \"coat\"")
    return step["op"], [(key.replace("_", "-"), text_of(value, ":" if key == "during" else ","))
                        for key, value in step.items() if key != "op"]
