"""Lays each arm where the posture has it, on the furniture or on the body.

The rest of the body is still by now, so an arm meets its true skin rather than its probes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.aim import Face
from ..body.goals.collision import KeepOutOfSkin, depths
from ..body.goals.contact import Reach, Rest
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.limits import RELAXED
from ..body.pose import Freedom, Pose, Posed
from ..body.probes import probes_of
from ..body.skeleton import DOWN
from ..body.solver import freedom_of, solve
from ..geometry.room import Part, Placed
from ..geometry.surfels import Shell
from ..geometry.transforms import about_z
from .arm import Arm, skin_of
from .fit_body import Fit
from .fit_fingers import lower_fingers
from .fit_grips import fit_grips
from .fit_props import learned_transform
from .gaze import point_on, turn_head
from .handling import LAP
from .marks import Mark, bone_middle, mark_beneath, mark_in_lap, mark_of, shoulder_rests
from .posture import Contact, Posture
from .rests import flat_side, wanted
from .setting import Setting

TOUCHING = 0.012  # m
PRESS = {"hand": 150.0, "forearm": 70.0}  # per metre of gap
KEEP_PLACE = 22.0  # per metre along the surface
PALM = 7.0  # per radian that a palm is off the surface
GOOD_ENOUGH = 22.0  # a cost below which no other rest is tried
SECOND_CHOICE = 6.0  # the cost of resting elsewhere than the posture does
ADRIFT = 30.0  # and of an arm left in the air that should have rested
HANGING = np.cos(np.radians(40))  # a forearm this near to vertical needs no rest
WEIGHT, CLEAR_OF_THE_HIP = 11.0, 0.14  # per radian that a hanging arm is off plumb, and its slope outwards
STUCK = 40.0  # a cost that means that the arm is caught in something
SCATTERED = 120  # poses tried to free it
FLATTENED = 0.25  # of the relaxed curl: fingers are held this flat while the palm is laid down


def fit_arms(fit: Fit, posture: Posture, setting: Setting, props: Mapping[str, Part]) -> tuple[Fit, Setting]:
    """The hands that work, and then those that rest. `props` are the models of what is held; they join the setting."""
    fit, setting = _take_up(fit, posture, setting, props)
    contacts = wanted(posture, setting, "forearm", "hand")
    still = ~regions.named(*regions.ARM)
    for side in sorted(joints.SIDES, key=lambda side: _turn(side, posture, contacts)):
        arm = Arm(side, posture, setting, *skin_of(fit.posed, still))
        arm = replace(arm, leaning=shoulder_rests(arm, fit.posed, fit.made))
        if side in posture.busy:
            posed, cost, setting, missed = fit_grips(arm, fit.posed, props)
            fit = fit._replace(posed=posed, cost=fit.cost + cost, missed=fit.missed + missed)
        else:
            own = [c for c in contacts if c.region.endswith(side) and (not c.own or still[regions.INDEX[c.target]])]
            posed, cost, made = _fit_arm(arm, fit.posed, own)
            lost = tuple(contact for contact in own if contact not in made)
            fit = Fit(lower_fingers(arm, posed, made), fit.cost + cost, fit.made + made, fit.lost + lost, fit.missed)
        still = still | regions.named(*regions.ARM, side=side)
    return fit, setting


def _turn(side: str, posture: Posture, contacts: list[Contact]) -> tuple[bool, bool, bool, float]:
    """Sorts the arms: a pen comes after its pad, and an arm after the one that it lies on or before."""
    on_the_other = [c for c in contacts if c.region.endswith(side) and c.own and regions.kind(c.target) in regions.ARM]
    with_a_tool = any(grip.tool for grip in posture.grips if grip.side == side)
    raised = -posture.angles[joints.INDEX[f"upperarm_{side}"], 0] * posture.standing
    lies = any(contact.bears for contact in on_the_other) and not posture.standing
    return side not in posture.busy, with_a_tool or lies, bool(on_the_other), float(raised) * bool(on_the_other)


def _take_up(fit: Fit, posture: Posture, setting: Setting, props: Mapping[str, Part]) -> tuple[Fit, Setting]:
    """Puts down what lies on the lap, and turns the head to where a watched prop is going to be."""
    for hold in posture.holds:
        if hold.kind == LAP or hold.noun == posture.watched:
            thing = Placed(props[hold.noun], learned_transform(fit.posed, props[hold.noun], hold, posture))
            if hold.noun == posture.watched:
                fit = fit._replace(posed=turn_head(fit.posed, posture, setting, point_on(thing, fit.posed, posture)))
            setting = setting.holding(hold.noun, thing, 0) if hold.kind == LAP else setting
    return fit, setting


def _fit_arm(arm: Arm, posed: Posed, contacts: list[Contact]) -> tuple[Posed, float, tuple[Contact, ...]]:
    """The first choice of rests that comes out well, else the best."""
    tried = []
    for marks, penalty in _choices(arm, posed, contacts):
        solved, cost, made = _solve_arm(arm, posed, marks)
        tried.append((solved, cost + penalty + ADRIFT * bool(marks and not made), made))
        if tried[-1][1] < GOOD_ENOUGH:
            break
    return min(tried, key=lambda each: each[1])


def _choices(arm: Arm, posed: Posed, contacts: list[Contact]) -> Iterator[tuple[list[Mark], float]]:
    """The posture's own rests; then fewer of them; then the lap, or whatever is under the hand. Each with its cost."""
    marks = [mark for contact in contacts if (mark := mark_of(arm, posed, contact))]
    hand = [mark for mark in marks if regions.kind(mark.contact.region) == "hand"][:1]
    hangs = arm.posture.standing and posed.turns[joints.INDEX[f"lowerarm_{arm.side}"]] @ DOWN @ DOWN > HANGING
    free = hangs or not (contacts or arm.posture.noisy)  # it hangs, or was seen to be held in the air
    if arm.posture.noisy:  # which of several near things a noisy arm lay on cannot be told; the hand decides
        marks = [] if hangs else hand
    if marks or free:
        yield marks, 0.0
    if 0 < len(hand) < len(marks):
        yield hand, SECOND_CHOICE / 2
    if not free and not arm.posture.standing and (mark := mark_in_lap(arm, posed) or mark_beneath(arm, posed)):
        yield [mark], SECOND_CHOICE
    if marks or not free:
        yield [], SECOND_CHOICE if arm.posture.standing else ADRIFT


