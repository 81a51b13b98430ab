"""People following furniture and pins that the artist has moved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.errors import PiGraphError
from ...learning.refit.refit import Refitted, refitted
from ...learning.take import Performance, Take
from ..camera.viewpoint import frame_people
from ..characters.armatures import posable, staged_person
from ..characters.posing import Rig
from ..characters.rigs import read_rig
from ..gestures.regesturing import without_gestures
from ..reading.rooms import read_set
from ..results import Staged
from ..scene import object_mode, view_layer
from ..writing.writer import write_take
from .beats import SavedBeat, beats, read_beat
from .followers import followings, shift, shifted
from .performing import record_take
from .pin_objects import pin_points
from .retakes import TAKES_TRIED, first_that_fits, further_takes, usable_beat
from .roles import Role
from .situations import Predicament, predicament_of
from .takes import history_of
from .whereabouts import moved_since, noted


def refit(person: Object | str | None = None, model: Path | str | None = None) -> Staged:
    """Have a person follow their furniture and their pins, in the same pose as far as the contacts allow.

    By default, everyone for whom something has moved. Only someone whose pose cannot be kept is posed anew, by `model`
    or else by the one used so far.
    """
    with object_mode():
        view_layer().update()
        if person is not None:
            armature = posable(staged_person(person))
            return refit_one(armature, pin_points(armature), model)
        stale, done = [told for told in beats() if told.moved], list[Staged]()
        left = [f"{told.person.name!r} is locked, and is left." for told in stale if told.locked]
        refusals: list[PiGraphError] = []
        for armature in (told.person for told in stale if not told.locked):
            try:
                done.append(refit_one(posable(armature), pin_points(armature), model))
            except PiGraphError as error:
                refusals.append(error)
        if refusals and not done:
            raise refusals[0]
    report = [*(line for each in done for line in each.report), *map(str, refusals), *left]
    people, objects = (tuple(o for each in done for o in getattr(each, name)) for name in ("people", "objects"))
    return Staged(people, objects, tuple(each.scores[0] for each in done), tuple(report or ["Nothing has moved."]))


def refit_one(armature: Object, pins: Mapping[str, list[float]], model: Path | str | None = None) -> Staged:
    with without_gestures(armature) as regestured:
        return regestured(_refitted(armature, pins, model))


def _refitted(armature: Object, pins: Mapping[str, list[float]], model: Path | str | None) -> Staged:
    """Others who have yet to follow their furniture are in nobody's way."""
    (saved, notes), rig = usable_beat(armature, model), read_rig(armature)
    waiting = [told.person for told in beats() if told.moved and not told.locked and told.person != armature]
    nouns = {action.noun for action in saved.beat.actions}
    found = read_set(nouns, keep=lambda owner, _: owner != armature, aliases=saved.aliases)
    now = predicament_of(rig, saved, found.without(waiting))
    saved = replace(saved, beat=replace(saved.beat, near=None if now.moves else saved.beat.near))
    kept, carries = _best_kept(armature, now, {part: np.array(point) for part, point in pins.items()})
    if not kept.verdict.sound:
        why = kept.verdict.fault or kept.verdict.doubts[0]
        role = Role(saved, rig, armature, pins, tuple(kept.posed.pose.root.tolist()), waiting)
        try:
            notes = [f"The pose could not be kept, as {why}; this is a new one.", *notes]
            return first_that_fits([(each, True) for each in further_takes(role)[:TAKES_TRIED]], notes)
        except PiGraphError as error:
            if kept.verdict.fault:
                raise PiGraphError(f"{armature.name!r} cannot be refitted: {why}, and no other pose fits.") from error
    return _written(rig, saved, now, kept, carries, pins)


def _best_kept(person: Object, now: Predicament, pins: Mapping[str, Floats]) -> tuple[Refitted, dict[str, Floats]]:
    """With the carries of the parts that come along."""
    tried = []
    for carries in followings(person, now.found, now.was, now.moves):
        tried.append((refitted(now.was, shifted(now.found.room, carries), now.moves | carries, pins), carries))
        if tried[-1][0].verdict.sound:
            return tried[-1]
    return tried[0]


def _written(
    rig: Rig,
    saved: SavedBeat,
    now: Predicament,
    kept: Refitted,
    carries: Mapping[str, Floats],
    pins: Mapping[str, list[float]],
) -> Staged:
    person, floor = rig.armature, now.found.room.floor
    history, moved = history_of(person), moved_since(person, read_beat(person).whereabouts)
    performance = Performance(saved.beat, rig.character, kept.posed.pose.motion(), eyeline=kept.eyeline)
    written = write_take(Take((performance,)), floor, {saved.beat.id: rig}, lay_floor=False)
    shift(now.found, carries)
    view_layer().update()
    scores = saved.scores | {"penetration": kept.verdict.penetration, "gap": kept.verdict.gap}
    saved = replace(saved, scores=scores, added=history.takes[saved.shown].saved.added)
    record_take(person, replace(saved, whereabouts=noted(person, saved.uses, floor, kept.eyeline, pins)), history)
    frame_people(always=False)
    doubts = (f"Doubtful: {doubt}." for doubt in kept.verdict.doubts)
    return Staged((person,), (), (scores,), (_account(person, moved, list(carries)), *doubts, *written.notes))


def _account(person: Object, moved: Sequence[str], brought: Sequence[str]) -> str:
    along = f", and {', '.join(brought)} came along" if brought else ""
    return f"{person.name}: refitted{' to ' if moved else ''}{', '.join(moved)}{along}."
