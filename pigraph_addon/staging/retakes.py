"""What all ways of posing a staged person again share."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

import bpy
from bpy.types import Object, Preferences

from ...learning.errors import PiGraphError
from ..camera.viewpoint import frame_people
from ..results import Staged
from ..writing.belongings import find
from .beats import SavedBeat, read_beat
from .performing import perform
from .roles import Role
from .sources import absolute
from .takes import history_of

TAKES_TRIED = 3  # or one draw that finds no place would stop further takes for good; twice as many to keep pins


def usable_beat(armature: Object, model: Path | str | None) -> tuple[SavedBeat, list[str]]:
    """The beat, and a sentence for each of its files and objects that is gone, as on another computer."""
    saved = read_beat(armature)
    named = saved.library in cast(Preferences, bpy.context.preferences).filepaths.asset_libraries.keys()  # noqa: SIM118
    paths = None if model else saved.model, None if named else saved.library
    gone = [path for path in paths if path and not Path(path).exists()]
    known, library = (None if path in gone else path for path in (absolute(model) or saved.model, saved.library))
    there = find(each for handle in saved.beat.chosen for each in (handle, handle.rpartition("/")[0]))
    chosen = tuple(handle for handle in saved.beat.chosen if there.keys() & {handle, handle.rpartition("/")[0]})
    lost = ["What was chosen for them has been deleted."] * (chosen != saved.beat.chosen)
    saved = replace(saved, beat=replace(saved.beat, actor=armature.name, chosen=chosen), model=known, library=library)
    return saved, [f"{path} is gone, so what is built in is used." for path in gone] + lost


def further_takes(role: Role) -> list[Role]:
    """The role with draws that the person has not had."""
    last = max(take.saved.beat.take for take in history_of(role.earlier).takes) if role.earlier else 0
    beats = (replace(role.saved.beat, take=last + 1 + n) for n in range(TAKES_TRIED * (1 + bool(role.pins))))
    return [replace(role, saved=replace(role.saved, beat=beat)) for beat in beats]


def first_that_fits(ways: Sequence[tuple[Role, bool]], notes: Sequence[str] = ()) -> Staged:
    """Each way is a role, and whether it keeps the seat. If none fits, the refusal is the last one's."""
    staged = None
    for role, keep_seat in ways[:-1]:
        with suppress(PiGraphError):
            staged = staged or perform([role], keep_seat, notes)
    staged = staged or perform([ways[-1][0]], ways[-1][1], notes)
    frame_people(always=False)
    return staged
