"""Puts the parts of the body that one action takes up on to the posture of another."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body import joints, regions
from ..body.rotations import from_angles
from ..body.skeleton import FORWARD
from ..geometry.room import FLOOR
from .bearings import ONE_SEAT
from .completion import lap
from .handling import HEAD, LAP
from .posture import Contact, Posture
from .roles import LEGS, TRUNK, Role, another

# Radians by which the chests of two postures may differ in tilt, for one standard deviation.
REACHING, HOLDING, LOOKING = np.radians([12, 23, 30])
LAP_SPREAD = np.radians(13)  # of each thigh, where something lies on them
OTHER_STANCE = 2.0  # the cost of doing seated what was seen standing, or the reverse
FURNITURE = 11.0  # of each thing to be added for it, when it was seen on another carrier: a desk goes with a chair
OFF_THE_GROUND = 80.0  # of reaching, while up, for what lay on the ground by someone lying
OFF_THE_ELBOWS = 9.0  # of each arm that someone on their stomach would have to lift
ROUND_THE_BACK = 20.0  # of a quarter turn between the ways in which two actions face one object
TANGLED = 5.0  # of taking an arm that is folded or props up the trunk, or of giving a carrier a second purpose

_CHEST, _FACE = joints.named("pelvis", "spine"), joints.named("pelvis", "spine", "neck", "head")
_THIGHS = joints.named("thigh")


def thigh_pitches(posture: Posture) -> Floats:
    pitches: Floats = posture.angles[0, 0] + posture.angles[_THIGHS, 0]
    return pitches


class Stance(NamedTuple):
    """What of a posture decides whether it can take on a task."""

    up: Floats  # the vertical, in the chest's frame
    thighs: Floats  # their pitches, sorted
    prone: bool
    entangled: list[tuple[str, str, int]]  # an arm that is needed, the arm that needs it if any, and how much


@lru_cache(maxsize=1024)
def _stance(posture: Posture) -> Stance:
    arms = [contact for contact in posture.contacts if regions.kind(contact.region) in regions.ARM]
    folded = any(_on_an_arm(c, frozenset(joints.SIDES)) and regions.kind(c.target) != "hand" for c in arms)
    props = [
        (c.region[-1], "", 2)
        for c in arms
        if c.target == FLOOR and regions.kind(c.region) == "hand" and not posture.lying
    ]
    up = reduce(np.matmul, from_angles(posture.angles[_CHEST]))[2]
    return Stance(
        up,
        np.sort(thigh_pitches(posture)),
        posture.lying and up[1] > 0.5,
        [("l", "r", 2), ("r", "l", 2)] * folded + props,
    )


def misfit(base: Posture, role: Role) -> float:
    """Squared standard deviations: how unlike the posture that showed the action this one is."""
    shown, claims, own = role.shown, role.claims, role.own
    here, there, whole_body = _stance(base), _stance(shown), bool(claims & {LEGS, TRUNK})
    reaches = whole_body or any(grip.noun in role.things for grip in own.grips)
    tilt = math.acos(max(min(float(here.up @ there.up), 1.0), -1.0))
    cost = (tilt / (REACHING if reaches else HOLDING if claims else LOOKING)) ** 2
    cost += OTHER_STANCE * (base.standing != shown.standing) * (1 + 4 * whole_body)
    cost += OFF_THE_GROUND * (reaches and shown.lying and not base.lying)
    cost += OFF_THE_ELBOWS * len(claims) * (here.prone and not there.prone)
    if any(hold.kind == LAP for hold in own.holds) or any(c.target.startswith("thigh") for c in own.contacts):
        cost += (math.dist(here.thighs, there.thighs) ** 2 + (here.thighs[1] - here.thighs[0]) ** 2) / LAP_SPREAD**2
    for bearing in own.bearings if whole_body or len(role.things) > 1 else ():  # two actions at two sides of one desk
        if bearing.noun in role.things and bearing.noun != base.carrier and (other := base.bearing(bearing.noun)):
            cost += ROUND_THE_BACK * (1 - math.cos(bearing.heading - other.heading))
    if base.carrier != shown.carrier:
        things = role.things - {role.action.noun}
        cost += FURNITURE * bool(things) + TANGLED * (base.carrier in things)
    return float(
        cost + TANGLED * sum(worth for arm, other, worth in here.entangled if arm in claims and other not in claims)
    )


def grafted(base: Posture, role: Role, watches: bool) -> Posture:
    """`watches` gives it the eyes as well."""
    own, claims = role.own, role.claims
    if role.shown.carrier != FLOOR or role.shown.lying:  # a book on the floor by someone's face goes on to the bed
        own = own.renamed(role.shown.carrier, base.carrier) if role.shown.carrier != role.action.noun else own
    if LEGS in claims and role.action.noun == base.carrier and _is_one_seat(base):
        own = own.renamed(base.carrier, another(base.carrier))
    for mine in (each for each in own.bearings if each.noun not in (role.action.noun, base.carrier)):
        if (theirs := base.bearing(mine.noun)) and math.cos(mine.heading - theirs.heading) < 0:
            own = own.renamed(mine.noun, another(mine.noun))  # the wall at someone's back cannot have their poster
    at_the_head = any(hold.kind == HEAD for hold in own.holds)
    taken = joints.named("neck", "head") & (at_the_head or (watches and bool(claims)))
    taken |= joints.named("thigh", "calf", "foot", "ball") & (LEGS in claims)
    for side in claims & set(joints.SIDES):
        taken |= joints.named("clavicle", "upperarm", "lowerarm", "hand", *joints.FINGERS, side=side)
    angles = np.where(taken[:, None], own.angles, base.angles)
    if LEGS in claims:  # the legs keep their slope, however the pelvis is tilted
        angles[_THIGHS, 0] = thigh_pitches(own) - base.angles[0, 0]
    gaze = reduce(np.matmul, from_angles(angles[_FACE])) @ FORWARD if base.lying or own.lying else own.gaze
    known = {bearing.noun for bearing in base.bearings}
    return replace(
        base,
        angles=angles,
        concentrations=np.where(taken[:, None], own.concentrations, base.concentrations),
        measured=np.where(taken, own.measured, base.measured),
        gaze=gaze if at_the_head else base.gaze,
        contacts=(*_left(base, claims, own), *own.contacts),
        bearings=(*base.bearings, *(bearing for bearing in own.bearings if bearing.noun not in known)),
        grips=(*base.grips, *own.grips),
        holds=(*base.holds, *own.holds),
        watched=own.watched if watches else base.watched,
    )


def _is_one_seat(posture: Posture) -> bool:
    bearing = posture.bearing(posture.carrier)
    return bearing is not None and bool(bearing.size[:2].max() < ONE_SEAT)


def _left(base: Posture, claims: frozenset[str], own: Posture) -> list[Contact]:
    """The contacts of the parts that are not taken. A hand that lay on the other one goes to the lap."""
    left = []
    for contact in base.contacts:
        kind, side = regions.kind(contact.region), contact.region[-1]
        arm, leg = kind in regions.ARM and side in claims, kind in regions.LEG[1:] and LEGS in claims
        if arm or (leg and contact not in base.supports) or any(_same(contact, other) for other in own.contacts):
            continue
        if not _on_an_arm(contact, claims):
            left.append(contact)
        elif kind == "hand" and not base.standing:
            left.append(lap(side))
    return left


def _same(one: Contact, other: Contact) -> bool:
    return (one.region, one.target, one.bears) == (other.region, other.target, other.bears)


def _on_an_arm(contact: Contact, sides: frozenset[str]) -> bool:
    return contact.own and regions.kind(contact.target) in regions.ARM and contact.target[-1] in sides
