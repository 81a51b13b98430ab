"""Staging the people of a text in the open scene."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from bpy.types import Object

from ...learning.beat import Beat
from ...learning.body.builtin import builtin
from ...learning.language.person import Person
from .. import tags
from ..camera.viewpoint import frame_people
from ..characters.armatures import armature_called, posable
from ..characters.rigs import read_rig
from ..gestures.regesturing import without_gestures
from ..reading.pointing import Objects, Point, handles_of, point_in_metres, selection
from ..results import Staged
from ..scene import object_mode
from ..texts import Words, aliases, parse
from ..whole_numbers import check_whole
from .beats import SavedBeat, read_beat, staged_people
from .newcomers import DEFAULT_BODIES, SEEDS_APART, capitalised, free_name, name_of
from .performing import perform
from .pin_objects import pin_points
from .roles import Role
from .sources import absolute, kept_as


def snapshot(
    text: str,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
    words: Words = None,
    on: Objects = None,
    near: Point = None,
    fitted: bool = False,
) -> Staged:
    """Pose the people of a text on the furniture that is there, and add what is missing, a camera and lamps too.

    `rig` is an armature, or its name, that plays the first of them. With no `body` the text says who is a man or a
    child, or else the seed picks a man or a woman. `on` is the object that must serve, or several; without it, what is
    selected serves first. `near` is a point in the scene's units, or `"cursor"`. With `fitted`, a model is fitted over
    the furniture of a scan.
    """
    check_whole("seed", seed)
    people = parse(text, model, library, words)
    first = 1 + max((read_beat(armature).order for armature in staged_people()), default=0)
    nouns = {pair.noun for person in people for pair in person.pairs}
    sources = absolute(model), kept_as(library), aliases(text, nouns, model, library, words)
    chosen, selected, point = handles_of(on), selection(), point_in_metres(near)
    armature = None if rig is None else posable(armature_called(rig))
    with object_mode(), without_gestures(armature) as regestured:
        own = read_rig(armature) if armature else None
        cast: list[Role] = []
        for number, person in enumerate(people):
            order, own_seed = first + number, int(seed) + SEEDS_APART * number
            character = builtin((person.body or DEFAULT_BODIES[(seed + number) % 2]) if body is None else body)
            name = free_name(
                capitalised(person.name) or name_of(character.name), [role.saved.beat.actor for role in cast]
            )
            player = own if own and number == 0 else None
            if player and tags.has(player.armature, tags.BEAT):
                order = read_beat(player.armature).order
            beat = Beat(f"beat{order}", player.armature.name if player else name, person.pairs, own_seed, person.source)
            beat = replace(beat, left_handed=person.left_handed, manner=person.manner)
            beat = replace(beat, chosen=chosen, selected=selected, near=point, fitted=bool(fitted))
            saved = SavedBeat(beat, order, *sources)
            if player:
                cast.append(Role(saved, player, player.armature, pin_points(player.armature)))
            else:
                cast.append(Role(saved, character))
        staged = perform(cast, keep_seat=False, notes=skipped(people))
        frame_people(always=True)
        return regestured(staged)


def skipped(people: Collection[Person]) -> list[str]:
    return list(dict.fromkeys(sentence for person in people for sentence in person.skipped))
