"""A Take written into the open scene."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from bpy.types import Collection, Object

from ..learning.beat import spec_of
from ..learning.geometry.mesh import Look
from ..learning.geometry.room import FLOOR, Placed
from ..learning.take import Performance, Take
from . import tags
from .labels import write_labels
from .meshes import build_mesh
from .people import PLAIN, add_person
from .posing import Rig, pose, standing_place
from .scene import all_or_nothing, in_units, metres_per_unit, new_collection, new_object, scene, view_layer
from .studio import add_floor


@dataclass(frozen=True)
class Written:
    """What a Take became."""

    people: tuple[Object, ...]  # the armature of each performance
    things: dict[str, Object]  # what was added, by the name of its Part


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
    with all_or_nothing():
        things, cast = {}, dict(rigs)
        newcomers = [performance for performance in take.performances if performance.beat.id not in rigs]
        if added or newcomers or lay_floor:
            collection = new_collection("PiGraph " + " | ".join(spec_of(p.beat.actions) for p in take.performances))
            things = {placed.part.name: add_part(placed, collection) for placed in added}
            cast |= {p.beat.id: _new_rig(p, floor, collection) for p in newcomers}
            if lay_floor:
                _lay_floor(collection, floor)
        for performance in take.performances:
            pose(cast[performance.beat.id], performance.motion)
    return Written(tuple(cast[performance.beat.id].armature for performance in take.performances), things)


def add_part(placed: Placed, collection: Collection) -> Object:
    """One rigid thing, with its category and labels."""
    part = placed.part
    name = (part.category or part.name).capitalize()
    mesh = build_mesh(name, part.mesh, part.look or Look((PLAIN,), np.zeros(len(part.mesh.faces), int)))
    if part.labels:
        write_labels(mesh, part.labels)
    added = new_object(name, mesh, collection)
    added.matrix_world = in_units(placed.transform)
    if part.category:
        added[tags.CATEGORY] = part.category
    return added


def _new_rig(performance: Performance, floor: float, collection: Collection) -> Rig:
    character = performance.character
    armature = add_person(performance.beat.actor or character.name, character, collection)
    armature.matrix_world = in_units(standing_place(performance.motion, floor))
    return Rig(armature, character, np.eye(4))


def _lay_floor(collection: Collection, height: float) -> None:
    floor = add_floor(collection, height)
    if metres_per_unit() != 1:
        view_layer().update()
        floor.matrix_world = in_units(np.array(floor.matrix_world))
