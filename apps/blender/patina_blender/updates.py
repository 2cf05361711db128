"""Brings the aged model up to date, in the background."""
import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from . import display, live, modifiers
from .programs import Command, Failure
from .recipes import write_recipes
from .source import Source, aged_objects
from .strokes import write_strokes

_TICK_SECONDS = 0.1
# A slider that is being dragged starts no work until it rests.
_REST_SECONDS = 0.3


@dataclass
class Status:
    task: str = ""
    """What is being done, or nothing."""
    error: str = ""
    warnings: list[str] = field(default_factory=list)
    materials_by_object: dict[str, list[str]] = field(default_factory=dict)
    """With those that come from modifiers, and have no slot."""


@dataclass
class _Work:
    folder: Path | None = None
    exported: str = ""
    """The outline of the source that its file holds."""
    baked: list[str] = field(default_factory=list)
    """The hash of the file that was baked, and the flags."""
    steps: Iterator[Command | None] | None = None
    command: Command | None = None
    is_wanted: bool = False


status = Status()
_work = _Work()


def _run(task: str, folder: Path, *words: str) -> Iterator[Command]:
    status.task = task
    command = Command(folder, *words)
    yield command
    status.warnings = list(dict.fromkeys(status.warnings + command.finish()))


def _object_mode() -> Iterator[None]:
    while bpy.context.mode != "OBJECT":
        status.task = "Waiting for Object Mode"
        yield None


def _is_place(climate: Path) -> bool:
    """Whether it has a wind or a latitude. Any other climate is nothing to the bake."""
    if not climate.suffix or not climate.is_file():
        return False
    has_place = re.search(rb"^\s*(weather|place|latitude|wind.rose)\s*=", climate.read_bytes(), re.MULTILINE)
    return climate.suffix.lower() != ".toml" or has_place is not None


def _bake(flags: list[str], folder: Path) -> Iterator[Command]:
    wanted = [hashlib.sha256((folder / "source.glb").read_bytes()).hexdigest(), *flags]
    if wanted != _work.baked:
        _work.baked = []
        yield from _run("Baking", folder, "preprocess", "source.glb", "-o", "surface.exr", *flags)
        _work.baked = wanted


def _show_result(source: Source, folder: Path) -> Iterator[None]:
    yield from _object_mode()
    display.show(folder / "aged.glb", source.objects, source.materials)
    show(bpy.context.scene)


def _every_age(flags: list[str], source: Source, folder: Path) -> Iterator[Command | None]:
    scene = bpy.context.scene
    last = scene.patina.live_years = max(scene.patina.last_year, live.greatest_years(scene))
    for each in aged_objects(scene):
        live.tie(each, scene)
    try:
        yield from _run("Making every age", folder, "timelapse", "source.glb", "-o", "aged.glb",
                        f"--years=0:{last:.6g}", *flags)
        yield from _show_result(source, folder)
    except BaseException:  # a failure, or the end of work that is dropped
        bpy.context.scene.patina.live_years = -1
        raise


def _steps(is_watched: bool) -> Iterator[Command | None]:
    """Yields whatever it waits for: a program, or nothing but the next tick."""
    status.error, status.warnings = "", []
    yield from _object_mode()
    scene = bpy.context.scene
    if not aged_objects(scene):
        return
    # Blender removes its own folder when it ends.
    folder = _work.folder = _work.folder or Path(tempfile.mkdtemp(prefix="patina-", dir=bpy.app.tempdir))
    source, settings = Source(scene), scene.patina
    status.materials_by_object, settings.live_years = source.materials_by_object, -1
    baking = [f"--resolution={settings.resolution}", f"--scale={scene.unit_settings.scale_length:.6g}"]
    growth = [*write_recipes(source.materials, folder), *write_strokes(scene, folder), f"--seed={settings.seed}",
              f"--look={settings.look}"]
    climate = bpy.path.abspath(settings.climate)
    weather = [f"--climate={climate}"] if climate.strip() else []
    years, size, is_live = f"--years={settings.years:.6g}", f"--texture-size={settings.texture_size}", settings.is_live
    if source.outline != _work.exported:
        _work.exported = ""
        source.write_glb(folder / "source.glb")
        _work.exported = source.outline
    # One age is much the quicker, so it is shown meanwhile.
    if is_watched or not is_live:
        yield from _bake(baking + weather if _is_place(Path(climate)) else baking, folder)
        yield from _run("Growing", folder, "grow", "surface.exr", "-o", "aged.exr", years, *growth, *weather)
        yield from _run("Making textures", folder, "export", "aged.exr", "-o", "aged.glb", size)
        yield from _show_result(source, folder)
    if is_live:
        yield from _every_age([*baking, *growth, *weather, size], source, folder)


def _advance(is_watched: bool = True) -> None:
    """Takes one step, whose program has ended or is waited for."""
    if _work.steps is None:
        _work.steps, _work.is_wanted = _steps(is_watched), False
    steps, _work.steps, _work.command = _work.steps, None, None
    try:
        _work.command = next(steps)
        _work.steps = steps
    except StopIteration:
        pass
    except (Failure, OSError, RuntimeError) as failure:
        status.error = str(failure)
    finally:
        if _work.steps is None:
            status.task = ""


def _tick() -> float | None:
    if _work.command is not None and _work.command.is_running():
        return _TICK_SECONDS
    # A timer has no window, and the glTF add-on needs one.
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        _advance()
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
    return _TICK_SECONDS if _work.steps is not None or _work.is_wanted else None


def _stop_timer() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def cancel() -> None:
    _stop_timer()
    if _work.command is not None:
        _work.command.stop()
    _work.steps = _work.command = None
    _work.is_wanted = False
    status.task = ""


def request() -> None:
    """Updates soon, and at once drops any work that is out of date. A bake is still of use, so that goes on."""
    if bpy.app.background:
        return
    if status.task != "Baking":
        cancel()
    _work.is_wanted = True
    _stop_timer()
    bpy.app.timers.register(_tick, first_interval=_REST_SECONDS)


def update_and_wait() -> None:
    """In Object Mode."""
    cancel()
    _advance(is_watched=False)
    while _work.steps is not None:
        _advance()


def read_objects_again() -> None:
    """At the next update. It bakes again only if that shows a change."""
    _work.exported = ""


def show(scene: Any) -> None:
    for each in aged_objects(scene):
        modifiers.set_shown(each, scene.patina.show_aged)


def forget(*unused: Any) -> None:
    """Before another file is opened."""
    cancel()
    _work.exported, _work.baked = "", []
    if _work.folder is not None:
        shutil.rmtree(_work.folder, ignore_errors=True)
    _work.folder = None
    status.error, status.warnings = "", []


bpy.app.handlers.persistent(forget)
