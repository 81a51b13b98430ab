"""Runs a script in a Blender of its own, so that nothing that it does touches the open file."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path


def start_worker(script: Path, scratch: Path) -> subprocess.Popen[bytes] | None:
    """The script's last argument is the scratch folder. None if it cannot be started."""
    # With a profile of its own it enables none of the user's add-ons, and cannot change their preferences.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BLENDER_USER_")}
    environment |= dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP"), str(scratch))
    command, silent = [*_command(script), "--", str(scratch)], subprocess.DEVNULL
    try:
        return subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, env=environment)
    except OSError:
        return None


def _command(script: Path) -> list[str]:
    """The running Blender, or else this Python with its bpy module."""
    if program := "bpy" in sys.modules and sys.modules["bpy"].app.binary_path:
        return [program, "--background", "--factory-startup", "--disable-autoexec", "--python", str(script)]
    return [sys.executable, "-P", str(script)]
