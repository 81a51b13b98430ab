"""Animating the people of a text in the open scene."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from bpy.types import Object

from ...learning.beat import Beat
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError
from ...learning.geometry.room import Room
from ...learning.gestures.library import gestures_of
from ...learning.language.gaits import STARTER
from ...learning.language.itinerary import Itinerary
from ...learning.language.parsing import itineraries
from ...learning.locomotion.floor_plan import plan_of
from ...learning.locomotion.stance import Stance, stance_of
from ...learning.progress import Progress, Steps, finish, within
from ...learning.starter import gaits_of
from ...learning.story import animation
from ...learning.story.casting import Actor
from ...learning.story.phrasing import signs_of
from .. import tags
from ..characters.animation import read_pose
from ..characters.armatures import armature_called
from ..characters.posing import Rig
from ..characters.rigs import read_rig
from ..library.opening import open_catalog
from ..model_files import open_model
from ..reading.pointing import Objects, handles_of, parts_of, selection
from ..reading.rooms import Set, read_set
from ..reading.waypoints import Drawn, Spot, curve_points, stance_at
from ..results import Acted
from ..scene import armature_data, frame_rate, object_mode, scene, undone_after
from ..staging.newcomers import DEFAULT_BODIES, SEEDS_APART, capitalised, free_name, name_of
from ..staging.roles import chosen_parts
from ..texts import Words, aliases, read_with
from ..whole_numbers import check_whole
from ..writing.belongings import find
from ..writing.dismantling import looks_of
from .story_records import read_part, walkers
from .story_scene import Earlier, frame_story, keep_story, write_story

KEYING = 0.85  # the share of the work that is done when only the keys and the camera are left


class _Cleared(NamedTuple):
    earlier: Earlier
    rig: Rig | None
    found: Set


def animate(
    text: str,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
    words: Words = None,
    on: Objects = None,
    start: Spot = None,
    goal: Spot = None,
    curve: Drawn = None,
    steering: str = "human",
    noise: float = 1.0,
    speed: float = 1.0,
) -> Acted:
    """Animate people who walk, sit, get up and gesture as a text says, in place of the earlier such animation.

    It adds what is missing and sets the frame range. `start`, `goal` and `curve` are the first person's. The first two
    are an object, `"cursor"`, `(x, y)` or `(x, y, heading)`; `goal` ends their last walk that names no place, and
    `curve` leads their first. `steering` is `human` or `robot`, and `noise` how much routes vary with the seed.
    """
    route = start, goal, curve, steering, noise, speed
    return finish(animating(text, seed, model, library, body, rig, words, on, *route))


def animating(
    text: str,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
    words: Words = None,
    on: Objects = None,
    start: Spot = None,
    goal: Spot = None,
    curve: Drawn = None,
    steering: str = "human",
    noise: float = 1.0,
    speed: float = 1.0,
) -> Steps[Acted]:
    """`animate`, a little at a time. Until the last step the scene is as it was, and nothing of Blender's is held."""
    check_whole("seed", seed)
    for name, value in (("noise", noise), ("speed", speed)):
        if not isinstance(value, Real):
            raise PiGraphError(f"The {name} {value!r} is not a number.")
    known, catalog = None if model is None else open_model(model), open_catalog(library)
    read = partial(itineraries, behaviours={*STARTER, *gaits_of(known).gaits}, signs=signs_of(gestures_of(known)))
    people = read_with(read, text, model, library, words)
    deeds = [deed for person in people for deed in person.deeds]
    nouns = {*(action.noun for deed in deeds for action in deed.actions), *(deed.to for deed in deeds)}
    nouns |= {target for deed in deeds for target in deed.targets}
    nouns -= {"", *(person.key for person in people)}
    asked = Beat("", "", (), int(seed), text, chosen=handles_of(on), selected=selection())
    with object_mode():
        armature = None if rig is None else armature_called(rig)
        if armature in walkers() and armature and read_part(armature).before is None:  # it is about to be replaced
            body, armature = body or armature_data(armature).get(tags.BODY), None
        route = {"start": stance_at(start, "start"), "goal": stance_at(goal, "goal"), "curve": curve_points(curve)}
        others = aliases(text, nouns, model, library, words)
        clear = partial(_cleared, armature.name if armature else None, asked, nouns, others)
        with undone_after() as undo:
            _, own, found = clear(undo)
            cast = [
                replace(a, steering=steering, noise=noise, speed=speed) for a in _cast(people, asked, body, own, found)
            ]
            if own and start is None and curve is None:
                route["start"] = _where_it_stands(own, found.room)
            cast[0] = replace(cast[0], **route)  # type: ignore[arg-type]
            room, seen = found.room, looks_of(found)
    take, starts = yield from within(animation.animating(cast, room, known, catalog, frame_rate()), 0, KEYING)
    yield Progress(KEYING, "Setting keys")
    first = scene().frame_start
    timed = tuple(
        tuple((str(deed), first + round(second * frame_rate())) for deed, second in zip(actor.deeds, own, strict=True))
        for actor, own in zip(cast, starts, strict=True)
    )
    with object_mode():
        with ExitStack() as undo:
            earlier, own, found = clear(undo)
            if looks_of(found) != seen:
                raise PiGraphError("The scene was changed while the animation was being made. Animate it again.")
            written, parts = write_story(take, timed, found, own, earlier)
        earlier.finish()
        keep_story(written.people, parts, timed)
        scene().frame_end = first + len(take.performances[0].motion) - 1
        things = tuple(thing for made in written.things for thing in made.values())
        used = [found.objects[name] for each in take.performances for name in each.used if name in found.objects]
        frame_story(take, [*written.people, *things, *used])
    skipped = dict.fromkeys(sentence for person in people for sentence in person.skipped)
    report = *take.report, *skipped, *catalog.notes, *found.notes, *written.notes
    return Acted(written.people, things, timed, tuple(each.scores for each in take.performances), report)


