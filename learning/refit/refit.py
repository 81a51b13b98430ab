"""A pose carried by its furniture and solved again; and a new take bent to its pins."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..beat import EYES
from ..body import joints
from ..body.pose import Pose, Posed
from ..errors import PiGraphError
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.scenery import Scenery
from ..geometry.transforms import to_local, to_world, upright
from ..take import Performance
from .carry import about, carried, carries, is_rigid
from .look import kept_look, pinned_look
from .pins import Pins, limb_pins
from .settle import ELSEWHERE, Settled, settle
from .situation import Prop, Situation, posed_as
from .task import Task
from .ties import ties_of
from .verdict import Verdict, is_unchanged, verdict_on

AT_EASE = 60.0  # a strain above which another way to carry the pose is worth trying


class Refitted(NamedTuple):
    posed: Posed
    eyeline: Floats | None
    verdict: Verdict
    strain: float


def refitted(
    was: Situation, room: Room, moves: Mapping[str, Floats], pins: Pins, guide: Floats | None = None
) -> Refitted:
    """The best way to keep a pose in the room as it is now.

    `moves` (4, 4) take parts from where they were. `guide` holds the angles of another pose that kept the pins.
    """
    ties, limbs, scenery = ties_of(was), limb_pins(pins), Scenery(room)
    look = pinned_look(was, np.asarray(pins[EYES], float)) if EYES in pins else kept_look(was, moves)
    tried: list[Refitted] = []
    for carry in carries(was, ties, moves, room.floor, limbs, look):
        tried.append(_solved(Task(was, ties, scenery, moves, carry, limbs, look, guide)))
        if tried[-1].verdict.sound and tried[-1].strain < AT_EASE:
            break
    return min(tried, key=lambda each: (bool(each.verdict.fault), len(each.verdict.doubts), each.strain))


def _solved(task: Task) -> Refitted:
    """A limb that cannot get round the body to its pin may get there through it, and come out on the right side."""
    settled = Settled(task.start, 0.0, {})
    if not (is_unchanged(task) and (verdict := verdict_on(task, settled)).sound):
        verdict = verdict_on(task, settled := settle(task, through_the_body=False))
    if verdict.fault and task.pins:
        verdict = verdict_on(task, settled := settle(replace(task, guide=None), through_the_body=True))
    return Refitted(settled.posed, task.look.point(settled.posed) if task.look else None, verdict, settled.strain)


def as_it_was(room: Room, moves: Mapping[str, Floats], floor: float) -> Room:
    """The room before its parts were moved."""
    things = (
        _moved_back(thing, moves[thing.part.name]) if thing.part.name in moves else thing for thing in room.things
    )
    return replace(room, things=tuple(things), floor=floor)


def pinned(performance: Performance, room: Room, pins: Pins, earlier: Posed, has_eyes: bool) -> Performance:
    """A new take, with its props, bent to the pins. Someone who touches only the floor stands where they stood."""
    posed = posed_as(performance.character, performance.motion)
    held = {
        t: joints.INDEX[performance.held[t.part.name]] for t in performance.added if t.part.name in performance.held
    }
    props = {thing: Prop.held(thing, joint, posed) for thing, joint in held.items()}
    room = room.having(*(thing for thing in performance.added if thing not in props))
    was = Situation(posed, room, performance.used, tuple(props.values()), performance.eyeline, has_eyes)
    if all(tie.thing == FLOOR or tie.thing not in was.used for tie in ties_of(was)):
        was = _standing_at(was, earlier.pose)
    kept = all(pin.miss(earlier) < ELSEWHERE for pin in limb_pins(pins))
    posed, eyeline, verdict, _ = refitted(was, room, {}, pins, earlier.pose.angles if kept else None)
    if not verdict.sound:
        raise PiGraphError(f"{performance.beat.actor!r} cannot keep their pins: {verdict.fault or verdict.doubts[0]}.")
    added = tuple(props[thing].placed(posed) if thing in props else thing for thing in performance.added)
    scores = performance.scores | {"penetration": verdict.penetration, "gap": verdict.gap}
    return replace(performance, motion=posed.pose.motion(), added=added, scores=scores, eyeline=eyeline)


def _standing_at(was: Situation, earlier: Pose) -> Situation:
    pose = was.posed.pose
    carry = upright((earlier.root - pose.root) * (1, 1, 0), 0) @ about(pose.root, earlier.heading - pose.heading)
    posed, look = Posed(was.posed.character, carried(pose, carry)), kept_look(was, {})
    return replace(was, posed=posed, eyeline=look.point(posed) if look else None)


def _moved_back(thing: Placed, move: Floats) -> Placed:
    back = np.linalg.pinv(move) @ thing.transform
    if is_rigid(move):
        return replace(thing, transform=back)
    frame, mesh = upright(back[:3, 3], float(np.arctan2(-back[0, 1], back[1, 1]))), thing.part.mesh
    part = replace(thing.part, mesh=Mesh(to_local(frame, to_world(back, mesh.vertices)), mesh.faces))
    return replace(thing, part=part, transform=frame)
