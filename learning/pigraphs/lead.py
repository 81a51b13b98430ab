"""Leads the limbs towards the things that they are to meet, before the trunk and legs are solved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..body import joints, regions
from ..body.goals.contact import REACH, Reach
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.hand import hand_of
from ..body.pose import Pose, Posed
from ..body.solver import freedom_of, solve
from ..geometry.scenery import UP, facing
from ..geometry.transforms import to_world
from .hand_place import anchor_on
from .place_prior import contact_point
from .posture import Contact, Posture
from .rests import is_asked, rest_on_object, wanted
from .setting import Setting

STRETCH = 55.0  # per metre from a hand to its work: enough to bend the trunk if the arm is too short
PLANTED = 70.0  # per metre that a foot slides meanwhile, or that an elbow is off what it props the trunk on
ELBOW = 4  # probes
LIFT, HOVER = 90.0, 0.02  # per metre, and metres over the surface, for a foot that is put up


def led_to_things(
    posed: Posed, posture: Posture, setting: Setting, contacts: Sequence[Contact]
) -> tuple[Pose, list[Reach]]:
    """The pose with its feet over what they are put up on, and the goals that bring the hands near their work."""
    reaches = []
    for grip in posture.grips:
        if (thing := setting.things.get(grip.noun)) is not None:
            hand, target = hand_of(posed.character, grip.side), to_world(thing.transform, anchor_on(thing, grip, posed))
            reaches.append(Reach(hand.joint, hand.anchor(grip.shape, grip.touching), target, STRETCH * np.eye(3)))
    if posture.standing and reaches:  # or the feet would slide back, and the body tip like a plank
        feet = np.flatnonzero(joints.named("foot")).tolist()
        reaches += [Reach(foot, np.zeros(3), posed.positions[foot], PLANTED * np.eye(3)[:2]) for foot in feet]
    raised = [c for c in contacts if is_asked(c, posture, setting) and c.bears and regions.kind(c.region) == "heel"]
    goals: list[Goal] = [lift for contact in raised if (lift := _lift(posed, contact, setting))]
    if not goals:
        return posed.pose, reaches
    goals += [StayNear(posed.pose.angles, posture.spreads), ObeyLimits()]
    legs = freedom_of(posed.character, joints.named("thigh", "calf"))
    return solve(posed.character, posed.pose, goals, legs, steps=10)[0].pose, reaches


def on_the_elbows(posed: Posed, posture: Posture, setting: Setting) -> list[Goal]:
    """The goals that let someone lying down as far as the forearms of their busy hands."""
    contacts = wanted(posture, setting, "forearm") if posture.lying else []
    props = (c for c in contacts if c.bears and c.target == posture.carrier and c.region[-1] in posture.busy)
    elbows = (
        rest_on_object(posed, contact, setting, PLANTED)
        for contact in props
        if any(g.noun in setting.things for g in posture.grips)
    )
    return [replace(rest, probes=rest.probes.where(np.argsort(rest.probes.along)[:ELBOW])) for rest in elbows]


def reaching_joints(reaches: Sequence[Reach]) -> Bools:
    return np.asarray(joints.MOVED_BY[[reach.joint for reach in reaches]].any(axis=0))


def _lift(posed: Posed, contact: Contact, setting: Setting) -> Reach | None:
    """Of a heel, to the highest surface that is about under or over it."""
    point, joint = contact_point(posed, contact), regions.REGIONS[contact.region].joint
    above = point + np.outer((0.3, 0.15, 0), UP)
    distances, normals = facing(setting.things[contact.target], UP).nearest(above, 2 * REACH)
    if not np.isfinite(distances).any():
        return None
    tops = (above - np.nan_to_num(distances, posinf=0)[:, None] * normals)[np.isfinite(distances)]
    top = tops[(np.linalg.norm((tops - point)[:, :2], axis=1) - tops[:, 2] / 4).argmin()]
    return Reach(joint, (point - posed.positions[joint]) @ posed.turns[joint], top + HOVER * UP, LIFT * np.eye(3))
