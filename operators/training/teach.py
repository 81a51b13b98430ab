# mypy: disable-error-code="valid-type"
"""Teaching actions and words, and forgetting them. These change files, which Ctrl+Z does not."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event

from ...learning.errors import unknown
from ..base import PiGraphOperator, draw_fields, select_only_shown
from ..context import manager_of
from ..fields import full_path
from ..searches import known_meanings, own_specs, own_words
from ..settings import body_chosen, model_in_use, settings_of


class PIGRAPH_OT_add_figure(PiGraphOperator):
    """Add a person at the 3D cursor, and go to Pose Mode. A staged person, or your own rig, serves as well"""

    bl_idname = "pigraph.add_figure"
    bl_label = "Add Figure to Pose"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.characters.mannequin import add_figure

        figure = add_figure(body) if (body := body_chosen(context)) else add_figure()
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        select_only_shown(bpy.context, [figure])
        bpy.ops.object.mode_set(mode="POSE")
        return ("Drag the pelvis onto the object, then the hands and feet. Name the action, and press Teach.",)


class PIGRAPH_OT_teach(PiGraphOperator):
    """Add the selected person's pose to the model in use, or else to your own actions"""

    bl_idname = "pigraph.teach"
    bl_label = "Teach"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).lesson.strip() else "Name the action, such as kneel"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.profile import taught_file
        from ...pigraph_addon.training.teaching import teach

        given = settings_of(context)
        learned = teach(given.lesson, model_in_use(context) or taught_file(), on=given.target, noun=given.noun)
        given.target, given.noun = None, ""  # or the next lesson's object would be given this noun
        return (*learned.report, f"It is kept in {learned.path}")


class _Asking(PiGraphOperator):
    bl_options = set()  # noqa: RUF012

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return set(manager_of(context).invoke_props_dialog(self))


class PIGRAPH_OT_forget(_Asking):
    """Take an action out of the model in use, with all its postures. This cannot be undone"""

    bl_idname = "pigraph.forget"
    bl_label = "Forget Action"

    spec: StringProperty(name="Action", search=own_specs, options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if model_in_use(context) else "Nothing has been taught"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.training.models import forget

        return forget(self.spec, Path(model_in_use(context) or "")).report


class PIGRAPH_OT_add_word(_Asking):
    """Say what a word means, for this file and all others: chesterfield is a couch"""

    bl_idname = "pigraph.add_word"
    bl_label = "Add Word"

    word: StringProperty(name="Word", description="Such as chesterfield", options={"SKIP_SAVE"})
    meaning: StringProperty(name="Means", description="Such as couch", search=known_meanings, options={"SKIP_SAVE"})

    def draw(self, context: Context) -> None:
        draw_fields(self, "word", "meaning")

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon import profile
        from ...pigraph_addon.texts import vocabulary

        word, meaning = profile.check_word(self.word), profile.check_word(self.meaning)
        # An unknown meaning is refused here, and not only once the word is used.
        vocabulary(model_in_use(context), full_path(settings_of(context).library)).knowing(words={word: meaning})
        profile.save_words(profile.own_words() | {word: meaning})
        return (f"{word!r} means {meaning} from now on.", f"It is kept in {profile.words_file()}")


class PIGRAPH_OT_forget_word(_Asking):
    """Remove one of your own words"""

    bl_idname = "pigraph.forget_word"
    bl_label = "Forget Word"

    word: StringProperty(name="Word", search=own_words, options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.profile import words_file

        return None if words_file() else "No word has been added"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon import profile

        words, word = profile.own_words(), profile.check_word(self.word)
        if word not in words:
            raise unknown("word", word, words)
        profile.save_words({other: meaning for other, meaning in words.items() if other != word})
        return (f"Forgot {word!r}.",)
