"""Brings a hand to its work: on to something that stays where it is, or round a prop that it then carries."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body import regions
from ..body.goals.aim import Face
from ..body.goals.collision import KeepOutOfRoom, KeepOutOfSkin
from ..body.goals.contact import Reach, Rest
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.hand import PALM, Hand, hand_of
from ..body.pose import Posed
from ..body.solver import freedom_of, solve
from ..geometry.field import field_of
from ..geometry.room import Part, Placed
from ..geometry.scenery import Moved, Scenery, Union
from ..geometry.surfels import Shell
from ..geometry.transforms import to_local, to_world
from .arm import Arm
from .close_fingers import closed
from .fit_props import carrying, clearing, pivot_of
from .hand_place import anchor_on, hand_frame, leading, learned_point, opened, spun
from .handling import HEAD, Grip
from .marks import forearm_rests
from .obstruction import obstructs
from .setting import Setting

ON_THE_SPOT, PRESS = 130.0, 220.0  # per metre along the surface, and towards it
SOLID = 600.0  # per metre of a prop in a finger
WRAPPED, POINTING = 20.0, 7.0  # per radian that a hand is off its turn: round a thing, or with only fingertips on it
AT_WORK = 1.5  # times the spreads of an arm at rest
STEADY = 0.45  # times those of the fingers, once they are closed
FORGIVEN = 0.4  # of the cost: an arm that works strays from its posture by design
GRAZING = 0.002  # m; a prop that is nearer to the furniture cuts it
TOUCHING, ASTRAY = 0.009, 0.05  # m from the surface, and from the spot, past which a grip has failed


class Gripped(NamedTuple):
    posed: Posed
    cost: float
    setting: Setting  # with the prop, if the hand took one up
    missed: tuple[str, ...]


def fit_grips(arm: Arm, posed: Posed, props: Mapping[str, Part]) -> Gripped:
    """`props` are the models of what is held. One that the setting does not have yet is taken up by this hand."""
    hand, grips = hand_of(posed.character, arm.side), [grip for grip in arm.posture.grips if grip.side == arm.side]
    grip = next((g for g in grips if g.noun in props and g.noun not in arm.setting.things and not g.tool), None)
    if grip is None:
        grip = next((each for each in grips if each.noun in arm.setting.things and not each.tool), None)
        return _lay_on(arm, hand, posed, grip) if grip else Gripped(posed, 0.0, arm.setting, (grips[0].noun,))
    part, hold = spun(props[grip.noun], grip), arm.posture.hold(grip.noun)
    assert hold is not None
    grasp = hand_frame(hand, part, grip, learned_point(part, grip)[0])
    use = next((each for each in grips if each.tool == grip.noun and each.noun in arm.setting.things), None)
    tip = to_local(grasp, pivot_of(part, hold, arm.posture))
    if use is None:
        (reach, turns), obstacles = carrying(arm, hand, posed, part, hold, grasp), clearing(arm, hand, part, grasp)
    else:
        (reach, turns), obstacles = _touching_with(arm.setting.things[use.noun], hand, posed, use, tip), []
    posed, cost = _solve_arm(arm, hand, posed, grip.shape, [reach, *turns], obstacles)
    setting = arm.setting.holding(grip.noun, Placed(part, posed.frame(hand.joint) @ np.linalg.inv(grasp)), hand.joint)
    thing = setting.things[grip.noun]
    posed, gap = _close(replace(arm, setting=setting), hand, posed, grip, thing)
    exact = use is not None or hold.kind == HEAD  # elsewhere a prop may be wherever the hand is at ease
    astray = exact and np.linalg.norm(posed.point(hand.joint, reach.offset) - reach.target) > ASTRAY
    loose = gap > TOUCHING or (use is None and obstructs(thing, arm.setting, apart=GRAZING))
    missed = [grip.noun] * loose + [(use or grip).noun] * bool(astray)
    return Gripped(posed, cost, setting, tuple(missed))


def _touching_with(thing: Placed, hand: Hand, posed: Posed, grip: Grip, tip: Floats) -> tuple[Reach, list[Goal]]:
    point = anchor_on(thing, grip, posed)
    distance, normal = field_of(thing.part).nearest((point + 0.03 * grip.normal)[None], 0.1)
    point = point + 0.03 * grip.normal - (distance[0] - 0.001) * normal[0] if np.isfinite(distance[0]) else point
    reach = Reach(hand.joint, tip, to_world(thing.transform, point), ON_THE_SPOT * np.eye(3))
    return reach, _turned(hand, thing.transform[:3, :3] @ grip.turn, POINTING)


def _turned(hand: Hand, turn: Floats, weight: float) -> list[Goal]:
    return [Face(hand.joint, np.eye(3)[axis], turn[:, axis], weight * share) for axis, share in ((0, 1), (2, 0.6))]


def _lay_on(arm: Arm, hand: Hand, posed: Posed, grip: Grip) -> Gripped:
    thing, anchor = arm.setting.things[grip.noun], hand.anchor(grip.shape, grip.touching)
    frame = thing.transform @ hand_frame(hand, thing.part, grip, anchor_on(thing, grip, posed))
    target, wraps = to_world(frame, anchor), grip.touching[PALM] or not grip.normal.any()
    aims: list[Goal] = [
        Reach(hand.joint, anchor, target, ON_THE_SPOT * np.eye(3)),
        *_turned(hand, frame[:3, :3], WRAPPED if wraps else POINTING),
    ]
    posed, cost = _solve_arm(arm, hand, posed, opened(grip), aims, [], wraps)
    posed, gap = _close(arm, hand, posed, grip, thing)
    missed = gap > TOUCHING or np.linalg.norm(posed.point(hand.joint, anchor) - target) > 2 * ASTRAY
    return Gripped(posed, cost, arm.setting, (grip.noun,) * bool(missed))


def _solve_arm(
    arm: Arm, hand: Hand, posed: Posed, shape: Floats, aims: list[Goal], obstacles: list[Goal], wraps: bool = False
) -> tuple[Posed, float]:
    """First unhindered, as an arm that is led round obstacles stays behind them. Fingers that wrap come later."""
    character = posed.character
    freedom = freedom_of(character, arm.joints("clavicle", "upperarm", "lowerarm", "hand"))
    angles = np.where(freedom.angles, arm.posture.angles, posed.pose.angles)
    angles[hand.fingers] = shape
    goals: list[Goal] = [StayNear(angles, AT_WORK * arm.posture.spreads), ObeyLimits(), *aims]
    posed = solve(character, replace(posed.pose, angles=angles), goals, freedom, steps=14)[0]
    solid = hand.probes.where((hand.digits == PALM) | (not wraps)).where(slice(None, None, 2))
    goals += [*obstacles, *arm.collisions(character, "upperarm", "forearm")[1:], *forearm_rests(arm, posed)]
    goals += [KeepOutOfRoom(solid, arm.setting.scenery), KeepOutOfSkin(solid, Shell(arm.skin))]
    posed, cost = solve(character, posed.pose, goals, freedom, steps=14)
    return posed, FORGIVEN * cost


def _close(arm: Arm, hand: Hand, posed: Posed, grip: Grip, thing: Placed) -> tuple[Posed, float]:
    """The fingers closed on the thing, the last millimetres solved, and the gap that is left."""
    character, surface = posed.character, Moved(field_of(thing.part), thing.transform)
    angles, room = posed.pose.angles.copy(), arm.setting.room
    others = Scenery(replace(room, things=tuple(each for each in room.things if each is not thing)))
    angles[hand.fingers] = closed(hand, posed, grip, surface, Union([others, Shell(arm.skin)]))
    rest = Rest(hand.probes.where(leading(hand, grip)), surface, PRESS * bool(grip.normal.any()))
    goals: list[Goal] = [
        StayNear(angles, STEADY * arm.posture.spreads),
        rest,
        KeepOutOfRoom(hand.probes, arm.setting.scenery, SOLID),
        *arm.collisions(character, *regions.ARM),
    ]
    freedom = freedom_of(character, hand.fingers | arm.joints("upperarm", "lowerarm", "hand"))
    posed = solve(character, replace(posed.pose, angles=angles), goals, freedom, steps=4)[0]
    return posed, Rest(hand.probes, surface, 1).gap(posed)
