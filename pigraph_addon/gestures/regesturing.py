"""A staged person's gestures, made again over each new pose."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from bpy.types import Object

from ...learning.errors import PiGraphError
from ..results import Staged
from .keys import Lifted
from .records import SavedGesture


@contextmanager
def without_gestures(person: Object | None) -> Iterator[Callable[[Staged], Staged]]:
    """The block sees the bare pose. What it is given puts the gestures on the first of the people who are staged."""
    with ExitStack() as undo:
        lifted = Lifted(person, undo) if person else None

        def regestured(staged: Staged) -> Staged:
            if not lifted:
                return staged
            undo.pop_all()
            notes = lifted.finish() + _replayed(staged.people[0], lifted.layers.gestures)
            return replace(staged, report=(*staged.report, *notes))

        yield regestured
    if lifted:
        lifted.finish()


def _replayed(person: Object, gestures: tuple[SavedGesture, ...]) -> list[str]:
    notes: list[str] = []
    last = -1 << 30
    for each in gestures:
        from ...learning.gestures.files import schema_from_json
        from .playing import play

        try:
            result = play(person, schema_from_json(each.schema), max(each.frame, last), each.hand).result
            notes, last = [*notes, *result.report], result.frames[-1]
        except PiGraphError as error:
            notes.append(f"The gesture {each.name!r} is dropped: {error}")
    return notes
