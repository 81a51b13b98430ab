"""Changing one staged person. Each of these leaves everyone else alone, and all but `remove` can be gone back from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...learning.beat import Beat
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError
from ...learning.language.person import Person
from ...learning.pigraphs.choices import KIN, OCCUPIED
from .. import tags
from ..camera.viewpoint import frame_people
from ..characters.armatures import posable, staged_person
from ..characters.rigs import read_rig
from ..gestures.regesturing import without_gestures
from ..reading.pointing import Objects, handles_of
from ..reading.rooms import read_set
from ..results import Staged
from ..scene import armature_data, new_collection, object_mode, view_layer
from ..texts import Words, aliases, parse
from ..whole_numbers import is_whole
from ..writing.belongings import body_of, find, handle_of
from .beats import SavedBeat, home_of, read_beat, save_beat, staged_people
from .leaving import loose_things
from .newcomers import capitalised, free_name, name_of
from .pin_objects import every_pin, pin_points
from .retakes import first_that_fits, further_takes, usable_beat
from .roles import Role
from .shelf import bring_back, clear_shelf, delete, hand_over, shelve, shelved
from .snapshots import skipped
from .stances import take_stance
from .takes import changes_since, history_of, put_back, save_history
from .uses import pelvis_of


def another_take(person: Object | str | None = None, model: Path | str | None = None) -> Staged:
    """Pose a staged person again on the same seat, by default the latest. `model` replaces the one used so far."""
    with object_mode(), without_gestures(armature := posable(staged_person(person))) as regestured:
        (saved, notes), rig = usable_beat(armature, model), read_rig(armature)
        role = Role(saved, rig, armature, pin_points(armature))
        return regestured(first_that_fits([(each, True) for each in further_takes(role)], notes))


def edit_beat(
    person: Object | str | None = None,
    text: str | None = None,
    actions: Sequence[str] | None = None,
    body: str | None = None,
    left_handed: bool | None = None,
    model: Path | str | None = None,
    words: Words = None,
    on: Objects = None,
) -> Staged:
    """Stage a person again with other words, actions, body or hands, on the same seat if that still serves.

    `text` is read as by `snapshot`. `actions`, as `verb-noun`, correct what was understood and keep the words. `on`
    moves them to another object.
    """
    with object_mode(), without_gestures(armature := posable(staged_person(person))) as regestured:
        saved, notes = usable_beat(armature, model)
        beat, told = saved.beat, None if text is None else _one_person(text, saved, words)
        if told:
            beat = replace(beat, actions=told.pairs, source=told.source, manner=told.manner)
            beat = replace(beat, left_handed=told.left_handed)
        if actions is not None:
            if not actions:
                raise PiGraphError(f"{armature.name!r} needs at least one action.")
            spec = actions if isinstance(actions, str) else "+".join(actions)
            beat = replace(beat, actions=_one_person(spec, saved, words).pairs)
        if left_handed is not None:
            beat = replace(beat, left_handed=bool(left_handed))
        named = aliases(beat.source, {action.noun for action in beat.actions}, saved.model, saved.library, words)
        role = _recast(armature, replace(saved, beat=beat, aliases=saved.aliases | named), told, body)
        stays = on is None and _seat_may_serve(saved, beat)
        roles = [role, *(further_takes(role)[1::2] if role.pins else ())]
        ways = [(each, True) for each in roles if stays] + [(_moved_to(each, on), False) for each in roles]
        return regestured(first_that_fits(ways, [*notes, *skipped([told] if told else [])]))


def show_take(person: Object | str | None, number: int) -> Staged:
    """Go back or forward to one of a person's takes, counted from one, as it was left and with what it had."""
    with object_mode(), without_gestures(armature := posable(staged_person(person))) as regestured:
        history, now = history_of(armature), read_beat(armature)
        if not is_whole(number, 1) or number > len(history.takes):
            raise PiGraphError(f"{armature.name!r} has no take {number!r}: it has {len(history.takes)}.")
        wanted = history.takes[number - 1]
        player = shelved(armature).get(wanted.player, armature)
        if _body(player) != wanted.body:
            raise PiGraphError(f"The body of take {number} of {armature.name!r} is no longer in the file.")
        leaving = loose_things(armature, read_set(keep=lambda o, _: o != armature), find(wanted.saved.added).values())
        shelve(armature, [thing for thing in leaving if handle_of(thing) not in wanted.saved.added])
        home = home_of(now) or new_collection(now.collection or "PiGraph")
        name = wanted.saved.beat.actor if armature.name == now.beat.actor and wanted.body else armature.name
        if player != armature:
            meshes = [handle for handle, thing in shelved(armature).items() if thing.parent == player]
            bring_back(armature, [wanted.player, *meshes], home)
            hand_over(armature, player, name)
        player.name = name
        things = bring_back(player, wanted.saved.added, home)
        if not home.all_objects:
            bpy.data.collections.remove(home)
        notes = take_stance(player, wanted.stance)
        save_history(player, history)
        save_beat(player, replace(wanted.saved, shown=int(number) - 1, takes=len(history.takes)))
        view_layer().update()
        frame_people(always=False)
        report = (
            f"{player.name}: take {number} of {len(history.takes)}.",
            *changes_since(player, wanted),
            *_crowding(player),
        )
        return regestured(Staged((player,), tuple(things), (wanted.saved.scores,), (*report, *notes)))


