"""Each scene as a glTF file, with one animation of its people, props and cameras."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path

import bpy

from ....learning.errors import PiGraphError
from ....learning.progress import Progress, Steps
from ... import tags
from .jobs import making
from .named import scene_called


def writing_gltf(files: Mapping[str, Path]) -> Steps[None]:
    """`files` is by the name of the scene. They are exported from a copy of the open file."""
    with tempfile.TemporaryDirectory(prefix="pigraph-") as scratch:
        blend = str(Path(scratch, "copy.blend"))
        try:
            bpy.ops.wm.save_as_mainfile(filepath=blend, copy=True, compress=False)
        except RuntimeError as error:
            raise PiGraphError(f"Exporting glTF failed: {' '.join(str(error).split())}") from error
        for number, (name, path) in enumerate(files.items()):
            overlays = [each.name for each in scene_called(name).objects if tags.has(each, tags.OVERLAY)]
            job = {"task": "export", "blend": blend, "scene": name, "left_out": overlays}
            yield from making(job, Path(scratch), path, Progress(number / len(files), f"Exporting {name!r} as glTF"))
