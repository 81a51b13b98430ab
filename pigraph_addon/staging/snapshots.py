"""Staging the people of a text in the open scene."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from numbers import Integral
from pathlib import Path

import bpy
from bpy.types import Object

from ...learning.beat import Beat
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError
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
from .beats import SavedBeat, read_beat, staged_people
from .performing import perform
from .pin_objects import pin_points
from .roles import Role

DEFAULT_BODIES = ("man", "woman")
SEEDS_APART = 1000  # between the people of one text, so that the next seed never repeats the next person's pose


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
    if not isinstance(seed, Integral) or seed < 0:
        raise PiGraphError(f"The seed {seed!r} is not a whole number from zero up.")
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
            pins = pin_points(player.armature) if player else {}
            cast.append(Role(SavedBeat(beat, order, *sources), player or character, player and player.armature, pins))
        staged = perform(cast, keep_seat=False, notes=skipped(people))
        frame_people(always=True)
        return regestured(staged)


def skipped(people: Collection[Person]) -> list[str]:
    return list(dict.fromkeys(sentence for person in people for sentence in person.skipped))


def absolute(path: Path | str | None) -> str | None:
    return None if path is None else str(Path(path).absolute())


def kept_as(library: Path | str | None) -> str | None:
    """What is no path is the name of an asset library."""
    return absolute(library) if library is None or Path(library).exists() else str(library)


def name_of(body: str) -> str:
    return body.replace("_", " ").capitalize()


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def free_name(name: str, taken: Collection[str] = ()) -> str:
    """The name that Blender would give a new object, so that the report and the outliner agree."""
    free, number = name, 0
    while free in taken or free in bpy.data.objects:
        number += 1
        free = f"{name}.{number:03}"
    return free
