"""Where an arm is to rest, on the furniture or on the body."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.contact import REACH, Rest
from ..body.goals.goal import Goal
from ..body.pose import Posed
from ..body.probes import probes_of
from ..body.skeleton import DOWN, FORWARD
from ..geometry.room import FLOOR
from ..geometry.scenery import UP, Union, facing
from ..geometry.surfels import Surface
from ..geometry.transforms import about_z
from .activation import BEARING
from .arm import Arm
from .completion import lap
from .posture import Contact
from .rests import rest_on_object, wanted

WITHIN_REACH = 0.17  # m from where the posture has an arm to the furniture that it would rest on
LEVEL, SITTING_UP = np.cos(np.radians([45, 68]))  # a thigh this level under a pelvis this upright makes a lap
ELBOW_END = 0.6  # of the forearm; the wrist is where the hand's work puts it
PROPPED = 45.0  # per metre of gap under the forearm of a hand that is at work


class Mark(NamedTuple):
    """Where a contact of an arm is to be made."""

    contact: Contact
    surface: Surface
    point: Floats  # on the surface
    normal: Floats
    give: float


def mark_beneath(arm: Arm, posed: Posed) -> Mark | None:
    """The nearest upper side of the body or of the room, for the hand to lie on whichever way it comes."""
    tops = [arm.skin.where(arm.skin.normals[:, 2] > BEARING), arm.setting.scenery.ground()]
    surface = Union([*tops, *(facing(thing, UP) for thing in arm.setting.things.values())])
    middle = posed.point(*bone_middle(posed, f"hand_{arm.side}"))
    distance, away = surface.nearest(middle[None], REACH)
    contact = Contact(f"hand_{arm.side}", FLOOR, False, UP, DOWN)
    return Mark(contact, surface, middle - distance[0] * away[0], UP, 0.0) if distance[0] < REACH else None


def mark_in_lap(arm: Arm, posed: Posed) -> Mark | None:
    """The top of the thigh, if that is level enough to rest a hand on."""
    thigh = f"thigh_{arm.side}"
    if (posed.turns[joints.INDEX[thigh]] @ FORWARD)[2] < LEVEL or posed.turns[0, 2, 2] < SITTING_UP:
        return None
    return mark_of(arm, posed, lap(arm.side))


def bone_middle(posed: Posed, region: str) -> tuple[int, Floats]:
    """A region's joint, and the middle of its bone in that joint's frame."""
    joint = regions.REGIONS[region].joint
    return joint, posed.character.skeleton.bones[joint] / 2


def mark_of(arm: Arm, posed: Posed, contact: Contact) -> Mark | None:
    if contact.own:
        return _mark_on_body(arm, posed, contact)
    surface, middle = arm.setting.surface(contact, posed.pose.heading), posed.point(*bone_middle(posed, contact.region))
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


def shoulder_rests(arm: Arm, posed: Posed, made: Iterable[Contact]) -> list[Goal]:
    """The goal that keeps an upper arm on what the person leans on with it."""
    leaning = (contact for contact in made if contact.region == f"upperarm_{arm.side}")
    return [rest_on_object(posed, contact, arm.setting, 3 * PROPPED) for contact in leaning]


def forearm_rests(arm: Arm, posed: Posed) -> list[Goal]:
    """The goals that prop up an arm whose hand is at work, if what it was seen to lie on is near."""
    contacts = [c for c in wanted(arm.posture, arm.setting, "forearm") if c.region.endswith(arm.side) and c.bears]
    probes = probes_of(posed.character).of("forearm", side=arm.side)
    probes = probes.where(probes.along < ELBOW_END)
    rests = [Rest(probes, mark.surface, PROPPED, mark.give) for c in contacts if (mark := mark_of(arm, posed, c))]
    return [rest for rest in rests if rest.gap(posed) < WITHIN_REACH / 2]
