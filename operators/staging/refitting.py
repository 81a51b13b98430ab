# mypy: disable-error-code="valid-type"
"""Refit, and pins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context

from ...learning.beat import PINNABLE
from ..base import select_only_shown
from ..fields import full_path
from ..settings import settings_of
from .people import OnPerson

if TYPE_CHECKING:
    from ...pigraph_addon.results import StagedBeat

PART_ITEMS = [(part, part.replace("_", " ").title(), "") for part in PINNABLE]


class PIGRAPH_OT_refit(OnPerson):
    """Follow the furniture and the pins that have moved, in the same pose, and make the contacts exact again"""

    bl_idname = "pigraph.refit"
    bl_label = "Refit"

    person: StringProperty(description="With none, everyone for whom something has moved", options={"SKIP_SAVE"})

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return None

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.beats import beats
        from ...pigraph_addon.staging.refitting import refit

        if not self.person and any(told.moved for told in beats()):
            return refit(None, full_path(settings_of(context).model)).report
        return refit(self.person or self.told.person, full_path(settings_of(context).model)).report


class PIGRAPH_OT_pin(OnPerson):
    """Keep a hand, a foot or the eyeline where it is, at an empty that you can move or parent"""

    bl_idname = "pigraph.pin"
    bl_label = "Pin"

    part: EnumProperty(name="Part", items=PART_ITEMS)

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.pinning import pin

        staged = pin(self.told.person, self.part)
        select_only_shown(context, staged.objects)  # so that G moves it
        return staged.report


class PIGRAPH_OT_unpin(OnPerson):
    """Delete this pin. The pose stays as it is"""

    bl_idname = "pigraph.unpin"
    bl_label = "Unpin"

    part: EnumProperty(name="Part", items=PART_ITEMS)

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.pinning import unpin

        person = self.told.person
        unpin(person, self.part)
        select_only_shown(context, [person])
        return ()
