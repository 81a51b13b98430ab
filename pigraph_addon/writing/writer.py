"""A Take written into the open scene."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from bpy.types import Collection, Object

from ...learning.beat import spec_of
from ...learning.body.character import Character
from ...learning.body.joints import INDEX, PARENTS
from ...learning.geometry.room import FLOOR, Placed
from ...learning.take import Performance, Take
from .. import tags
from ..camera.studio import add_floor
from ..characters.eyes import aim_eyes, following
from ..characters.outfits import dressed, free_outfit
from ..characters.people import add_person, is_built_in
from ..characters.posing import Rig, check_obeyed, frames_of, pose, restored_on_failure, standing_place
from ..reading.labels import write_labels
from ..scene import all_or_nothing, in_units, metres_per_unit, new_collection, new_object, scene, view_layer
from .belongings import stamp
from .keys import action_of, retire
from .meshes import build_mesh
from .moving import Own, key_added, key_own, moved_objects

# The custom properties of a library's model, by the keys of `Part.credit`. What the library does not say is empty.
CREDITS = {"author": "pigraph_author", "licence": "pigraph_licence", "source": "pigraph_source"}


@dataclass(frozen=True)
class Written:
    """What a Take became."""

    people: tuple[Object, ...]  # the armature of each performance
    things: tuple[dict[str, Object], ...]  # what was added for each, by the name of its Part
    collection: Collection | None  # where they are; None if nothing was added
    notes: tuple[str, ...]  # sentences for the user
    keyed: tuple[Object, ...] = ()  # the artist's objects that were given keys


def write_take(
    take: Take,
    floor: float = 0.0,
    rigs: Mapping[str, Rig] | None = None,
    lay_floor: bool | None = None,
    collection: Collection | None = None,
    originals: Mapping[bytes, tuple[Object, Placed]] | None = None,
    own: Own | None = None,
) -> Written:
    """Add the people and what the room lacked, to `collection` or to a new one.

    `rigs` holds, by beat id, armatures to pose in place of new ones. A floor is laid at the height `floor` if
    `lay_floor` says so, or by default if no object has that category. `originals` are the scene's own objects by the
    keys of their parts; a part that is one of them is added as its copy. `own` are the objects of the room's parts that
    have tracks. Keys start at the current frame.
    """
    rigs = rigs or {}
    added = [placed for performance in take.performances for placed in performance.added]
    if lay_floor is None:
        lay_floor = not any(other.get(tags.CATEGORY) == FLOOR for other in scene().objects)
    lay_floor = lay_floor and not any(placed.part.category == FLOOR for placed in added)
    actions = [action for rig in rigs.values() if (action := action_of(rig.armature))]
    moves = moved_objects(take.tracks, (placed.part.name for placed in added), own or {})
    with all_or_nothing(), ExitStack() as undo:
        for rig in rigs.values():
            undo.enter_context(restored_on_failure(rig.armature))
        things: list[dict[str, Object]] = [{} for _ in take.performances]
        cast = dict(rigs)
        newcomers = [performance for performance in take.performances if performance.beat.id not in rigs]
        if added or newcomers or lay_floor:
            name = "PiGraph " + " | ".join(spec_of(p.beat.actions) for p in take.performances)
            collection = collection or new_collection(name.strip())
            things = [
                {each.part.name: _add(each, collection, originals or {}) for each in p.added} for p in take.performances
            ]
            cast |= {p.beat.id: new_rig(p.beat.actor, p.character, collection) for p in newcomers}
            if lay_floor:
                _lay_floor(collection, floor)
        if take.tracks:
            frames = frames_of(take.performances[0].motion, scene().frame_current)
            key_added(take.tracks, {name: each for made in things for name, each in made.items()}, own or {}, frames)
            key_own(moves, frames, undo)
        for performance, made in zip(take.performances, things, strict=True):
            rig = cast[performance.beat.id]
            _play(rig, performance, floor)
            for name, joint in performance.held.items():
                _attach(made[name], rig, joint)
            for thing in made.values():
                stamp(thing)
    notes = tuple(note for action in actions if (note := retire(action)))
    return Written(
        tuple(cast[p.beat.id].armature for p in take.performances), tuple(things), collection, notes, tuple(moves)
    )


def _add(placed: Placed, collection: Collection, originals: Mapping[bytes, tuple[Object, Placed]]) -> Object:
    """A copy of the user's prop shares its mesh, and so keeps its materials and their mapping."""
    source, standing = originals.get(placed.part.key, (None, placed))
    if source is None or placed.part.look or source.type != "MESH" or source.children or source.modifiers:
        return add_part(placed, collection)
    added = new_object(source.name, source.data, collection)
    added.matrix_world = in_units(placed.transform @ np.linalg.inv(standing.transform)) @ source.matrix_world
    added[tags.CATEGORY] = placed.part.category
    return added


def add_part(placed: Placed, collection: Collection) -> Object:
    """One rigid thing, with its category and labels."""
    part = placed.part
    name = (part.category or part.name).capitalize()
    mesh = build_mesh(name, part.mesh, part.look)
    if part.labels:
        write_labels(mesh, part.labels)
    added = new_object(name, mesh, collection)
    added.matrix_world = in_units(placed.transform)
    if part.category:
        added[tags.CATEGORY] = part.category
    for fact, key in CREDITS.items() if part.credit else ():
        added[key] = part.credit.get(fact, "")
    return added


def new_rig(name: str, character: Character, collection: Collection) -> Rig:
    """A built-in person at rest, in clothes of a colour that no one else of that body has."""
    outfit = free_outfit(character.name)
    armature = add_person(name or character.name, dressed(character, outfit), collection)
    armature[tags.OUTFIT] = outfit
    for made in (armature, *armature.children):
        stamp(made)
    return Rig(armature, character, np.eye(4))


def _attach(prop: Object, rig: Rig, joint: str) -> None:
    """Parent a prop where it is, to the joint's bone or else to the nearest above it that the rig has."""
    number = INDEX[joint]
    while rig.character.bones[number] is None:
        number = PARENTS[number]
    world = prop.matrix_basis.copy()
    prop.parent, prop.parent_type, prop.parent_bone = rig.armature, "BONE", str(rig.character.bones[number])
    view_layer().update()
    prop.matrix_world = world


def _play(rig: Rig, performance: Performance, floor: float) -> None:
    """A built-in person's armature goes to where they are, so that it is a handle to move them by."""
    motion, eyeline = performance.motion, performance.eyeline
    if is_built_in(rig.armature):
        rig.armature.matrix_world = in_units(standing_place(motion, floor) @ rig.to_character)
    pose(rig, motion, turns=following(rig, motion, eyeline, performance.blinks) if len(motion) > 1 else None, thin=True)
    check_obeyed(rig, motion)
    if len(motion) == 1:
        aim_eyes(rig, eyeline)


def _lay_floor(collection: Collection, height: float) -> None:
    floor = add_floor(collection, height)
    if metres_per_unit() != 1:
        view_layer().update()
        floor.matrix_world = in_units(np.array(floor.matrix_world))
