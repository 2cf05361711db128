"""Finds and runs Patina's programs."""
# mypy: allow-subclassing-any
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import bpy


class Failure(Exception):
    """Something that the user can mend. Its text is for the panel."""


def path_property(**keywords: Any) -> Any:
    """It may start with //, for the folder of the .blend file."""
    relative = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
    return bpy.props.StringProperty(subtype="FILE_PATH", options=relative, **keywords)


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {"program": path_property(
        name="Program", description="The `patina` program, if it is not on the PATH")}

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")


def find_patina() -> str:
    given = bpy.path.abspath(bpy.context.preferences.addons[__package__].preferences.program)
    found = shutil.which(os.path.join(given, "patina") if os.path.isdir(given) else given or "patina")
    if found is None:
        raise Failure("The program `patina` was not found. Give its place in Preferences > Add-ons > Patina")
    return found


def _failure(messages: str, status: int) -> Failure:
    errors = [line.partition(": error: ")[2] for line in messages.splitlines() if ": error: " in line]
    return Failure(errors[-1] if errors else f"Patina ended with status {status}. {messages[-300:]}")


def listed(*words: str) -> Any:
    """What `patina list` prints as JSON, which is quick."""
    done = subprocess.run([find_patina(), "list", "--json", *words], capture_output=True, encoding="utf-8",
                          errors="replace")
    if done.returncode != 0:
        raise _failure(done.stderr, done.returncode)
    return json.loads(done.stdout)


class Command:
    """One of the programs, running in a folder."""

    def __init__(self, folder: Path, *words: str):
        self._log = folder / "messages.txt"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen([find_patina(), *words, "--quiet"], cwd=folder, stdin=subprocess.DEVNULL,
                                             stdout=subprocess.DEVNULL, stderr=log)

    def is_running(self) -> bool:
        return self._process.poll() is None

    def finish(self) -> list[str]:
        """Waits for it, and returns its warnings."""
        status = self._process.wait()
        messages = self._log.read_text(encoding="utf-8", errors="replace")
        if status != 0:
            raise _failure(messages, status)
        return [line.partition(": warning: ")[2] for line in messages.splitlines() if ": warning: " in line]

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
