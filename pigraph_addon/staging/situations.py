"""A staged person as they are posed now, in the room as it was when their take was made."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.pose import Posed
from ...learning.geometry.transforms import to_world
from ...learning.refit.carry import carried, following
from ...learning.refit.refit import as_it_was
from ...learning.refit.situation import Prop, Situation, posed_as, thing_at
from ..characters.animation import read_pose
from ..characters.people import is_built_in
from ..characters.posing import Rig
from ..reading.rooms import Set
from ..reading.shapes import lineage
from .beats import SavedBeat
from .uses import own_parts, seats_among, used_things
from .whereabouts import moves_since, own_move


@dataclass(frozen=True, eq=False)
class Predicament:
    was: Situation
    found: Set  # as it is now, without them and their props
    moves: dict[str, Floats]  # by the name of each part that has moved


def predicament_of(rig: Rig, saved: SavedBeat, found: Set) -> Predicament:
    person, then = rig.armature, saved.whereabouts
    posed, moved = _as_posed(rig), moves_since(then)
    held = [thing for thing in found.room.things if thing.support == person.name]
    carriers = {thing: _carrier(rig, found.objects[thing.part.name]) for thing in held}
    props = tuple(Prop.held(thing, joint, posed) for thing, joint in carriers.items() if joint is not None)
    used = tuple(thing.part.name for thing in used_things(person, found))
    moves = {name: move for source, move in moved.items() for name in _parts(source, found)}
    eyeline = None if then.eyeline is None else np.array(then.eyeline)
    found = found.without([person])
    room = as_it_was(found.room, moves, found.room.floor if then.floor is None else then.floor)
    if eyeline is not None:  # on a prop, it has gone with the artist's changes to the arm
        points = (to_world(moves.pop(t.part.name, np.eye(4)), eyeline) for t in held)
        eyeline = next((point for point, t in zip(list(points), held, strict=True) if thing_at(point, [t])), eyeline)
    moves = {thing.part.name: moves[thing.part.name] for thing in room.things if thing.part.name in moves}
    seats = [seat.part.name for seat in seats_among(list(found.room.things), person) if seat.part.name in used]
    back = _way_back(posed, own_move(person, then), [moves[name] for name in seats or used if name in moves])
    if eyeline is not None and thing_at(eyeline, held):
        eyeline = to_world(back, eyeline)
    posed = Posed(posed.character, carried(posed.pose, back))
    return Predicament(Situation(posed, room, used, props, eyeline, is_built_in(person)), found, moves)


def _as_posed(rig: Rig) -> Posed:
    """A joint that the artist has turned past its limit may stay there."""
    posed = posed_as(rig.character, read_pose(rig))
    limits, angles = rig.character.limits, posed.pose.angles
    wider = np.stack([np.minimum(limits[..., 0], angles), np.maximum(limits[..., 1], angles)], axis=-1)
    return Posed(
        replace(rig.character, limits=np.where(np.ptp(limits, axis=-1)[..., None] > 0, wider, limits)), posed.pose
    )


def _carrier(rig: Rig, prop: Object) -> int | None:
    bone = next((link.parent_bone for link in lineage(prop) if link.parent == rig.armature), None)
    return rig.joints_by_bone.get(bone) if bone else None


def _parts(source: Object, found: Set) -> list[str]:
    """With those that are cut from it, as from a scan."""
    return [*own_parts(source, found), *(name for name in found.names_of(source) if name not in found.objects)]


def _way_back(posed: Posed, own: Floats, moves: list[Floats]) -> Floats:
    """If the artist moved the person together with their furniture, the transform that undoes it."""
    root, heading = posed.pose.root, posed.pose.heading
    before = to_world(np.linalg.pinv(own), root)
    for move in moves:
        if np.abs(own - move)[:3, :3].max() + np.linalg.norm(to_world(move, before) - root) < (
            np.abs(own - np.eye(4))[:3, :3].max() + np.linalg.norm(before - root)
        ):
            return following(np.linalg.pinv(move), root, heading)
    return np.eye(4)
