"""The Bone Map of the artist's own rig, under Stage."""

from __future__ import annotations

from typing import Any

from bpy.types import Context, UILayout

from ..learning.errors import PiGraphError
from ..operators.bone_map import bones_shown
from ..operators.settings import PiGraphSettings, settings_of
from .base import Sidebar, paragraph


def _sections() -> dict[str, list[str]]:
    from ..learning.body.joints import FINGERS, NAMES

    sections = {"Trunk": [joint for joint in NAMES if not joint.endswith(("_l", "_r"))]}
    for part, fingers in (("Leg and Arm", False), ("Fingers", True)):
        for side, suffix in (("Left", "_l"), ("Right", "_r")):
            sections[f"{side} {part}"] = [j for j in NAMES if j.endswith(suffix) and j.startswith(FINGERS) == fingers]
    return sections


class PIGRAPH_PT_bone_map(Sidebar):
    bl_label = "Bone Map"
    bl_parent_id = "PIGRAPH_PT_stage"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(settings_of(context).rig)

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.characters.bone_maps import missing_joints

        row = layout.row(align=True)
        row.operator("pigraph.guess_bones", text="Guess", icon="FILE_REFRESH")
        row.operator("pigraph.load_bones", text="Load", icon="FILE_FOLDER")
        row.operator("pigraph.save_bones", text="Save", icon="FILE_TICK")
        try:
            missing = missing_joints(bones_shown(settings.rig, anew=True))
        except PiGraphError as error:
            paragraph(layout, context, str(error), alert=True)
            return
        if missing:
            paragraph(layout, context, f"Still needed: {', '.join(missing)}.", alert=True)
        scene: Any = context.scene
        for title, section in _sections().items():
            header, body = layout.panel(f"PIGRAPH bones {title}", default_closed=title.endswith("Fingers"))
            header.label(text=title)
            for joint in section if body else ():
                row = body.row()
                row.use_property_split, row.alert = True, joint in missing
                row.prop_search(scene.pigraph_bones, joint, settings.rig.data, "bones")
