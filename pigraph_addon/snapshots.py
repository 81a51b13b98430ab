"""Staging people in the open scene, and taking one of them again."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from bpy.types import Object

from ..learning.beat import Beat
from ..learning.body.builtin import builtin
from ..learning.body.character import Character
from ..learning.catalog.library import Catalog
from ..learning.errors import PiGraphError, unknown
from ..learning.geometry.room import FLOOR, PERSON, Room
from ..learning.language.spec import parse
from ..learning.staging import stage
from . import tags
from .beats import SavedBeat, latest_person, read_beat, save_beat, staged_people
from .models import open_model
from .oddities import oddities
from .posing import Rig
from .results import Staged
from .rigs import read_rig
from .rooms import read_set
from .scene import object_mode, scene
from .shapes import is_switched_on
from .skins import armature_of
from .writer import write_take

DEFAULT_BODIES = ("man", "woman")
SEEDS_TRIED = 3  # by another take, which one seed that finds no place would otherwise stop for good
SEEDS_APART = 1000  # between the people of one text, so that further takes of one never repeat the next one's pose


def snapshot(
    text: str,
    seed: int = 0,
    model: Path | str | None = None,
    library: Path | str | None = None,
    body: str | None = None,
    rig: Object | str | None = None,
) -> Staged:
    """Pose the people of a text on the furniture that is there, and add what is missing.

    `rig` is an armature, or its name, that plays the first of them. With no `body` the seed picks a man or a woman.
    """
    if not isinstance(seed, Integral) or seed < 0:
        raise PiGraphError(f"The seed {seed!r} is not a whole number from zero up.")
    people = parse(text)
    bodies = [builtin(DEFAULT_BODIES[(seed + n) % 2] if body is None else body) for n in range(len(people))]
    first = 1 + max((read_beat(armature).order for armature in staged_people()), default=0)
    paths = [None if path is None else str(Path(path).absolute()) for path in (model, library)]
    with object_mode():
        own = None if rig is None else read_rig(_unlocked(_armature(rig)))
        cast: list[tuple[SavedBeat, Character | Rig]] = []
        for number, (person, character) in enumerate(zip(people, bodies, strict=True)):
            player = own if own and number == 0 else None
            actor = player.armature.name if player else character.name.replace("_", " ").capitalize()
            beat = Beat(f"beat{first + number}", actor, person.pairs, int(seed) + SEEDS_APART * number, person.source)
            cast.append((SavedBeat(beat, first + number, (), *paths), player or character))
        return _stage(cast)


def another_take(person: Object | str | None = None, model: Path | str | None = None) -> Staged:
    """Pose one staged person again with the next seed, on the same furniture. By default it is the latest one.

    `model` takes the place of the one that they were staged with.
    """
    if not (chosen := latest_person() if person is None else person):
        raise PiGraphError("No one has been staged.")
    if not tags.has(armature := _armature(chosen), tags.BEAT):
        raise PiGraphError(f"{armature.name!r} has not been staged.")
    saved = read_beat(_unlocked(armature))
    if model is not None:
        saved = replace(saved, model=str(Path(model).absolute()))
    with object_mode():
        rig = read_rig(armature)
        takes = [replace(saved, beat=replace(saved.beat, seed=saved.beat.seed + n + 1)) for n in range(SEEDS_TRIED)]
        for take in takes[:-1]:
            with suppress(PiGraphError):
                return _stage([(take, rig)])
        return _stage([(takes[-1], rig)])


def _stage(cast: list[tuple[SavedBeat, Character | Rig]]) -> Staged:
    """The beats share one model and one library."""
    asked = cast[0][0]
    model = None if asked.model is None else open_model(asked.model)
    catalog = Catalog(None if asked.library is None else Path(asked.library))
    rigs = {saved.beat.id: player for saved, player in cast if isinstance(player, Rig)}
    posed = [rig.armature for rig in rigs.values()]
    nouns = {action.noun for saved, _ in cast for action in saved.beat.actions}
    found = read_set(nouns, keep=lambda owner, _: owner not in posed)
    players = [(saved.beat, player.character if isinstance(player, Rig) else player) for saved, player in cast]
    take = stage(players, _only(found.room, asked.uses), model, catalog)
    kept = {thing.part.category for thing in found.room.things if thing.part.name in asked.uses}
    if any(placed.part.category in kept for performance in take.performances for placed in performance.added):
        raise PiGraphError(f"{asked.beat.actor!r} has no other place on {', '.join(asked.uses)}.")
    written = write_take(take, found.room.floor, rigs, lay_floor=not found.has_floor)
    for (saved, _), performance, armature in zip(cast, take.performances, written.people, strict=True):
        uses = tuple(written.things[name].name if name in written.things else name for name in performance.used)
        save_beat(armature, replace(saved, uses=uses))
    scores = tuple(dict(performance.scores) for performance in take.performances)
    used = {name for performance in take.performances for name in performance.used}
    odd = [note for thing in found.room.things if thing.part.name in used for note in oddities(thing.part)]
    report = (*take.report, *odd, *found.notes, *written.notes)
    return Staged(written.people, tuple(written.things.values()), scores, report)


def _only(room: Room, uses: tuple[str, ...]) -> Room:
    """The room with the other things of the same kinds as mere obstacles, so that no one changes seats."""
    kinds = {thing.part.category for thing in room.things if thing.part.name in uses} - {None, FLOOR, PERSON}
    things = (
        replace(thing, part=replace(thing.part, category=None, labels=None))
        if thing.part.category in kinds and thing.part.name not in uses
        else thing
        for thing in room.things
    )
    return replace(room, things=tuple(things))


def _armature(named: Object | str) -> Object:
    """An armature, from itself, its name, or a mesh that it moves."""
    name = named if isinstance(named, str) else named.name
    source = scene().objects.get(name)
    if source is None:
        raise unknown("rig", name, (other.name for other in scene().objects if other.type == "ARMATURE"))
    armature = source if source.type == "ARMATURE" else armature_of(source)
    if armature is None:
        raise PiGraphError(f"{source.name!r} is not an armature.")
    if armature.library:
        raise PiGraphError(f"{armature.name!r} is linked from another file. Make a library override of it first.")
    if not is_switched_on(armature):
        raise PiGraphError(f"{armature.name!r} is disabled in the viewport, or its collection is excluded.")
    if tags.has(armature, tags.TRACK):
        raise PiGraphError(f"{armature.name!r} plays an imported track, which a pose would replace.")
    return armature


def _unlocked(armature: Object) -> Object:
    if tags.has(armature, tags.BEAT) and read_beat(armature).beat.locked:
        raise PiGraphError(f"{armature.name!r} is locked. Unlock it to pose it again.")
    return armature
