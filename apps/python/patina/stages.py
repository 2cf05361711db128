"""The stages as functions, made from the same declarations as the programs' flags. The build writes their stubs."""
import difflib
import json
import os
import tempfile
import textwrap
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

from patina import _core, calls
from patina.arguments import Flag, flag_texts, step_texts
from patina.results import AgedFiles, Fitted

_STEPS = ("steps", "Sequence[Mapping[str, Any]] | None", "steps after the recipe's, each with its 'op' and its keys")
_SHARED = [
    ("progress", "Progress | None", "called with the task's name and the share of it that is done"),
    ("threads", "int | None", "how many threads the process uses meanwhile; the result is the same"),
    ("quiet", "bool | None", "send no notices to the logger 'patina'"),
    ("strict", "bool | None", "a warning is a failure"),
]


def _output(output: Any, result: dict[str, str]) -> Path:
    return Path(output)


def _optional_path(text: str) -> Path | None:
    return Path(text) if text else None


def _aged_files(output: Any, result: dict[str, str]) -> AgedFiles:
    return AgedFiles(Path(result["surface_map"]), Path(result["thickness_map"]), _optional_path(result["picture"]),
                     _optional_path(result["glb"]))


def _fitted(output: Any, result: dict[str, str]) -> Fitted:
    moved = {key.removeprefix("set."): value for key, value in result.items() if key.startswith("set.")}
    return Fitted(Path(output), _optional_path(result["picture"]), float(result["years"]), moved,
                  float(result["colours"]), float(result["pattern"]))


def _summary(output: Any, result: dict[str, str]) -> Any:
    return json.loads(result["json"])


def _stage(name: str, summary: str, returns: str = "Path",
           convert: Callable[[Any, dict[str, str]], Any] = _output) -> Callable[..., Any]:
    declared = _core.Call(name)
    flags: dict[str, Flag] = {}
    for flag in map(Flag._make, declared.declarations()):
        flags.setdefault(flag.keyword, flag)
    rows = [(keyword, flag.annotation, flag.help) for keyword, flag in flags.items()]
    rows += [_STEPS, *_SHARED] if declared.takes_steps() else _SHARED
    signature = Signature([
        Parameter(keyword, Parameter.POSITIONAL_OR_KEYWORD, annotation=annotation)
        if keyword in flags and flags[keyword].is_positional
        else Parameter(keyword, Parameter.KEYWORD_ONLY, annotation=annotation, default=None)
        for keyword, annotation, _ in rows], return_annotation=returns)

    def function(*arguments: Any, **keywords: Any) -> Any:
        for unknown in keywords.keys() - signature.parameters.keys():
            hint = "".join(f"; did you mean '{near}'?"
                           for near in difflib.get_close_matches(unknown, list(signature.parameters), 1))
            raise TypeError(f"{name}() got an unexpected keyword argument '{unknown}'{hint}")
        given = {key: value for key, value in signature.bind(*arguments, **keywords).arguments.items()
                 if value is not None}
        call = _core.Call(name)
        for step in given.get("steps", ()):
            call.add_step(*step_texts(step))
        usual_threads = _core.thread_count()
        if not 1 <= given.get("threads", 1) <= 4096:
            raise _core.UsageError(f"threads: {given['threads']} is out of range; the limits are 1 to 4096")
        with tempfile.TemporaryDirectory(prefix="patina-") as folder:
            for keyword in filter(flags.__contains__, given):
                for text in flag_texts(flags[keyword], given[keyword], given.get("input", ""), Path(folder)):
                    call.set(flags[keyword].name, os.fsencode(text))
            try:
                if "threads" in given:
                    _core.set_thread_count(given["threads"])
                result = calls.run(call, given.get("progress"), bool(given.get("quiet")), bool(given.get("strict")))
            finally:
                if "threads" in given:
                    _core.set_thread_count(usual_threads)
        return convert(given.get("output"), result)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{summary}\n\nArgs:\n" + "\n".join(
        textwrap.fill(f"{keyword}: {text}", 112, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for keyword, _, text in rows)
    setattr(function, "__signature__", signature)
    return function


age = _stage("age", "Runs every stage, from a mesh to a picture and a GLB.", "AgedFiles", _aged_files)
timelapse = _stage("timelapse", "Films a mesh as it ages.")
preprocess = _stage("preprocess", "Bakes what a mesh's shape decides into a surface map.")
grow = _stage("grow", "Grows layers on a surface map, and writes a thickness map.")
transfer = _stage("transfer", "Carries a thickness map to another surface map of the same object.")
render = _stage("render", "Path-traces a thickness map to a PNG or a linear EXR.")
export = _stage("export", "Hands an aged model to other renderers.")
swatch = _stage("swatch", "Renders a recipe or a material, with no mesh.")
wedge = _stage("wedge", "Renders a labelled sheet of variations.")
fit = _stage("fit", "Searches a recipe's years and parameters to match a scan or a photograph.", "Fitted", _fitted)
inspect = _stage("inspect", "Says what a map holds and how it was made.", "dict[str, Any]", _summary)
