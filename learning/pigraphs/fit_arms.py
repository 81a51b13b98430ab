"""Lays each arm where the posture has it, on the furniture or on the body.

The rest of the body is still by now, so an arm meets its true skin rather than its probes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.aim import Face
from ..body.goals.collision import KeepOutOfSkin, depths
from ..body.goals.contact import REACH, Reach, Rest
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.limits import RELAXED
from ..body.pose import Freedom, Pose, Posed
from ..body.probes import probes_of, skin_regions
from ..body.skeleton import DOWN, FORWARD
from ..body.solver import freedom_of, solve
from ..geometry.room import FLOOR
from ..geometry.scenery import UP, Union, facing
from ..geometry.surfels import Shell, Surface, Surfels
from ..geometry.transforms import about_z
from .activation import BEARING
from .arm import Arm
from .completion import lap
from .fit_body import Fit
from .fit_fingers import lower_fingers
from .posture import Contact, Posture
from .rests import flat_side, wanted
from .setting import Setting

SKIN_SPACING = 0.016  # m between the vertices of a dressed body, about
WITHIN_REACH = 0.17  # m from where the posture has an arm to the furniture that it would rest on
TOUCHING = 0.012  # m
PRESS = {"hand": 150.0, "forearm": 70.0}  # per metre of gap
KEEP_PLACE = 22.0  # per metre along the surface
PALM = 7.0  # per radian that a palm is off the surface
GOOD_ENOUGH = 22.0  # a cost below which no other rest is tried
SECOND_CHOICE = 6.0  # the cost of resting elsewhere than the posture does
ADRIFT = 30.0  # and of an arm left in the air that should have rested
HANGING = np.cos(np.radians(40))  # a forearm this near to vertical needs no rest
LEVEL, SITTING_UP = np.cos(np.radians([45, 68]))  # a thigh this level under a pelvis this upright makes a lap
STUCK = 40.0  # a cost that means that the arm is caught in something
SCATTERED = 120  # poses tried to free it
FLATTENED = 0.25  # of the relaxed curl: fingers are held this flat while the palm is laid down


class Mark(NamedTuple):
    """Where a contact of an arm is to be made."""

    contact: Contact
    surface: Surface
    point: Floats  # on the surface
    normal: Floats
    give: float


def fit_arms(fit: Fit, posture: Posture, setting: Setting) -> Fit:
    contacts = wanted(posture, setting, "forearm", "hand")
    on_the_other = {c.region[-1] for c in contacts if c.own and c.bears and regions.kind(c.target) in regions.ARM}
    still = ~regions.named(*regions.ARM)
    for side in sorted(joints.SIDES, key=lambda side: side in on_the_other):
        skin, owners = fit.posed.skin(), skin_regions(fit.posed.character)
        surfels = Surfels(skin.vertices, skin.vertex_normals, np.arange(len(owners)), SKIN_SPACING)
        arm = Arm(side, posture, setting, surfels.where(still[owners]), owners[still[owners]])
        own = [contact for contact in contacts if contact.region.endswith(side)]
        posed, cost, made = _fit_arm(arm, fit.posed, own)
        lost = tuple(contact for contact in own if contact not in made)
        fit = Fit(lower_fingers(arm, posed, made), fit.cost + cost, fit.made + made, fit.lost + lost)
        still = still | regions.named(*regions.ARM, side=side)
    return fit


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
    marks = [mark for contact in contacts if (mark := _mark(arm, posed, contact))]
    hand = [mark for mark in marks if regions.kind(mark.contact.region) == "hand"][:1]
    hangs = arm.posture.standing and posed.turns[joints.INDEX[f"lowerarm_{arm.side}"]] @ DOWN @ DOWN > HANGING
    free = hangs or not (contacts or arm.posture.noisy)  # it hangs, or was seen to be held in the air
    if arm.posture.noisy:  # which of several near things a noisy arm lay on cannot be told; the hand decides
        marks = [] if hangs else hand
    if marks or free:
        yield marks, 0.0
    if 0 < len(hand) < len(marks):
        yield hand, SECOND_CHOICE / 2
    if not free and not arm.posture.standing and (mark := _lap(arm, posed) or _beneath(arm, posed)):
        yield [mark], SECOND_CHOICE
    if marks or not free:
        yield [], SECOND_CHOICE if arm.posture.standing else ADRIFT


def _beneath(arm: Arm, posed: Posed) -> Mark | None:
    """The nearest upper side of the body or of the room, for the hand to lie on whichever way it comes."""
    tops = [arm.skin.where(arm.skin.normals[:, 2] > BEARING), arm.setting.scenery.ground()]
    surface = Union([*tops, *(facing(thing, UP) for thing in arm.setting.things.values())])
    middle = posed.point(*_middle(posed, f"hand_{arm.side}"))
    distance, away = surface.nearest(middle[None], REACH)
    contact = Contact(f"hand_{arm.side}", FLOOR, False, UP, DOWN)
    return Mark(contact, surface, middle - distance[0] * away[0], UP, 0.0) if distance[0] < REACH else None


def _lap(arm: Arm, posed: Posed) -> Mark | None:
    """The top of the thigh, if that is level enough to rest a hand on."""
    thigh = f"thigh_{arm.side}"
    if (posed.turns[joints.INDEX[thigh]] @ FORWARD)[2] < LEVEL or posed.turns[0, 2, 2] < SITTING_UP:
        return None
    return _mark(arm, posed, lap(arm.side))


def _middle(posed: Posed, region: str) -> tuple[int, Floats]:
    """A region's joint, and the middle of its bone in that joint's frame."""
    joint = regions.REGIONS[region].joint
    return joint, posed.character.skeleton.bones[joint] / 2


def _mark(arm: Arm, posed: Posed, contact: Contact) -> Mark | None:
    if contact.own:
        return _mark_on_body(arm, posed, contact)
    surface, middle = arm.setting.surface(contact, posed.pose.heading), posed.point(*_middle(posed, contact.region))
    distance, away = surface.nearest(middle[None], WITHIN_REACH)
    if distance[0] > WITHIN_REACH:
        return None
    normal = about_z(posed.pose.heading) @ contact.normal
    normal = UP if contact.bears and normal[2] > 0.8 else normal
    return Mark(contact, surface, middle - distance[0] * away[0], normal, arm.setting.give(contact))


def _mark_on_body(arm: Arm, posed: Posed, contact: Contact) -> Mark | None:
    """The skin nearest to the learned point that faces the learned way: this body may be stouter or slimmer."""
    wish = posed.point(regions.REGIONS[contact.target].joint, contact.point * posed.character.skeleton.leg_length)
    direction = UP if contact.bears and arm.posture.noisy else about_z(posed.pose.heading) @ contact.normal
    kin = regions.named(*regions.TRUNK[:3]) & (contact.target in regions.TRUNK[:3])
    kin[regions.INDEX[contact.target]] = True
    skin = arm.skin.where(kin[arm.owners] & (arm.skin.normals @ direction > 0.7))
    if not len(skin):
        return None
    point = skin.points[np.linalg.norm(skin.points - wish, axis=1).argmin()]
    around = np.linalg.norm(skin.points - point, axis=1) < 0.05
    near = np.linalg.norm(arm.skin.points - point, axis=1) < 0.2
    surface = arm.skin.where(near & (arm.skin.normals @ direction > 0.2))
    return Mark(contact, surface, point, unit(skin.normals[around].mean(axis=0) + direction / 4), 0.012)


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
        joint, middle = _middle(posed, region)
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
    prior, pose = StayNear(angles, spreads), posed.pose
    if marks:  # hover over each mark first, unhindered: an arm that starts inside a surface may leave by the wrong side
        hover = [
            Reach(*_middle(posed, m.contact.region), m.point + 0.05 * m.normal, 50 * m.normal[None]) for m in marks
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
