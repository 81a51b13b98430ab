"""Saving a copy of the open file, and the failures of Blender's operators as refusals."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path

import bpy

from ..learning.errors import PiGraphError
from ..learning.io.drafts import Drafts


def save_blend(pending: Drafts, path: Path) -> None:
    draft = pending.of(path)
    with blamed_on(path):
        if bpy.data.filepath and draft.parent != path.parent:
            bpy.ops.file.make_paths_absolute()  # they would be made relative to the draft
        bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, compress=True)


@contextlib.contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Blender's operators print through Python, and fail with a RuntimeError whose last line is the cause."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            yield
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise PiGraphError(f"{path}: {lines[-1].removeprefix('Error: ') if lines else 'Blender failed.'}") from error
