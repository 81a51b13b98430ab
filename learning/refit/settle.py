"""Solves a carried pose: contacts gently, then those that came near firmly, as when it was first staged."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, unit
from ..body import joints, regions
from ..body.goals.aim import HEAD, Face
from ..body.goals.balance import KeepBalance
from ..body.goals.collision import KeepOutOfRoom, sunken_skin
from ..body.goals.contact import Reach, Rest, Rests
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.limits import RELAXED, both_sides
from ..body.pose import Posed
from ..body.probes import probes_among, probes_of
from ..body.solver import freedom_of, solve
from ..geometry.room import FLOOR
from ..geometry.scenery import UP
from ..pigraphs.fit_body import EXTRA_PROBES, FALLING, FIRM, GENTLE, NEAR_ENOUGH, NEARLY, SLACK
from .pins import Pin
from .task import Task
from .ties import Tie, clasps_of

# Degrees by which each joint leaves its pose as readily as any other. Set by eye.
_GIVING = {"": 15, "pelvis": 5, "spine": 4, "neck": 10, "head": 10, "thigh": 11, "clavicle": 6, "lowerarm": 22}
SPREADS = np.abs(both_sides({name: (degrees,) * 3 for name, degrees in _GIVING.items()}))
HANGING = both_sides({"upperarm": (0, -9, 0), "lowerarm": (-15, 0, 0)})
LOOSE = 3.5  # times those, for a limb that has to go somewhere else
ELSEWHERE = 0.08  # m
LED, PINNED = 120.0, 400.0  # per metre from a pin, at first and in the end
SEATED, PLANTED, PLACED, WORKING = 30.0, 70.0, 10.0, 130.0  # per metre that the pelvis, a foot or a hand slides
PRESS = 110.0  # per metre under a hand or a forearm
STEADY = 12.0  # per radian that a prop tilts, or a hand or a sole turns on what it touches
ERECT = 40.0  # per radian that the chest tilts
CHEST = joints.INDEX["spine_03"]
STOPPED = 300.0  # per radian past a joint's range, which a pin must not buy
LEVEL = np.eye(3)[:2]


class Settled(NamedTuple):
    posed: Posed
    strain: float  # how far it has left the pose, in squared spreads
    shortfalls: dict[str, float]  # by pin, the metres that were left when the body was only led there


def settle(task: Task, through_the_body: bool) -> Settled:
    """A limb that goes elsewhere passes through furniture on its way, and if so told through the body too."""
    character, start = task.start.character, task.start.pose
    away = [pin for pin in task.pins if pin.miss(task.start) > ELSEWHERE]
    prior, fingers = _prior(task, away)
    freedom = freedom_of(character, ~joints.named(*joints.FINGERS) | fingers, root=True)
    firm = [tie for tie in task.ties if tie in task.supports or task.is_asked(tie)]
    loose = [tie for tie in task.ties if tie not in firm]
    always: list[Goal] = [
        prior,
        ObeyLimits(STOPPED),
        *_keeping(task),
        *(goal for pin in away for goal in _manners(task, pin)),
    ]
    start = replace(start, angles=prior.angles)
    led: list[Goal] = [*always, *_holding(task, firm), *(pin.reach(character, LED) for pin in task.pins)]
    if away or any(task.is_asked(tie) and tie.thing in task.moves for tie in firm):
        # Or a hand on its way from the lap to a table top is caught under it.
        first = [*led, Rests(_pressing(task, firm)), *_staying_down(task), *(() if through_the_body else task.apart)]
        start = solve(character, start, first, freedom, steps=14)[0].pose
    clear = _clear(task)
    gentle = Rests([*_pressing(task, firm), *(task.rest(tie, GENTLE) for tie in loose)])
    posed = solve(character, start, [*led, *clear, gentle], freedom, steps=16)[0]
    shortfalls = {pin.part: pin.miss(posed) for pin in task.pins}
    made = [*firm, *(tie for tie in loose if task.rest(tie, 1).gap(posed) < _near_enough(task, tie))]
    goals: list[Goal] = [*always, *clear, *_holding(task, made), *(pin.reach(character, PINNED) for pin in task.pins)]
    goals.append(Rests(_pressing(task, made)))
    goals += task.look.showing(task.was.posed, posed) if task.look else []
    posed = solve(character, posed.pose, goals, freedom, steps=24)[0]
    if len(sunken := sunken_skin(task.scenery, posed, SLACK)):
        goals.append(KeepOutOfRoom(probes_among(character, sunken, EXTRA_PROBES), task.scenery))
        posed = solve(character, posed.pose, goals, freedom, steps=8)[0]
    return Settled(posed, float((prior.terms(posed).errors ** 2).sum()), shortfalls)


def _prior(task: Task, away: list[Pin]) -> tuple[StayNear, Bools]:
    """The pose as it was, and the fingers that may leave it: those of an empty hand that goes to a pin."""
    angles, spreads, fingers = task.start.pose.angles.copy(), SPREADS.copy(), np.zeros(joints.COUNT, bool)
    for pin in away:
        spreads[pin.limb] *= LOOSE
        if pin.is_hand and not _is_full(task, pin):
            fingers |= joints.named(*joints.FINGERS, side=pin.side)
            angles[pin.joint], spreads[pin.joint] = 0, 2 * SPREADS[pin.joint]
        if task.guide is not None and not _is_full(task, pin):
            angles[pin.limb], spreads[pin.limb] = task.guide[pin.limb], 2 * SPREADS[pin.limb]
        for clasp in (clasp for clasp in task.clasps if pin.joint in (clasp.one, clasp.other)):
            spreads[joints.MOVED_BY[clasp.one + clasp.other - pin.joint] & joints.named("upperarm", "lowerarm")] *= (
                LOOSE
            )
    for arm in _let_go(task, away):
        angles[arm], spreads[arm] = HANGING[arm], SPREADS[arm]
    angles[fingers] = RELAXED[fingers]
    return StayNear(angles, spreads), fingers


def _let_go(task: Task, away: list[Pin]) -> list[Bools]:
    """The arm of someone standing that was folded with one that goes to a pin. It drops to their side."""
    hands = [pin for pin in away if pin.is_hand]
    if len(hands) != 1 or task.carrier != FLOOR or task.was.props or task.lying:
        return []
    other = hands[0].limb[joints.MIRRORED]
    folded = any((hands[0].limb | other)[[clasp.one, clasp.other]].all() for clasp in clasps_of(task.was))
    return [other] if folded and not any(other[pin.joint] for pin in task.pins) else []


def _is_full(task: Task, pin: Pin) -> bool:
    return any(prop.joint == pin.joint for prop in task.was.props) or any(c.one == pin.joint for c in task.clasps)


def _manners(task: Task, pin: Pin) -> list[Goal]:
    return pin.manners(None if _is_full(task, pin) else pin.surface(task.scenery))


def _keeping(task: Task) -> list[Goal]:
    """What is kept whichever contacts are made: the place, the look, the hands on each other, a cup upright."""
    start, look = task.start, task.look
    goals: list[Goal] = [*task.clasps, *([look] if look else [])]
    if not _is_on_foot(task):
        goals.append(Reach(0, np.zeros(3), start.pose.root, SEATED * LEVEL))
    elif task.pins and not any(task.is_asked(tie) for tie in task.ties):
        pinned = [f"{kind}_{pin.side}" for pin in task.pins if _is_stood_on(task, pin) for kind in ("heel", "toes")]
        soles = [regions.INDEX[region] for region in (*pinned, *(tie.region for tie in task.supports))]
        probes = probes_of(start.character)
        goals.append(KeepBalance(probes.where(np.isin(probes.regions, soles))))
        if not any(pin.is_hand for pin in task.pins):  # the hips shift over one foot; the trunk does not tip
            goals.append(Face(CHEST, UP @ start.turns[CHEST], UP, ERECT))
    if task.pins and not look and not task.lying:  # people keep their head level when they lean
        goals.append(Face(HEAD, UP @ start.turns[HEAD], UP, STEADY))
    upright = [prop.joint for prop in task.was.props if prop.joint and not (look and look.joint == prop.joint)]
    return goals + [Face(joint, UP @ start.turns[joint], UP, STEADY) for joint in upright]


def _staying_down(task: Task) -> list[Goal]:
    """While furniture is passed through, hips that a raised hand pulls at could come to rest on the armrest."""
    return [Reach(0, np.zeros(3), task.start.pose.root, PLANTED * np.diag(UP))] * (not _is_on_foot(task))


def _is_on_foot(task: Task) -> bool:
    return task.carrier == FLOOR and bool(task.supports) and task.supports[0].kind in ("heel", "toes")


def _is_stood_on(task: Task, pin: Pin) -> bool:
    return not pin.is_hand and pin.surface(task.scenery) is not None


def _pressing(task: Task, ties: list[Tie]) -> list[Rest]:
    """A hand that hovered over its work goes on hovering."""
    return [task.rest(tie, FIRM.get(tie.kind, PRESS)) for tie in ties if not (task.is_work(tie) and tie.gap > SLACK)]


def _holding(task: Task, ties: list[Tie]) -> list[Goal]:
    goals: list[Goal] = []
    for tie in ties:
        if task.is_work(tie):
            goals += _placed(task, tie, WORKING * np.eye(3))
        elif tie.kind == "hand":
            goals += _placed(task, tie, PLACED * (np.eye(3) - np.outer(tie.normal, tie.normal)))
        elif tie.kind in ("heel", "toes"):
            goals += _placed(task, tie, (PLANTED if tie in task.supports else PLACED) * LEVEL)[:1]
    return goals


def _placed(task: Task, tie: Tie, weights: Floats) -> list[Goal]:
    """The goals that keep a joint on the same spot of a thing, and turned to it as it was."""
    was, move, joint = task.was.posed, task.move_of(tie), tie.joint
    offset = (tie.moved(np.linalg.pinv(move)).point - was.positions[joint]) @ was.turns[joint]
    turned = unit((move[:3, :3] @ was.turns[joint]).T)
    weight = STEADY if task.is_work(tie) else STEADY / 3
    return [Reach(joint, offset, tie.point, weights), *(Face(joint, np.eye(3)[n], turned[n], weight) for n in (1, 2))]


def _clear(task: Task) -> list[Goal]:
    props = [
        replace(prop.probes, regions=np.full(len(prop.probes), regions.INDEX["hand_r"])) for prop in task.was.props
    ]
    return [*(KeepOutOfRoom(probes, task.scenery) for probes in (probes_of(task.start.character), *props)), *task.apart]


def _near_enough(task: Task, tie: Tie) -> float:
    falls = tie.bears and (task.lying or tie.kind in ("toes", "hand"))
    return FALLING if falls else NEARLY.get(tie.kind, NEAR_ENOUGH)
