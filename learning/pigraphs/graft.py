"""Puts the parts of the body that one action takes up on to the posture of another."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from ..arrays import Floats
from ..body import joints, regions
from ..body.rotations import from_angles
from ..body.skeleton import FORWARD
from ..geometry.room import FLOOR
from .completion import lap
from .handling import HEAD, LAP
from .posture import Contact, Posture
from .roles import LEGS, TRUNK, Role, another

LYING = np.radians(62)
# Radians by which the chests of two postures may differ in tilt, for one standard deviation.
REACHING, HOLDING, LOOKING = np.radians([11, 17, 28])
LAP_SPREAD = np.radians(9)  # of each thigh, where something lies on them
OTHER_STANCE = 2.0  # the cost of doing seated what was seen standing, or the reverse
FURNITURE = 11.0  # of each thing to be added for it, when it was seen on another carrier: a desk goes with a chair
ONE_SEAT = 1.2  # m; whoever sits on something smaller needs a second one for their feet
TANGLED = 5.0  # of taking an arm that is folded or props up the trunk, or of giving a carrier a second purpose

_CHEST, _FACE = joints.named("pelvis", "spine"), joints.named("pelvis", "spine", "neck", "head")
_THIGHS = joints.named("thigh")


def is_lying(posture: Posture) -> bool:
    return bool(np.hypot(*posture.angles[0, :2]) > LYING)


def thigh_pitches(posture: Posture) -> Floats:
    pitches: Floats = posture.angles[0, 0] + posture.angles[_THIGHS, 0]
    return pitches


@lru_cache(maxsize=1024)
def _uprightness(posture: Posture) -> Floats:
    """The vertical, in the chest's frame."""
    up: Floats = reduce(np.matmul, from_angles(posture.angles[_CHEST]))[2]
    return up


def misfit(base: Posture, role: Role) -> float:
    """Squared standard deviations: how unlike the posture that showed the action this one is."""
    shown, own = role.shown, role.own
    on_lap = any(hold.kind == LAP for hold in own.holds)
    reaches = on_lap or any(not own.hold(grip.noun) for grip in own.grips) or role.claims & {LEGS, TRUNK}
    tilt = np.arccos(np.clip(_uprightness(base) @ _uprightness(shown), -1, 1))
    cost = (tilt / (REACHING if reaches else HOLDING if role.claims else LOOKING)) ** 2
    cost += OTHER_STANCE * (base.standing != shown.standing) * (1 + 4 * bool(role.claims & {LEGS, TRUNK}))
    if on_lap or any(regions.kind(contact.target) == "thigh" for contact in own.contacts):
        cost += (((np.sort(thigh_pitches(base)) - np.sort(thigh_pitches(shown))) / LAP_SPREAD) ** 2).sum()
        cost += (np.ptp(thigh_pitches(base)) / LAP_SPREAD) ** 2
    if base.carrier != shown.carrier:
        things = role.things - {role.action.noun}
        cost += FURNITURE * min(len(things), 1) + TANGLED * (base.carrier in things)
    tangled = any(
        _on_an_arm(contact, role.claims) for contact in base.contacts if contact.region[-1] not in role.claims
    )
    props = [
        c
        for c in base.contacts
        if regions.kind(c.region) == "hand" and c.target == FLOOR and c.region[-1] in role.claims
    ]
    return float(cost) + TANGLED * ((tangled and base.standing) + 2 * len(props) * (not is_lying(base)))


def grafted(base: Posture, role: Role, watches: bool) -> Posture:
    """`watches` gives it the eyes as well."""
    own, claims = role.own, role.claims
    if role.shown.carrier != FLOOR or is_lying(role.shown):  # a book on the floor by someone's face goes on to the bed
        own = own.renamed(role.shown.carrier, base.carrier) if role.shown.carrier != role.action.noun else own
    if LEGS in claims and role.action.noun == base.carrier and _is_one_seat(base):
        own = own.renamed(base.carrier, another(base.carrier))
    at_the_head = any(hold.kind == HEAD for hold in own.holds)
    taken = joints.named("neck", "head") & (at_the_head or (watches and bool(claims)))
    taken |= joints.named("thigh", "calf", "foot", "ball") & (LEGS in claims)
    for side in claims & set(joints.SIDES):
        taken |= joints.named("clavicle", "upperarm", "lowerarm", "hand", *joints.FINGERS, side=side)
    angles = np.where(taken[:, None], own.angles, base.angles)
    if LEGS in claims:  # the legs keep their slope, however the pelvis is tilted
        angles[_THIGHS, 0] = thigh_pitches(own) - base.angles[0, 0]
    known = {bearing.noun for bearing in base.bearings}
    return replace(
        base,
        angles=angles,
        concentrations=np.where(taken[:, None], own.concentrations, base.concentrations),
        measured=np.where(taken, own.measured, base.measured),
        gaze=reduce(np.matmul, from_angles(angles[_FACE])) @ FORWARD if at_the_head else base.gaze,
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