def _hangs(arm: Arm, posed: Posed) -> bool:
    """Whether it is nearly straight and by the side of someone standing, so that gravity says where it is."""
    shoulder, elbow = arm.posture.angles[arm.joints("upperarm", "lowerarm")]
    plumb = (posed.turns[joints.INDEX[f"upperarm_{arm.side}"]] @ DOWN) @ DOWN > HANGING
    return arm.posture.standing and np.cos(elbow[0]) > HANGING and (plumb or np.cos(np.hypot(*shoulder[:2])) > HANGING)


def _solve_arm(arm: Arm, posed: Posed, marks: list[Mark]) -> tuple[Posed, float, tuple[Contact, ...]]:
    character, freedom = (
        posed.character,
        freedom_of(posed.character, arm.joints("clavicle", "upperarm", "lowerarm", "hand")),
    )
    angles = np.where(freedom.angles & ~arm.joints("clavicle")[:, None], arm.posture.angles, posed.pose.angles)
    spreads = arm.posture.spreads
    aims: list[Goal] = []
    rests = []
    for mark in marks:
        region, side = mark.contact.region, flat_side(mark.contact, arm.posture)
        joint, middle = bone_middle(posed, region)
        if side is not None:
            angles = _palm_turned(arm, posed, angles, side, -mark.normal)
            angles[arm.joints(*joints.FINGERS)] = FLATTENED * RELAXED[arm.joints(*joints.FINGERS)]
            aims.append(Face(joint, side, -mark.normal, PALM))
        along = np.eye(3) - np.outer(mark.normal, mark.normal)
        hand = regions.kind(region) == "hand"
        aims.append(Reach(joint, middle, mark.point, along * KEEP_PLACE * (1 if hand else 0.5)))
        probes = probes_of(character).of(regions.kind(region), side=arm.side)
        if side is not None and (palm := probes.joints[:, 0] == joint).any():
            probes = probes.where(palm)
        rests.append(Rest(probes, mark.surface, PRESS[regions.kind(region)], mark.give))
    if not marks and _hangs(arm, posed):
        outwards = about_z(posed.pose.heading) @ (CLEAR_OF_THE_HIP * (1 if arm.side == "l" else -1), 0, -1)
        aims.append(Face(joints.INDEX[f"upperarm_{arm.side}"], DOWN, unit(outwards), WEIGHT))
    prior, pose = StayNear(angles, spreads), posed.pose
    if marks:  # hover over each mark first, unhindered: an arm that starts inside a surface may leave by the wrong side
        hover = [
            Reach(*bone_middle(posed, m.contact.region), m.point + 0.05 * m.normal, 50 * m.normal[None]) for m in marks
        ]
        pose = solve(character, replace(pose, angles=angles), [prior, ObeyLimits(), *aims, *hover], freedom, 8)[0].pose
    goals = [prior, *aims, *rests, *arm.collisions(character, *regions.ARM)]
    solved, cost = solve(character, pose, goals, freedom, steps=16)
    if cost > STUCK:
        freed = solve(character, _freed(arm, Posed(character, pose), freedom), goals, freedom, steps=20)
        solved, cost = min((solved, cost), freed, key=lambda each: each[1])
    made = tuple(mark.contact for mark, rest in zip(marks, rests, strict=True) if rest.gap(solved) < TOUCHING)
    return solved, cost, made


