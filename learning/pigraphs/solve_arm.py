"""Solves one idle arm on to its marks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.aim import Face
from ..body.goals.collision import KeepOutOfSkin, depths
from ..body.goals.contact import Reach, Rest, Rests
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.limits import RELAXED
from ..body.pose import Freedom, Pose, Posed
from ..body.probes import probes_of
from ..body.skeleton import DOWN
from ..body.solver import freedom_of, solve
from ..geometry.surfels import Shell
from ..geometry.transforms import about_z
from .arm import Arm
from .marks import Mark, bone_middle
from .posture import Contact
from .rests import flat_side

TOUCHING = 0.012  # m
PRESS = {"hand": 150.0, "forearm": 70.0}  # per metre of gap
KEEP_PLACE = 22.0  # per metre along the surface
PALM = 7.0  # per radian that a palm is off the surface
HANGING = np.cos(np.radians(40))  # a forearm this near to vertical needs no rest
WEIGHT, CLEAR_OF_THE_HIP = 11.0, 0.14  # per radian that a hanging arm is off plumb, and its slope outwards
STUCK = 40.0  # a cost that means that the arm is caught in something
SCATTERED = 120  # poses tried to free it
FLATTENED = 0.25  # of the relaxed curl: fingers are held this flat while the palm is laid down


def solve_arm(arm: Arm, posed: Posed, marks: list[Mark]) -> tuple[Posed, float, tuple[Contact, ...]]:
    """The pose, its cost, and the contacts that were made."""
    character, freedom = (
        posed.character,
        freedom_of(posed.character, arm.joints("clavicle", "upperarm", "lowerarm", "hand")),
    )
    angles = np.where(freedom.angles & ~arm.joints("clavicle")[:, None], arm.posture.angles, posed.pose.angles)
    spreads = arm.posture.spreads
    aims: list[Goal] = []
    rests = []
    # A rig may have no skin on its hands, and a rest that is found or fallen back on does not know.
    marks = [mark for mark in marks if len(arm.probes(character, regions.kind(mark.contact.region)))]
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
    goals = [prior, *aims, Rests(rests), *arm.collisions(character, *regions.ARM)]
    solved, cost = solve(character, pose, goals, freedom, steps=16)
    if cost > STUCK:
        freed = solve(character, _freed(arm, Posed(character, pose), freedom), goals, freedom, steps=20)
        solved, cost = min((solved, cost), freed, key=lambda each: each[1])
    made = tuple(mark.contact for mark, rest in zip(marks, rests, strict=True) if rest.gap(solved) < TOUCHING)
    return solved, cost, made


def _hangs(arm: Arm, posed: Posed) -> bool:
    """Whether it is nearly straight and by the side of someone standing, so that gravity says where it is."""
    shoulder, elbow = arm.posture.angles[arm.joints("upperarm", "lowerarm")]
    plumb = (posed.turns[joints.INDEX[f"upperarm_{arm.side}"]] @ DOWN) @ DOWN > HANGING
    return arm.posture.standing and np.cos(elbow[0]) > HANGING and (plumb or np.cos(np.hypot(*shoulder[:2])) > HANGING)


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
