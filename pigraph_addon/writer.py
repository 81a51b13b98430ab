"""A Take written into the open scene."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from bpy.types import Collection, Object

from ..learning.beat import spec_of
from ..learning.body.motion import Motion
from ..learning.geometry.room import FLOOR, Placed
from ..learning.take import Performance, Take
from . import tags
from .keys import action_of, retire
from .labels import write_labels
from .meshes import build_mesh
from .people import add_person, is_built_in
from .posing import Rig, check_obeyed, pose, restored_on_failure, standing_place
from .scene import all_or_nothing, in_units, metres_per_unit, new_collection, new_object, scene, view_layer
from .studio import add_floor


@dataclass(frozen=True)
class Written:
    """What a Take became."""

    people: tuple[Object, ...]  # the armature of each performance
    things: dict[str, Object]  # what was added, by the name of its Part
    notes: tuple[str, ...]  # sentences for the user


def write_take(
    take: Take, floor: float = 0.0, rigs: Mapping[str, Rig] | None = None, lay_floor: bool | None = None
) -> Written:
    """Add the people and what the room lacked, in a collection of their own.

    `rigs` holds, by beat id, armatures to pose in place of new ones. A floor is laid at the height `floor` if
    `lay_floor` says so, or by default if no object has that category.
    """
    rigs = rigs or {}
    added = [placed for performance in take.performances for placed in performance.added]
    if lay_floor is None:
        lay_floor = not any(other.get(tags.CATEGORY) == FLOOR for other in scene().objects)
    lay_floor = lay_floor and not any(placed.part.category == FLOOR for placed in added)
    actions = [action for rig in rigs.values() if (action := action_of(rig.armature))]
    with all_or_nothing(), ExitStack() as undo:
        for rig in rigs.values():
            undo.enter_context(restored_on_failure(rig.armature))
        things, cast = {}, dict(rigs)
        newcomers = [performance for performance in take.performances if performance.beat.id not in rigs]
        if added or newcomers or lay_floor:
            collection = new_collection("PiGraph " + " | ".join(spec_of(p.beat.actions) for p in take.performances))
            things = {placed.part.name: add_part(placed, collection) for placed in added}
            cast |= {p.beat.id: _new_rig(p, collection) for p in newcomers}
            if lay_floor:
                _lay_floor(collection, floor)
        for performance in take.performances:
            _play(cast[performance.beat.id], performance.motion, floor)
    notes = tuple(note for action in actions if (note := retire(action)))
    return Written(tuple(cast[performance.beat.id].armature for performance in take.performances), things, notes)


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
    return added


def _new_rig(performance: Performance, collection: Collection) -> Rig:
    character = performance.character
    return Rig(add_person(performance.beat.actor or character.name, character, collection), character, np.eye(4))


def _play(rig: Rig, motion: Motion, floor: float) -> None:
    """A built-in person's armature goes to where they are, so that it is a handle to move them by."""
    if is_built_in(rig.armature):
        rig.armature.matrix_world = in_units(standing_place(motion, floor) @ rig.to_character)
    pose(rig, motion)
    check_obeyed(rig, motion)


def _lay_floor(collection: Collection, height: float) -> None:
    floor = add_floor(collection, height)
    if metres_per_unit() != 1:
        view_layer().update()
        floor.matrix_world = in_units(np.array(floor.matrix_world))
