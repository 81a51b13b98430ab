# mypy: disable-error-code="valid-type"
"""Import Track and Import Scan, from the file browser or dropped on the viewport."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event

from ...learning.errors import PiGraphError
from ..base import OnFile, ViewportDrop
from ..fields import RELATIVE

if TYPE_CHECKING:
    from ...pigraph_addon.results import Imported

# Written out, since the readers load scipy.
TRACK_SUFFIXES = (".amc", ".bvh", ".csv", ".json", ".skeleton", ".tsv")
SCAN_SUFFIXES = (".glb", ".obj", ".pcd", ".ply", ".pts", ".xyz")
_UNSEEN: Any = {"HIDDEN", "SKIP_SAVE"}
_FORGOTTEN: Any = {"SKIP_SAVE"}  # what was set for one file is no guide to the next
_FIND, _OTHER = "FIND", "OTHER"
UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
UNIT_NAMES = {"m": "Metres", "cm": "Centimetres", "mm": "Millimetres", "in": "Inches", "ft": "Feet"}


class _Import(OnFile):
    filepath: StringProperty(subtype="FILE_PATH", options=_UNSEEN | RELATIVE)
    directory: StringProperty(subtype="DIR_PATH", options=_UNSEEN | RELATIVE)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSEEN)

    def importer(self) -> Callable[[Path], "Imported"]:
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.execute(context) if self.filepath or self.files else super().invoke(context, event)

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

    def importer(self) -> Callable[[Path], "Imported"]:
        from ...pigraph_addon.training.tracks import import_track

        return import_track


class PIGRAPH_OT_import_scan(_Import):
    """Add a scanned room or object, upright and in metres, with its labels as colours"""

    bl_idname = "pigraph.import_scan"
    bl_label = "Import Scan"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SCAN_SUFFIXES), options={"HIDDEN"})
    up: EnumProperty(
        name="Up",
        description="The axis of the file that points up",
        items=[(_FIND, "Find", "Tell from its shape, and level it"), *((axis, axis.upper(), "") for axis in UP_AXES)],
        options=_FORGOTTEN,
    )
    units: EnumProperty(
        name="Units",
        description="What the file's lengths are in",
        items=[
            (_FIND, "Find", "Tell from its size"),
            *((unit, name, "") for unit, name in UNIT_NAMES.items()),
            (_OTHER, "Other", "Give the length of one unit"),
        ],
        options=_FORGOTTEN,
    )
    metres: FloatProperty(
        name="Metres", description="The length of the file's unit", default=1, min=1e-6, precision=4, options=_FORGOTTEN
    )
    use_floor: BoolProperty(name="Set Floor", description="Give the height of the floor", options=_FORGOTTEN)
    floor: FloatProperty(
        name="Floor", description="Its height along the up axis, in the file's units", precision=3, options=_FORGOTTEN
    )

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        shown = {"up": True, "units": True, "metres": self.units == _OTHER, "use_floor": True, "floor": self.use_floor}
        for name in filter(shown.get, shown):
            layout.prop(self, name)

    def importer(self) -> Callable[[Path], "Imported"]:
        from ...pigraph_addon.reading.scans import import_scan

        # A script that passes a number means it, without the switch that the panel shows.
        has_floor = (
            self.use_floor if self.properties.is_property_set("use_floor") else self.properties.is_property_set("floor")
        )
        return partial(
            import_scan,
            up=None if self.up == _FIND else self.up,
            units={_FIND: None, _OTHER: self.metres}.get(self.units, self.units),
            floor=self.floor if has_floor else None,
        )


class PIGRAPH_FH_track(ViewportDrop):
    bl_label = "PiGraph Track"
    bl_import_operator = PIGRAPH_OT_import_track.bl_idname
    bl_file_extensions = ";".join(TRACK_SUFFIXES)


class PIGRAPH_FH_scan(ViewportDrop):
    bl_label = "PiGraph Scan"
    bl_import_operator = PIGRAPH_OT_import_scan.bl_idname
    bl_file_extensions = ";".join(SCAN_SUFFIXES)
