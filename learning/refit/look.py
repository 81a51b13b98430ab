"""What someone keeps their eyes on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, unit
from ..body.goals.aim import EYES, HEAD, Face, LookAt
from ..body.goals.goal import Goal, Terms, satisfied
from ..body.pose import Posed
from ..body.skeleton import FORWARD
from ..geometry.rays import cast
from ..geometry.room import Placed
from ..geometry.scenery import Scenery
from ..geometry.transforms import to_local, to_world
from ..pigraphs.gaze import AVERTED, DROPPED, EDGE_ON, EYES_ALONE
from .situation import Prop, Situation, thing_at

TURN = 45.0  # per radian by which the face is further off than the eyes make up for
SHOWN = 8.0  # per radian that a watched prop is turned from the eyes
BESIDE = 0.1  # m before the point, within which something else does not hide it


@dataclass(frozen=True, eq=False)
class Look:
    """A goal: the face within an angle of a point, which the eyes turn the rest of the way to."""

    target: Floats  # in the world, or in the frame of the joint
    slack: float  # radians
    joint: int | None = None  # that carries the point
    thing: str | None = None  # the part of the room that it is on
    fronted: bool = False  # whether that was seen from its front

    def point(self, posed: Posed) -> Floats:
        return self.target if self.joint is None else posed.point(self.joint, self.target)

    def excess(self, posed: Posed) -> float:
        return angle_to(posed, self.point(posed)) - self.slack

    def terms(self, posed: Posed) -> Terms:
        errors, rows, _ = LookAt(self.point(posed), 1.0).terms(posed)
        chord, allowed = float(np.linalg.norm(errors)), 2 * np.sin(self.slack / 2)
        if chord <= allowed:
            return satisfied(posed)
        return Terms(np.array([chord - allowed]), (errors / chord @ rows)[None]).times(TURN)

    def showing(self, was: Posed, posed: Posed) -> list[Goal]:
        """The goal that keeps the same side of a watched prop to the eyes."""
        if not self.joint:
            return []
        before, now = (unit(each.point(HEAD, EYES) - self.point(each)) for each in (was, posed))
        return [Face(self.joint, before @ was.turns[self.joint], now, SHOWN)]

    def is_blocked(self, posed: Posed, scenery: Scenery) -> bool:
        """Whether something is in between, or the thing has turned its back."""
        things = {thing.part.name: thing for thing in scenery.room.things}
        if self.thing not in things:
            return False
        eyes = posed.point(HEAD, EYES)
        line, distance = unit(self.target - eyes), float(np.linalg.norm(self.target - eyes))
        hit = cast(scenery, eyes[None], line[None], max(distance - BESIDE, BESIDE))
        hidden = np.isfinite(hit.distance[0]) and scenery.room.things[hit.thing[0]] is not things[self.thing]
        return bool(hidden or (self.fronted and not _shows_front(things[self.thing], line)))


def angle_to(posed: Posed, point: Floats) -> float:
    line = unit(point - posed.point(HEAD, EYES))
    return float(np.arccos(np.clip(line @ posed.turns[HEAD] @ FORWARD, -1, 1)))


def pinned_look(was: Situation, point: Floats) -> Look:
    down = max(-unit(point - was.posed.point(HEAD, EYES))[2], 0) * max(was.posed.turns[HEAD][2, 2], 0)
    return Look(point, float(EYES_ALONE + DROPPED * down) * was.has_eyes)


def kept_look(was: Situation, moves: Mapping[str, Floats]) -> Look | None:
    """At the same spot of the same thing, wherever that is now. None if the artist has turned the head from it."""
    if was.eyeline is None or (angle := angle_to(was.posed, was.eyeline)) > AVERTED:
        return None
    props: dict[Placed, Prop] = {prop.placed(was.posed): prop for prop in was.props}
    thing = thing_at(was.eyeline, [*props, *(thing for thing in was.room.things if thing.part.name in was.used)])
    if thing is None or thing in props:
        joint = props[thing].joint if thing else HEAD
        return Look(to_local(was.posed.frame(joint), was.eyeline), angle, joint)
    point = to_world(moves.get(thing.part.name, np.eye(4)), was.eyeline)
    width, depth, _ = np.ptp(thing.part.mesh.bounds, axis=0)
    fronted = width > depth and _shows_front(thing, unit(was.eyeline - was.posed.point(HEAD, EYES)))
    return Look(point, max(angle, float(EYES_ALONE) * was.has_eyes), None, thing.part.name, bool(fronted))


def _shows_front(thing: Placed, line: Floats) -> bool:
    return bool(line @ thing.transform[:3, 1] > np.cos(EDGE_ON))
