"""The arguments of `storyboard`, checked and as they are saved."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from bpy.types import Object, Text

from ...learning.body.builtin import BODIES
from ...learning.errors import PiGraphError, unknown
from ...learning.gestures.library import gestures_of
from ...learning.language.gaits import STARTER
from ...learning.language.signs import Signs
from ...learning.language.vocabulary import Vocabulary
from ...learning.screenplay.reading import read_script, script_of
from ...learning.screenplay.script import Script
from ...learning.starter import gaits_of
from ...learning.story.phrasing import signs_of
from .. import tags
from ..model_files import open_model
from ..reading.waypoints import Spot, stance_at
from ..scene import armature_data, scene
from ..staging.links import name_now
from ..texts import Words, meanings_of, vocabulary, with_words
from ..whole_numbers import check_whole
from .planning import castable
from .records import MOTIONS, Options, read_scene

Cast: TypeAlias = Mapping[str, Object | str] | None  # by role: an armature, its name, or a built-in body
ASPECTS = (0.25, 4.0)
DOOR = "door"  # the name, or the start of the name, of an empty that marks where people enter


def aspect_of(aspect: float | str | None) -> float | None:
    """Width over height, from a number or from `16:9`."""
    if aspect is None:
        return None
    with suppress(ValueError, ZeroDivisionError):
        width, _, height = str(aspect).replace("/", ":").replace("x", ":").partition(":")
        if ASPECTS[0] <= (ratio := float(width) / float(height or 1)) <= ASPECTS[1]:
            return ratio
    raise PiGraphError(f"The aspect ratio {aspect!r} is not like 16:9 or 2.39, from {ASPECTS[0]:g} to {ASPECTS[1]:g}.")


def readers_of(options: Options, words: Words) -> tuple[Vocabulary, Signs, Collection[str]]:
    """What a script is read with."""
    model = None if options.model is None else open_model(options.model)
    known = with_words(vocabulary(options.model, options.library), words, "")
    return known, signs_of(gestures_of(model)), {*STARTER, *gaits_of(model).gaits}


def script_in(source: Path | str | Text, options: Options, words: Words) -> Script:
    """Of a file, or of a text in Blender's Text Editor."""
    readers = readers_of(options, words)
    if not isinstance(source, Text):
        return read_script(Path(source), *readers)
    try:
        found = script_of(source.as_string(), *readers)
    except PiGraphError as error:
        raise PiGraphError(f"{source.name}: {error}") from error
    return replace(found, title=found.title or Path(source.name).stem)


def options_of(
    script: Script, options: Options, seed: int, motion: str, words: Words, cast: Cast, door: Spot
) -> Options:
    """In the first scene. With no cast or no door, that of its earlier storyboard stays; a door of `""` drops it."""
    check_whole("seed", seed)
    if motion not in MOTIONS:
        raise unknown("motion", str(motion), MOTIONS)
    earlier = as_now(read_scene().options) if tags.has(scene(), tags.SCRIPT) else Options()
    roles = {role.name for each in script.scenes for role in each.cast}
    bodies, rigs = (earlier.bodies, earlier.rigs) if cast is None else _cast(cast, roles)
    options = replace(options, seed=int(seed), motion=motion, words=meanings_of(words), bodies=bodies, rigs=rigs)
    marks = (o for o in scene().objects if o.type == "EMPTY" and not o.children and o.name.lower().startswith(DOOR))
    if door is None and earlier.door:
        return replace(options, door=earlier.door, marker=earlier.marker)
    return with_door(options, next(marks, None) if door is None or (isinstance(door, str) and not door) else door)


def with_door(options: Options, door: Spot) -> Options:
    stance = stance_at(door, "door")
    place = () if stance is None else (*stance.place.tolist(), *[stance.heading] * (not math.isnan(stance.heading)))
    marker = (
        door.name if isinstance(door, Object) else door if isinstance(door, str) and door in scene().objects else ""
    )
    return replace(options, door=place, marker=marker)


def as_now(options: Options) -> Options:
    """In the first scene: with the names that its objects have now, and without those that are gone."""
    rigs = {role: name_now(scene(), tags.SCRIPT, name) for role, name in options.rigs.items()}
    options = replace(options, rigs={role: name for role, name in rigs.items() if name in scene().objects})
    marker = name_now(scene(), tags.SCRIPT, options.marker) if options.marker else ""
    return with_door(options, scene().objects.get(marker)) if marker else options


def _cast(cast: Cast, roles: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The bodies and the rigs, by role."""
    if not isinstance(cast, Mapping):
        raise PiGraphError("The cast must be a dict such as {'MARA': 'Armature', 'THEO': 'old_man'}.")
    bodies, rigs = dict[str, str](), dict[str, str]()
    for name, who in cast.items():
        if (role := str(name).strip().upper()) not in roles:
            raise unknown("role", role, roles)
        if isinstance(who, str) and who in BODIES and who not in scene().objects:
            bodies[role] = who
        elif tags.has(armature := castable(who), tags.BOARD):  # it is about to be replaced
            bodies[role] = armature_data(armature)[tags.BODY]
        elif armature.name in rigs.values():
            raise PiGraphError(f"{armature.name!r} is given two roles. Duplicate it for the second.")
        else:
            rigs[role] = armature.name
    return bodies, rigs
