# mypy: disable-error-code="valid-type"
"""File > Export > PiGraph Motion."""

from collections.abc import Sequence

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from .base import OnFile
from .context import scene_of
from .fields import RELATIVE, full_path


def _armatures(owner: object, context: Context, typed: str) -> list[str]:
    return [each.name for each in scene_of(context).objects if each.type == "ARMATURE"]


class PIGRAPH_OT_export_bvh(OnFile):
    """Save how a character moves over the frame range as a BVH file"""

    bl_idname = "pigraph.export_bvh"
    bl_label = "Export BVH"
    bl_options = set()  # noqa: RUF012

    filepath: StringProperty(subtype="FILE_PATH", default="motion.bvh", options=RELATIVE)
    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    person: StringProperty(
        name="Person", description="With none, the selected or only one", search=_armatures, options={"SKIP_SAVE"}
    )
    units: EnumProperty(
        name="Units",
        items=[("m", "Metres", "As Blender's importer expects"), ("cm", "Centimetres", "As most other programs do")],
    )

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if _armatures(None, context, "") else "The scene has no character"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.characters.exporting import export_bvh

        return export_bvh(full_path(self.filepath) or "", self.person or None, self.units).report