def remove_animation() -> None:
    """Delete what `animate` made and only it needed. The artist's objects and rig are put back as they were."""
    if not walkers():
        raise PiGraphError("The scene has no animation from a text.")
    with object_mode():
        with ExitStack() as undo:
            earlier = Earlier(undo)
            earlier.without_furniture(read_set())
        earlier.finish()


def _cleared(
    rig: str | None, beat: Beat, nouns: Collection[str], others: Mapping[str, str], undo: ExitStack
) -> _Cleared:
    armature = None if rig is None else armature_called(rig)
    if armature and tags.has(armature, tags.BEAT):
        raise PiGraphError(f"{armature.name!r} is staged. Remove that first.")
    earlier = Earlier(undo)
    own = read_rig(earlier.posable(armature)) if armature else None
    found = read_set(nouns, keep=lambda owner, _: owner != armature, aliases=others)
    return _Cleared(earlier, own, earlier.without_furniture(found, find(beat.chosen).values()))


def _cast(people: list[Itinerary], asked: Beat, body: str | None, rig: Rig | None, found: Set) -> list[Actor]:
    selected = tuple(name for parts in parts_of(asked.selected, found).values() for name in parts)
    asked, cast = replace(asked, chosen=chosen_parts(asked.chosen, found), selected=selected), list[Actor]()
    for number, person in enumerate(people):
        character = builtin((person.body or DEFAULT_BODIES[(asked.seed + number) % 2]) if body is None else body)
        name = free_name(capitalised(person.name) or name_of(character.name), [actor.name for actor in cast])
        if rig and not number:
            character, name = rig.character, rig.armature.name
        beat = replace(asked, id=f"part{number}", actor=name, seed=asked.seed + SEEDS_APART * number)
        cast.append(Actor(replace(beat, left_handed=person.left_handed), character, ()))
    names = {person.key: actor.name for person, actor in zip(people, cast, strict=True)}
    return [replace(actor, deeds=person.among(names)) for person, actor in zip(people, cast, strict=True)]


def _where_it_stands(rig: Rig, room: Room) -> Stance | None:
    """An artist's rig sets out from where it was put, if one can stand there."""
    stance, plan = stance_of(read_pose(rig)), plan_of(room, rig.character)
    return stance if plan.clearance(stance.place) > plan.least else None
