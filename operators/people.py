# mypy: disable-error-code="valid-type"
"""What can be done to one staged person: the selected one, or else the latest."""

from collections.abc import Sequence
from typing import Any, cast

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ..learning.beat import plain_word
from ..learning.errors import PiGraphError
from ..pigraph_addon.beats import beat_in_hand
from ..pigraph_addon.results import StagedBeat
from .base import PiGraphOperator, draw_fields
from .context import manager_of
from .searches import known_nouns, known_verbs
from .settings import BODY_ITEMS, model_in_use
from .stage import select_people

TEXT_WIDTH = 520  # pixels of the dialog for a sentence


class PIGRAPH_OT_select(PiGraphOperator):
    """Select this person, and show what they do"""

    bl_idname = "pigraph.select"
    bl_label = "Select Person"

    person: StringProperty()

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.armatures import staged_person

        person = staged_person(self.person)
        if not person.visible_get() or person.hide_select:
            raise PiGraphError(f"{person.name!r} is hidden, or cannot be selected.")
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        select_people(bpy.context, [person])
        return ()


class _OnPerson(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        try:
            return cls.objection(told) if (told := beat_in_hand()) else "Stage someone first"
        except PiGraphError as error:
            return str(error)

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return "This person is locked" if told.locked else None

    @property
    def told(self) -> StagedBeat:
        return cast(StagedBeat, beat_in_hand())

    def edit(self, context: Context, **changes: Any) -> Sequence[str]:  # noqa: ANN401 (edit_beat's own keywords)
        from ..pigraph_addon.profile import words_file
        from ..pigraph_addon.revisions import edit_beat

        return edit_beat(self.told.person, **changes, model=model_in_use(context), words=words_file()).report


class PIGRAPH_OT_another_take(_OnPerson):
    """Pose this person again, on the same seat"""

    bl_idname = "pigraph.another_take"
    bl_label = "Another Take"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.revisions import another_take

        return another_take(self.told.person, model_in_use(context)).report


class PIGRAPH_OT_previous_take(_OnPerson):
    """Go back to the take before this one, with its props and furniture"""

    bl_idname = "pigraph.previous_take"
    bl_label = "Previous Take"

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return super().objection(told) or (None if told.take > 1 else "This is the first take")

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.revisions import show_take

        return show_take(self.told.person, self.told.take - 1).report


class PIGRAPH_OT_next_take(_OnPerson):
    """Go forward to the take after this one"""

    bl_idname = "pigraph.next_take"
    bl_label = "Next Take"

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return super().objection(told) or (None if told.take < told.takes else "This is the last take")

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.revisions import show_take

        return show_take(self.told.person, self.told.take + 1).report


class PIGRAPH_OT_edit_text(_OnPerson):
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


class PIGRAPH_OT_edit_action(_OnPerson):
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


class PIGRAPH_OT_remove_action(_OnPerson):
    """Stage this person without this action"""

    bl_idname = "pigraph.remove_action"
    bl_label = "Remove Action"

    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return super().objection(told) or (None if len(told.actions) > 1 else "A person needs one action")

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, actions=[each for n, each in enumerate(self.told.actions) if n != self.index])


class PIGRAPH_OT_change_body(_OnPerson):
    """Have another body play this part"""

    bl_idname = "pigraph.change_body"
    bl_label = "Body"

    body: EnumProperty(name="Body", items=BODY_ITEMS)

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return super().objection(told) or (None if told.body else "Your own rig keeps its body")

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, body=self.body)


class PIGRAPH_OT_swap_hands(_OnPerson):
    """Have the other hand do the work"""

    bl_idname = "pigraph.swap_hands"
    bl_label = "Swap Hands"

    def run(self, context: Context) -> Sequence[str]:
        return self.edit(context, left_handed=not self.told.left_handed)


class PIGRAPH_OT_lock(_OnPerson):
    """Keep this person from being changed or removed, or allow it again"""

    bl_idname = "pigraph.lock"
    bl_label = "Lock or Unlock"

    @classmethod
    def objection(cls, told: StagedBeat) -> str | None:
        return None

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.revisions import lock

        lock(self.told.person, not self.told.locked)
        return ()


class PIGRAPH_OT_remove(_OnPerson):
    """Delete this person, their takes, and what was added for them alone. Your own rig is put back as it was"""

    bl_idname = "pigraph.remove"
    bl_label = "Remove Person"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.revisions import remove

        name = self.told.person.name
        remove(self.told.person)
        return (f"Removed {name}.",)
