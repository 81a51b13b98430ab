"""Adapts a seated posture to a seat that is deeper or longer than those it was seen on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import unit
from ..body import joints, regions
from ..body.character import Character
from ..body.limits import both_sides
from ..body.pose import Pose, Posed
from ..body.skeleton import FORWARD
from ..geometry.field import field_of
from ..geometry.room import Placed
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_world
from .placement import Placement, place
from .posture import Contact, Posture
from .recliners import recline_for
from .rests import backs, hanging_legs, is_asked, is_seated, reaches_floor, rest_on_object
from .setting import Setting

SOME = 0.15  # of the weight of the postures of one manner
TILTED = np.radians(6)  # a pelvis that is rolled back less is not about to lean back
EASY_PLACE, LEGS_UP = 10.0, 2.0  # a placement cost past which the legs are tried on the seat, and the cost of that
LONG_ENOUGH = {"calf": 0.78, "heel": 0.95}  # leg lengths of a seat, to bear each
IN_LINE, UNDER_THE_HIPS = 0.08, 0.24  # m to the side of the pelvis and below it, within which the seat is measured
LEANS, AT_EASE = 0.05, 10.0  # m of gap behind the back that the solver closes, and what that is worth
BORNE = 0.07  # m of gap under a leg that is put up, which the solver closes
DROOP = np.radians(22)  # by which shins that stick out would sink, if the edge of the seat let them
LEGS = joints.named("thigh", "calf", "foot", "ball")

# Degrees, with the thighs' slope from the vertical.
OUT = both_sides({"thigh": (-93, -4, 10), "calf": (22, 0, 0), "foot": (20, 0, 3)})


def leaning(posture: Posture, postures: Sequence[Posture]) -> Posture:
    """With its back against the seat, if others of its manner have that. A child who fell short still wants to."""
    if not is_seated(posture) or backs(posture) or posture.angles[0, 0] > -TILTED:
        return posture
    alike = [each for each in postures if (each.manner, each.carrier) == (posture.manner, posture.carrier)]
    if sum(p.weight * (bool(backs(p)) - SOME) for p in alike) <= 0:
        return posture
    back = [Contact(region, posture.carrier, False, unit(FORWARD + UP / 4), -FORWARD) for region in ("waist", "chest")]
    return replace(posture, contacts=(*posture.contacts, *back))


def sat_back(
    character: Character, posture: Posture, setting: Setting, placement: Placement, rng: np.random.Generator
) -> tuple[Posture, Placement]:
    """Where the knees keep the back from the backrest, the legs go up: a child's on a couch, anyone's on a lounger.

    To have reached the backrest is worth some strain, or no one would slouch on a deep couch.
    """
    back = backs(posture)
    if placement.cost > EASY_PLACE and (lounging := _lounging(character, posture, setting, placement, rng)):
        posture, placement = lounging
    else:
        posture = _reclined(posture, placement)
    leans = min(_gaps(Posed(character, placement.pose), back, setting)) < LEANS
    return posture, placement._replace(cost=placement.cost + (-AT_EASE if leans else AT_EASE))


def _lounging(
    character: Character, posture: Posture, setting: Setting, placement: Placement, rng: np.random.Generator
) -> tuple[Posture, Placement] | None:
    if not hanging_legs(posture) or posture.works_at_something:
        return None
    if any(is_asked(contact, posture, setting) for contact in _of_legs(posture)):
        return None
    length = _seat_length(setting.things[posture.carrier], placement.pose) / character.skeleton.leg_length
    recline = recline_for(posture, setting)
    for borne in ("heel",) if _is_low(character, placement, setting) else ("calf", "heel"):
        out = _legs_out(posture, borne, recline.rise if recline else 0.0)
        other = place(character, out, setting, rng) if length > LONG_ENOUGH[borne] else None
        if other is None or other.cost + LEGS_UP > placement.cost:
            break
        gaps = _gaps(Posed(character, other.pose), _of_legs(out), setting)
        if max(gaps) < BORNE and (borne == "heel" or not _is_low(character, other, setting)):
            angles = other.pose.angles.copy()
            angles[joints.named("calf"), 0] += DROOP * (borne == "calf")
            return replace(out, angles=angles), other
    return None


def _gaps(posed: Posed, contacts: list[Contact], setting: Setting) -> list[float]:
    return [rest_on_object(posed, contact, setting, 1).gap(posed) for contact in contacts]


def _seat_length(seat: Placed, pose: Pose) -> float:
    """From its front to its back, in line with the person."""
    points = to_world(seat.transform, field_of(seat.part).facing(UP).points) - pose.root
    aside, behind, above = (points @ about_z(pose.heading)).T
    line = behind[(np.abs(aside) < IN_LINE) & (above > -UNDER_THE_HIPS) & (above < 0)]
    return float(np.ptp(line)) if len(line) else 0.0


def _of_legs(posture: Posture) -> list[Contact]:
    return [contact for contact in posture.contacts if regions.kind(contact.region) in regions.LEG[1:]]


def _is_low(character: Character, placement: Placement, setting: Setting) -> bool:
    """Feet that stick out from so low a seat look held up, so there the heels must be on it."""
    return bool(reaches_floor(character, placement.pose.root[2] - setting.room.floor))


def _legs_out(posture: Posture, borne: str, rise: float) -> Posture:
    """With the knees over a seat that rises towards them."""
    angles, legs = np.where(LEGS[:, None], OUT, posture.angles), _of_legs(posture)
    angles[joints.named("thigh"), 0] -= posture.angles[0, 0] + rise
    angles[joints.named("calf"), 0] += rise
    contacts = [contact for contact in posture.contacts if contact not in legs]
    contacts += [Contact(f"{borne}_{side}", posture.carrier, False, UP, -FORWARD) for side in joints.SIDES]
    manner = posture.manner if len(hanging_legs(posture)) == len(joints.SIDES) else ()  # they are crossed no more
    return replace(posture, angles=angles, contacts=tuple(contacts), manner=manner)


def _reclined(posture: Posture, placement: Placement) -> Posture:
    """As far as it was to reach the backrest, so that the solver does not pull it off again."""
    tilt = placement.pose.angles[0, 0] - posture.angles[0, 0]
    angles = np.where(LEGS[:, None], posture.angles, placement.pose.angles)
    angles[joints.named("thigh"), 0] -= tilt
    return replace(posture, angles=angles)
