# mypy: disable-error-code="valid-type"
"""Import Track and Import Scan, from the file browser or dropped on the viewport."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty
from bpy.types import Context, Event

from ..learning.errors import PiGraphError
from ..pigraph_addon.results import Imported
from .base import PiGraphOperator
from .context import manager_of
from .settings import RELATIVE

# Written out, since the readers load scipy.
TRACK_SUFFIXES = (".bvh", ".csv", ".json", ".skeleton", ".tsv")
SCAN_SUFFIXES = (".glb", ".obj", ".pcd", ".ply", ".pts", ".xyz")
_UNSEEN: Any = {"HIDDEN", "SKIP_SAVE"}


class _Import(PiGraphOperator):
    filepath: StringProperty(subtype="FILE_PATH", options=_UNSEEN | RELATIVE)
    directory: StringProperty(subtype="DIR_PATH", options=_UNSEEN | RELATIVE)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSEEN)

    def importer(self) -> Callable[[Path], Imported]:
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if self.filepath or self.files:
            return self.execute(context)
        manager_of(context).fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> list[str]:
        """Of several files, those that can be read are imported, and the others named."""
        paths = [Path(bpy.path.abspath(self.directory), file.name) for file in self.files if file.name]
        report, refusals = list[str](), []
        for path in sorted(paths) or [Path(bpy.path.abspath(self.filepath))]:
            try:
                report += self.importer()(path).report
            except PiGraphError as error:
                refusals.append(str(error))
        if not report:
            raise PiGraphError(" ".join(refusals))
        for refusal in refusals:
            self.report({"WARNING"}, refusal)
        return [*refusals, *report]


class PIGRAPH_OT_import_track(_Import):
    """Add a skeleton recording as an animated character, with its action ranges as timeline markers"""

    bl_idname = "pigraph.import_track"
    bl_label = "Import Track"

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in TRACK_SUFFIXES), options={"HIDDEN"})

    def importer(self) -> Callable[[Path], Imported]:
        from ..pigraph_addon.tracks import import_track

        return import_track


class PIGRAPH_OT_import_scan(_Import):
    """Add a scanned room, with its labels as colours"""

    bl_idname = "pigraph.import_scan"
    bl_label = "Import Scan"

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SCAN_SUFFIXES), options={"HIDDEN"})

    def importer(self) -> Callable[[Path], Imported]:
        from ..pigraph_addon.scans import import_scan

        return import_scan


class _Drop(bpy.types.FileHandler):
    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class PIGRAPH_FH_track(_Drop):
    bl_label = "PiGraph Track"
    bl_import_operator = PIGRAPH_OT_import_track.bl_idname
    bl_file_extensions = ";".join(TRACK_SUFFIXES)


class PIGRAPH_FH_scan(_Drop):
    bl_label = "PiGraph Scan"
    bl_import_operator = PIGRAPH_OT_import_scan.bl_idname
    bl_file_extensions = ";".join(SCAN_SUFFIXES)
