"""Teaching an action by a pose in the open scene."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from bpy.types import Object

from ...learning.beat import Action, spec_of
from ...learning.errors import PiGraphError
from ...learning.geometry.room import FLOOR, PERSON, Placed
from ...learning.model import save_model
from ...learning.teaching import Example, object_of, taught
from .. import tags
from ..characters.animation import read_pose
from ..characters.armatures import object_called, person_meant
from ..characters.posing import Rig
from ..characters.rigs import read_rig
from ..characters.skins import is_prop
from ..model_files import open_model, own_model
from ..reading.categories import words_in
from ..reading.nouns import FURNITURE
from ..reading.oddities import oddities
from ..reading.rooms import Set, read_set
from ..reading.shapes import lineage
from ..results import Learned
from ..scene import object_mode
from ..texts import noun_meant, vocabulary
from .lessons import read_lesson


def teach(
    action: str,
    model: Path | str,
    person: Object | str | None = None,
    on: Object | str | None = None,
    noun: str | None = None,
) -> Learned:
    """Add the pose that someone is in to a model file, which is created if it is not there.

    `action` is a verb, or a spec of one or more pairs. A verb is done to the object `on`, by default the one that is
    touched. `noun` says what that is; it is then tagged so, if its name does not say the same.
    """
    path = own_model(model)
    known = open_model(path) if path.exists() else None
    words = vocabulary(path if known else None)
    verb, pairs = read_lesson(action, words)
    noun = noun_meant(noun or "", words) or None
    with object_mode(), ExitStack() as undo:
        rig, notes = read_rig(person_meant(person, "to learn from")), list[str]()
        # The artist's `Mug` is taught as a cup, which is what a sentence about a mug will ask for.
        said = {*words_in([action]), *FURNITURE} - {"seat"}
        aliases = {word: meant for word in said if (meant := noun_meant(word, words)) != word}
        nouns = {*words.nouns, *(pair.noun for pair in pairs), *filter(None, [noun])}
        found, example = _example(rig, nouns, aliases)
        picked = None if on is None else object_called(on)
        if picked and picked.parent == rig.armature and picked.parent_type == "BONE" and not is_prop(picked):
            # Until it is tagged, it counts as something that they wear.
            if not (wanted := noun or _only(_lacking(pairs, found))):
                raise _what_is(picked.name)
            notes.append(undo.enter_context(_tagged(picked, wanted)))
            rig = read_rig(rig.armature)
            found, example = _example(rig, nouns, aliases)
        if picked:
            thing = _thing_of(picked, found)
        else:
            nameless = (thing for thing in example.touched if thing.part.category is None)
            thing = object_of(example) if verb else next(nameless, None)
        wanted = _noun_for(thing, noun, pairs, found, picked=on is not None)
        if thing and wanted and wanted != thing.part.category:
            if thing.part.name not in found.objects:
                raise PiGraphError(f"{thing.part.name!r} is part of a scan, and cannot be tagged as a {wanted}.")
            notes.append(undo.enter_context(_tagged(found.objects[thing.part.name], wanted)))
            found, example = _example(rig, nouns, aliases)
        if verb and thing and not wanted:
            raise _what_is(thing.part.name)
        pairs, example = pairs or (Action(verb, str(wanted)),), _with_only(example, thing, wanted)
        learned, report = taught(known, example, pairs)
        save_model(learned, path)
    notes += [note for thing in example.touched for note in oddities(thing.part)]
    if known is None or spec_of(pairs) not in known.pigraphs:
        hides = spec_of(pairs) in open_model(None).pigraphs
        notes += [f"With this model, it takes the place of the starter's {spec_of(pairs)}."] * hides
    return Learned(path, tuple(learned.pigraphs), (*report, *notes))


def _example(rig: Rig, nouns: set[str], aliases: dict[str, str]) -> tuple[Set, Example]:
    found = read_set(nouns, keep=lambda _, category: category != PERSON, aliases=aliases, by_shape=False)
    return found, Example(rig.character, read_pose(rig), found.room)


def _thing_of(picked: Object, found: Set) -> Placed | None:
    """What an object is a piece of. None is the floor."""
    things = {found.objects[t.part.name]: t for t in found.room.things if t.part.name in found.objects}
    line = list(lineage(picked))
    if thing := next((things[source] for source in line if source in things), None):
        return None if thing.part.category == FLOOR else thing
    if picked in found.objects.values():  # flat on the ground
        return None
    raise PiGraphError(f"{picked.name!r} is not an object to pose on: it is hidden, or a person, a scan or no mesh.")


def _noun_for(
    thing: Placed | None, noun: str | None, pairs: tuple[Action, ...], found: Set, picked: bool
) -> str | None:
    """What a thing is: as the user says; or the one noun of the spec that nothing answers to; or as it is named."""
    if noun or thing is None:
        return noun or FLOOR
    named, lacking = {pair.noun for pair in pairs} - {FLOOR}, _lacking(pairs, found)
    if picked and not lacking and thing.part.category is None:
        lacking = named
    return thing.part.category if thing.part.category in named else _only(lacking) or thing.part.category


def _lacking(pairs: tuple[Action, ...], found: Set) -> set[str]:
    return {pair.noun for pair in pairs} - {FLOOR, *(thing.part.category for thing in found.room.things)}


def _only(nouns: set[str]) -> str | None:
    return min(nouns) if len(nouns) == 1 else None


def _what_is(name: str) -> PiGraphError:
    return PiGraphError(f"What is {name!r}? Give its noun, such as chair.")


def _with_only(example: Example, chosen: Placed | None, noun: str | None) -> Example:
    """Others of the chosen thing's kind are mere obstacles."""
    if chosen is None:
        return example
    things = (
        replace(thing, part=replace(thing.part, category=None, labels=None))
        if thing.part.category == noun and thing.part.name != chosen.part.name
        else thing
        for thing in example.room.things
    )
    return replace(example, room=replace(example.room, things=tuple(things)))


@contextmanager
def _tagged(source: Object, noun: str) -> Iterator[str]:
    """Tag the artist's object, so that it serves as that noun from now on; unless the block fails."""
    if source.library:
        raise PiGraphError(f"{source.name!r} is linked from another file, and cannot be tagged as a {noun}.")
    before = {key: source.get(key) for key in (tags.CATEGORY, tags.FRONT_BY_SHAPE)}
    if noun in FURNITURE and not tags.has(source, tags.CATEGORY):
        source[tags.FRONT_BY_SHAPE] = True
    source[tags.CATEGORY] = noun
    try:
        yield f"{source.name!r} is tagged as a {noun} from now on."
    except BaseException:
        for key, value in before.items():
            source.pop(key, None)
            if value is not None:
                source[key] = value
        raise
