"""The list of beats: the scene's record, with the changes that wait to be applied. Drawing it loads nothing heavy."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
from bpy.types import Scene

from ...learning.errors import PiGraphError
from ...pigraph_addon import tags
from .view import look_through_camera

if TYPE_CHECKING:
    from ...learning.screenplay.script import ScriptBeat
    from ...pigraph_addon.boards.records import SavedBeat, SavedScene, SavedShot


class Row(NamedTuple):
    beat: ScriptBeat
    played: SavedBeat | None  # none until a new one is applied
    shot: SavedShot | None
    changed: bool

    @property
    def words(self) -> str:
        return " ".join((self.beat.speech.text if self.beat.speech else self.beat.source).split())

    @property
    def hand(self) -> str:
        return self.beat.hand

    @property
    def size(self) -> str:
        return self.beat.framing.size if self.beat.framing else ""

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.played.doubts if self.played else ()


def fields_of(owner: Any) -> Any:  # noqa: ANN401 (the scene's own property)
    return owner.pigraph.storyboard


def record_of(owner: Scene) -> SavedScene:
    """Its module loads numpy, so it is imported here and not as the add-on is enabled."""
    from ...pigraph_addon.boards.records import read_scene

    return read_scene(owner)


def drafted(owner: Scene) -> SavedScene:
    """The scene's record with the changes that wait."""
    from .draft import drafted_beats

    saved = record_of(owner)
    with suppress(PiGraphError, ValueError):
        if text := fields_of(owner).draft:
            return _with(saved, drafted_beats(saved.edited.beats, text))
    return saved


def has_changes(owner: Scene) -> bool:
    with suppress(PiGraphError):
        return drafted(owner).edited.beats != record_of(owner).edited.beats
    return False


def rows_of(owner: Scene) -> tuple[Row, ...]:
    """Empty if it has no storyboard, or one that cannot be read."""
    return _rows(owner.name, str(owner.get(tags.SCRIPT)), fields_of(owner).draft)


@lru_cache(maxsize=8)
def _rows(name: str, record: str, draft: str) -> tuple[Row, ...]:
    try:
        saved, beats = record_of(bpy.data.scenes[name]), drafted(bpy.data.scenes[name]).edited.beats
    except PiGraphError:
        return ()
    staged, listed = {beat.id: beat for beat in saved.edited.beats}, {beat.id for beat in beats}
    orders = [each for each in staged if each in listed], [beat.id for beat in beats if beat.id in staged]
    moved = {now for before, now in zip(*orders, strict=True) if before != now}
    shots = {each: shot for shot in saved.shots if shot.camera for each in shot.beats}
    return tuple(
        Row(beat, saved.beats.get(beat.id), shots.get(beat.id), beat.id in moved or beat != staged.get(beat.id))
        for beat in beats
    )


def chosen_index(owner: Any) -> int:  # noqa: ANN401 (a property's `id_data`)
    """The beat that was picked; or, once the playhead has left its frame, the one that is playing."""
    rows, given, frame = rows_of(owner), fields_of(owner), owner.frame_current
    ids = [row.beat.id for row in rows]
    if frame == given.picked_at and given.picked in ids:
        return ids.index(given.picked)
    begun = [
        (row.played.frame == frame, row.played.first, number)
        for number, row in enumerate(rows)
        if row.played and min(row.played.first, row.played.frame) <= frame
    ]
    return max(begun)[-1] if begun else 0


def chosen(owner: Any) -> Row | None:  # noqa: ANN401
    return rows[chosen_index(owner)] if (rows := rows_of(owner)) else None


def choose(owner: Any, index: int) -> None:  # noqa: ANN401
    """Goes to its frame, and looks through its camera."""
    if rows := rows_of(owner):
        row, given = rows[max(min(index, len(rows) - 1), 0)], fields_of(owner)
        if row.played:
            owner.frame_set(row.played.frame)
        given.picked, given.picked_at = row.beat.id, owner.frame_current
        look_through_camera(owner)


def revise(owner: Any, **change: Any) -> None:  # noqa: ANN401 (those of `revised`)
    """Changes the chosen beat in the list, and not yet on the stage. A locked one stays as it is."""
    if (row := chosen(owner)) and not row.beat.locked:
        save_draft(owner, with_change(owner, **change), row.beat.id)


def with_change(owner: Scene, **change: Any) -> SavedScene:  # noqa: ANN401
    from ...pigraph_addon.boards.edits import revised

    return revised(drafted(owner), chosen_index(owner) + 1, **change)


def sentence_of(rows: tuple[Row, ...], index: int) -> range:
    """The rows in a run that came of the same sentence as this one."""
    beat = rows[index].beat

    def shares(row: Row) -> bool:
        return not beat.speech and (row.beat.source, row.beat.line) == (beat.source, beat.line)

    before, after = (len(list(takewhile(shares, side))) for side in (rows[:index][::-1], rows[index + 1 :]))
    return range(index - before, index + after + 1)


def reword(owner: Scene, text: str) -> None:
    """The words replace the whole sentence. Its later beats keep their takes and shots, if they are still in it."""
    from ...pigraph_addon.boards.edits import revised

    rows, saved = rows_of(owner), drafted(owner)
    first, *others = sentence_of(rows, chosen_index(owner))
    for index in reversed(others):
        saved = revised(saved, index + 1, remove=True)
    beats = list((new := revised(saved, first + 1, text)).edited.beats)
    earlier = {_deed(rows[index].beat): rows[index].beat for index in others}
    for index in range(first + 1, first + 1 + len(beats) - len(saved.edited.beats)):
        old = earlier.pop(_deed(beats[index]), None)
        if old and all(beat.id != old.id for beat in beats if beat is not beats[index]):
            kept = {name: getattr(beats[index], name) or getattr(old, name) for name in ("seconds", "framing", "hand")}
            beats[index] = replace(beats[index], id=old.id, take=old.take, **kept)
    save_draft(owner, _with(new, tuple(beats)), beats[first].id)


def save_draft(owner: Scene, changed: SavedScene, picked: str) -> None:
    from .draft import draft_text

    given = fields_of(owner)
    given.draft = draft_text(record_of(owner).edited.beats, changed.edited.beats)
    given.picked, given.picked_at = picked, owner.frame_current


def row_holder(count: int) -> Any:  # noqa: ANN401 (the window manager's own property)
    """What has at least so many items, as `pigraph_rows`. It is no scene, since a panel may not write to one."""
    manager: Any = bpy.context.window_manager
    for _ in range(count - len(manager.pigraph_rows)):
        manager.pigraph_rows.add()
    return manager


def _deed(beat: ScriptBeat) -> tuple[str, ...]:
    return beat.actor, beat.verb, beat.object, beat.second


def _with(saved: SavedScene, beats: tuple[ScriptBeat, ...]) -> SavedScene:
    return replace(saved, edited=replace(saved.edited, beats=beats))
