# mypy: disable-error-code="valid-type"
"""The bone map of the scene's own rig: a field for each joint, and its files. The map is kept on the rig alone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Object

from ..learning.errors import PiGraphError
from ..pigraph_addon import tags
from .base import OnFile, PiGraphOperator
from .fields import RELATIVE, full_path
from .settings import settings_of

# Written out, since the module of the joints loads numpy.
_TRUNK = ("pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head")
_FINGERS = [f"{finger}_0{n}" for finger in ("thumb", "index", "middle", "ring", "pinky") for n in (1, 2, 3)]
_PAIRED = ("thigh", "calf", "foot", "ball", "clavicle", "upperarm", "lowerarm", "hand", *_FINGERS)
_JOINTS = (*_TRUNK, *(f"{joint}_{side}" for side in "lr" for joint in _PAIRED))
_SHOWN: dict[object, dict[str, str | None]] = {}


def bones_shown(rig: Object, anew: bool = False) -> dict[str, str | None]:
    """The rig's map, worked out once for all the fields of a redraw."""
    from ..pigraph_addon.characters.bone_maps import mapped_bones
    from ..pigraph_addon.scene import bones_of

    key = rig.session_uid, str(rig.get(tags.BONES)), *bones_of(rig).keys()
    if anew or key not in _SHOWN:
        _SHOWN.clear()
        _SHOWN[key] = mapped_bones(rig)
    return _SHOWN[key]


def _field(joint: str) -> Any:  # noqa: ANN401 (a property)
    def shown(fields: Any) -> str:  # noqa: ANN401 (the stubs do not know the scene's settings)
        if rig := fields.id_data.pigraph.rig:
            with suppress(PiGraphError):  # the panel says why
                return bones_shown(rig)[joint] or ""
        return ""

    def pick(fields: Any, bone: str) -> None:  # noqa: ANN401 (likewise)
        from ..pigraph_addon.characters.mapping import pick_bone

        settings = fields.id_data.pigraph
        try:
            if settings.rig:
                pick_bone(settings.rig, joint, bone)
        except PiGraphError as error:
            settings.report = str(error)

    return StringProperty(name=joint, description="The rig's bone for this joint", get=shown, set=pick)


class PiGraphBones(bpy.types.PropertyGroup):
    __annotations__ = {joint: _field(joint) for joint in _JOINTS}


class _MapOperator(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).rig else "Choose your own rig first"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.characters.mapping import map_bones

        rig: Object = settings_of(context).rig
        return map_bones(rig, **self.options_of_map()).report

    def options_of_map(self) -> dict[str, Any]:
        raise NotImplementedError


class _FileOperator(OnFile, _MapOperator):
    filepath: StringProperty(subtype="FILE_PATH", default="bones.json", options=RELATIVE)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})


class PIGRAPH_OT_load_bones(_FileOperator):
    """Give the rig the bone map in a file"""

    bl_idname = "pigraph.load_bones"
    bl_label = "Load Bone Map"

    def options_of_map(self) -> dict[str, Any]:
        return {"path": full_path(self.filepath) or ""}


class PIGRAPH_OT_save_bones(_FileOperator):
    """Save the rig's bone map to a file, for other rigs with these names"""

    bl_idname = "pigraph.save_bones"
    bl_label = "Save Bone Map"
    bl_options = set()  # noqa: RUF012

    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def options_of_map(self) -> dict[str, Any]:
        return {"save": full_path(self.filepath) or ""}


class PIGRAPH_OT_guess_bones(_MapOperator):
    """Forget the bones that were picked, and go by their names again"""

    bl_idname = "pigraph.guess_bones"
    bl_label = "Guess Bones"

    def options_of_map(self) -> dict[str, Any]:
        return {"bones": {}}
