"""Installs the add-on's zip in a Blender with no window, and runs the tests in this folder.

    blender -b --factory-startup --python-exit-code 1 -P run_tests.py -- BUILD_FOLDER [-k PATTERN]
"""
import os
import sys
import unittest
from pathlib import Path

import bpy


def install(build: Path) -> None:
    archive = str(build / "share/patina/patina_blender.zip")
    if bpy.app.version >= (4, 2, 0):
        module = "bl_ext.user_default.patina_blender"
        bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    else:
        module = "patina_blender"
        bpy.ops.preferences.addon_install(filepath=archive)
        bpy.ops.preferences.addon_enable(module=module)
    bpy.context.preferences.addons[module].preferences.program = str(build / "bin/patina")


if __name__ == "__main__":
    assert "BLENDER_USER_SCRIPTS" in os.environ and "BLENDER_USER_RESOURCES" in os.environ, \
        "use scripts/check-blender, so that nothing is installed among your own add-ons"
    sys.dont_write_bytecode = True
    folder, *options = sys.argv[sys.argv.index("--") + 1:]
    install(Path(folder).resolve())
    here = str(Path(__file__).parent)
    unittest.main(module=None, argv=["tests", "discover", "-s", here, "-p", "*_test.py", *options])
