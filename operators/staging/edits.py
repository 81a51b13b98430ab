# mypy: disable-error-code="valid-type"
"""Staging one person again with other words, actions, body or hands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ...learning.beat import plain_word
from ...learning.errors import PiGraphError
from ..base import draw_fields
from ..context import manager_of
from ..fields import BODY_ITEMS
from ..searches import known_nouns, known_verbs
from .people import OnPerson

if TYPE_CHECKING:
    from ...pigraph_addon.results import StagedBeat

TEXT_WIDTH = 520  # pixels of the dialog for a sentence


class _Edit(OnPerson):
    def edit(self, context: Context, **changes: Any) -> Sequence[str]:  # noqa: ANN401 (edit_beat's own keywords)
        from ...pigraph_addon.profile import words_file
        from ...pigraph_addon.staging.revisions import edit_beat

        return edit_beat(self.told.person, **changes, model=self.model(context), words=words_file()).report


class PIGRAPH_OT_edit_text(_Edit):
    """Stage this person again from other words"""

    bl_idname = "pigraph.edit_text"
    bl_label = "Edit Words"

    text: StringProperty(name="Words", description="A sentence about one person, or a spec")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.text = self.told.source
        return set(manager_of(context).invoke_props_dialog(self, width=TEXT_WIDTH))

    def draw(self, context: Context) -> None:
        draw_fields(self, "text")

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, text=self.text)


class PIGRAPH_OT_edit_action(_Edit):
    """Choose the verb and the object of an action"""

    bl_idname = "pigraph.edit_action"
    bl_label = "Action"

    index: IntProperty(description="Which action; -1 adds one", default=-1, min=-1, options={"HIDDEN", "SKIP_SAVE"})
    verb: StringProperty(name="Verb", search=known_verbs)
    noun: StringProperty(name="Object", search=known_nouns)

    def invoke(self, context: Context, event: Event) -> set[Any]:
        actions = self.told.actions
        self.verb, _, self.noun = (actions[self.index] if 0 <= self.index < len(actions) else "").partition("-")
        return set(manager_of(context).invoke_props_dialog(self))

    def draw(self, context: Context) -> None:
        draw_fields(self, "verb", "noun")

    def run(self, context: Context) -> Sequence[str]:
        if not (plain_word(self.verb) and plain_word(self.noun)):
            raise PiGraphError("An action needs a verb and an object.")
        actions, action = list(self.told.actions), f"{plain_word(self.verb)}-{plain_word(self.noun)}"
        place = self.index if self.index >= 0 else len(actions)
        return self.edit(context, actions=[*actions[:place], action, *actions[place + 1 :]])


class PIGRAPH_OT_remove_action(_Edit):
    """Stage this person without this action"""

    bl_idname = "pigraph.remove_action"
    bl_label = "Remove Action"

    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return super().objection(told) or (None if len(told.actions) > 1 else "A person needs one action")

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, actions=[each for n, each in enumerate(self.told.actions) if n != self.index])


class PIGRAPH_OT_change_body(_Edit):
    """Have another body play this part"""

    bl_idname = "pigraph.change_body"
    bl_label = "Body"

    body: EnumProperty(name="Body", items=BODY_ITEMS)

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return super().objection(told) or (None if told.body else "Your own rig keeps its body")

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, body=self.body)


class PIGRAPH_OT_swap_hands(_Edit):
    """Have the other hand do the work"""

    bl_idname = "pigraph.swap_hands"
    bl_label = "Swap Hands"

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, left_handed=not self.told.left_handed)