def lock(person: Object | str | None = None, locked: bool = True) -> None:
    """Keep a person from being changed or removed by PiGraph, or allow it again."""
    armature = staged_person(person)
    saved = read_beat(armature)
    save_beat(armature, replace(saved, beat=replace(saved.beat, locked=bool(locked))))


def remove(person: Object | str | None = None) -> None:
    """Delete a person, their takes and pins, and what only they needed. An artist's rig is put back as it was."""
    with object_mode(), without_gestures(armature := posable(staged_person(person))):
        history, home = history_of(armature), home_of(read_beat(armature))
        delete(every_pin(armature))
        leaving = loose_things(armature, read_set(keep=lambda owner, _: owner != armature))
        clear_shelf(armature)
        for key in (tags.BEAT, tags.TAKES, tags.LINKS, tags.SHELF):
            armature.pop(key, None)
        put_back(armature, history)
        delete([*leaving, *([armature, *body_of(armature)] if history.before is None else [])])
        if home and not home.all_objects and not home.children:
            bpy.data.collections.remove(home)


def _one_person(text: str, saved: SavedBeat, words: Words) -> Person:
    people = parse(text, saved.model, saved.library, words)
    if len(people) != 1:
        raise PiGraphError(f"{text!r} tells of {len(people)} people, and an edit is of one. Stage the others.")
    return people[0]


def _body(armature: Object) -> str | None:
    body: str | None = armature_data(armature).get(tags.BODY)
    return body


def _recast(armature: Object, saved: SavedBeat, told: Person | None, body: str | None) -> Role:
    """Who plays the edited beat. A person who was only called after their body is called after the new one."""
    old = _body(armature)
    if old is None and body is not None:
        raise PiGraphError(f"{armature.name!r} is your own rig, which keeps its body.")
    new = old and (body if body is not None else (told and told.body) or old)
    name = armature.name
    if old and told and told.name and told.name.casefold() != name.partition(".")[0].casefold():
        name = free_name(capitalised(told.name))
    elif old and new and new != old and name.partition(".")[0] == name_of(old):
        name = free_name(name_of(new))
    player = read_rig(armature) if new is None or new == old else builtin(new)
    return Role(replace(saved, beat=replace(saved.beat, actor=name)), player, armature, pin_points(armature))


def _seat_may_serve(saved: SavedBeat, beat: Beat) -> bool:
    """Whether any of the earlier objects is still asked for."""
    wanted = {kind for action in beat.actions for kind in (action.noun, *KIN.get(action.noun, ()))}
    return bool(wanted & {action.noun for action in saved.beat.actions})


def _moved_to(role: Role, on: Objects) -> Role:
    """What was chosen for the earlier actions may not suit the new ones, so it is only preferred."""
    beat = role.saved.beat
    beat = replace(beat, chosen=handles_of(on), selected=(*beat.chosen, *beat.selected))
    return replace(role, saved=replace(role.saved, beat=beat if on is None else replace(beat, near=None)))


def _crowding(person: Object) -> list[str]:
    """Others may have been staged since a take was left."""
    others = [other for other in staged_people() if other != person]
    near = [other for other in others if np.linalg.norm(pelvis_of(other) - pelvis_of(person)) < OCCUPIED / 2]
    return [f"Doubtful: {other.name!r} has taken this place since." for other in near]