def _freed(arm: Arm, posed: Posed, freedom: Freedom) -> Pose:
    """The nearest of many scattered arm poses that is clear of the room and the body."""
    character, pose = posed.character, posed.pose
    scatter = np.random.default_rng(0).normal(size=(SCATTERED, *pose.angles.shape)) * freedom.angles  # a fixed pattern
    angles = pose.angles + 1.5 * scatter * arm.posture.spreads
    angles = np.where(freedom.angles, np.clip(angles, character.limits[..., 0], character.limits[..., 1]), angles)
    probes = arm.probes(character, *regions.ARM).where(slice(None, None, 3))
    balls = probes.placed(*character.skeleton.forward(pose.root, replace(pose, angles=angles).rotations()))
    sunk = depths(arm.setting.scenery, probes, balls)[0] + KeepOutOfSkin(probes, Shell(arm.skin)).depths(balls)[0]
    moved = np.linalg.norm(balls.centres - posed.balls(probes).centres, axis=-1).mean(axis=1)
    return replace(pose, angles=angles[(moved + 8 * sunk.max(axis=1)).argmin()])


def _palm_turned(arm: Arm, posed: Posed, angles: Floats, palm: Floats, direction: Floats) -> Floats:
    """The angles with the forearm rolled to turn the palm this way, as the roll costs a real arm nothing."""
    forearm, hand = (joints.INDEX[f"{bone}_{arm.side}"] for bone in ("lowerarm", "hand"))
    turns = Posed(posed.character, replace(posed.pose, angles=angles)).turns
    now, goal = turns[hand] @ palm @ turns[forearm], direction @ turns[forearm]
    roll = np.arctan2(now[0] * goal[1] - now[1] * goal[0], now[:2] @ goal[:2]) + angles[[forearm, hand], 2].sum()
    turned, limits = angles.copy(), posed.character.limits[[forearm, hand], 2]
    turned[[forearm, hand], 2] = np.clip(roll * np.array([0.62, 0.38]), limits[:, 0], limits[:, 1])
    return turned
