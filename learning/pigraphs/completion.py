"""Fills in what a recording could not show.

Video loses the floor by a hand's breadth and sees a spine as a rod; and feet that hung from a high seat may reach the
floor from a lower one.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import unit
from ..body import joints, regions
from ..body.limits import both_sides
from ..body.rotations import from_angles
from ..body.skeleton import DOWN, FORWARD
from ..geometry.room import FLOOR
from ..geometry.scenery import UP
from .posture import Contact, Posture
from .rests import CROSSED, HANGING, hanging_legs

UPRIGHT = np.cos(np.radians(65))  # a trunk further from the vertical is lying
RECLINED = np.radians(5)  # a trunk that leans back further needs something to lean on
BOWED = np.radians(12)  # and one that leans forwards less sits back against it if it can
ARMREST = 0.12  # m above the seat, at least
LOW = 0.2  # m; a foot on something lower is on the floor
LAP = np.array([0.02, -0.12, -0.32])  # leg lengths, in the left thigh's frame: where an idle hand lies

# Degrees. Sitting rolls the pelvis back and rounds the spine; the chest and the thighs stay where they were seen.
SLUMP = both_sides({"": (0, 0, 0), "pelvis": (-10, 0, 0), "spine": (5, 0, 0), "thigh": (10, -5, 6)})


def completed(posture: Posture) -> Posture:
    """The contacts that are added are only tried, like any other, and given up if they are out of reach."""
    trunk = from_angles(posture.angles[joints.named("pelvis", "spine")].sum(axis=0) * (1, 1, 0)) @ UP
    if trunk[2] < UPRIGHT:
        return posture
    if not posture.noisy and posture.standing and posture.supports:
        return replace(posture, contacts=(*posture.contacts, *_other_toes(posture)))
    if not posture.noisy:
        contacts = _with_feet(posture) if _dangles(posture) else [*posture.contacts, *_off_the_rung(posture)]
        return replace(posture, contacts=tuple(contacts))
    contacts, angles = _with_feet(posture), posture.angles * ~joints.named("clavicle")[:, None]
    if not posture.standing and posture.supports:
        angles = angles + SLUMP
        contacts = [_in_lap(contact, posture.supports[0]) for contact in contacts]
        if trunk[1] > -np.sin(BOWED):
            backs = ("waist", "chest") if trunk[1] > np.sin(RECLINED) else ("waist",)
            contacts = [contact for contact in contacts if contact.region not in backs]
            contacts += [Contact(name, posture.supports[0].target, False, FORWARD, -FORWARD) for name in backs]
    return replace(posture, angles=angles, contacts=tuple(contacts), gaze=unit(posture.gaze * (1, 1, 0.1)))


def lap(side: str) -> Contact:
    """A palm on the thigh of its own side."""
    across = np.array([1.0 if side == "l" else -1.0, 0, 0])
    return Contact(f"hand_{side}", f"thigh_{side}", True, UP, -across, LAP * (across[0], 1, 1))


def _other_toes(posture: Posture) -> list[Contact]:
    """A foot that was retargeted to another body's legs may hover a little."""
    down = {contact.region[-1] for contact in posture.contacts if regions.kind(contact.region) in ("heel", "toes")}
    ground = posture.supports[0].target
    return [Contact(f"toes_{side}", ground, False, UP, DOWN, frequency=0) for side in joints.SIDES if side not in down]


def _off_the_rung(posture: Posture) -> list[Contact]:
    """Another seat may have no rung, and be low enough for the floor."""
    floored = {contact.region[-1] for contact in posture.contacts if contact.target == FLOOR and contact.bears}
    return [
        Contact(f"toes_{s}", FLOOR, False, UP, DOWN, frequency=0) for s in hanging_legs(posture) if s not in floored
    ]


def _dangles(posture: Posture) -> bool:
    """Whether nothing bears either foot, and a shin hangs."""
    shins = posture.angles[0, 0] + posture.angles[joints.named("thigh"), 0] + posture.angles[joints.named("calf"), 0]
    borne = any(regions.kind(contact.region) in ("heel", "toes") and contact.bears for contact in posture.contacts)
    return not borne and bool(posture.supports) and bool((np.abs(shins) < HANGING).any())


def _with_feet(posture: Posture) -> list[Contact]:
    """The contacts, with the floor for each foot that is not up on something or crossed over the other leg."""
    contacts, lifts = posture.contacts, -posture.angles[joints.named("thigh"), 0]
    feet = [name for name in regions.NAMES if regions.kind(name) in ("heel", "toes")]
    raised = {c.region[-1] for c in contacts if c.region in feet and c.bears and c.height[0] > LOW}
    raised |= {side for side, lift in zip(joints.SIDES, lifts, strict=True) if lift > lifts.min() + CROSSED}
    free = [name for name in feet if name[-1] not in raised]
    return [*(c for c in contacts if c.region not in free), *(Contact(name, FLOOR, False, UP, DOWN) for name in free)]


def _in_lap(contact: Contact, seat: Contact) -> Contact:
    """A wrist that was seen near the belly, a thigh or the seat beside it says only that the hand lay in the lap."""
    if regions.kind(contact.region) != "hand":
        return contact
    on_body = contact.own and contact.target in ("hips", "waist", f"thigh_{contact.region[-1]}")
    on_seat = contact.target == seat.target and contact.bears and contact.height[0] < seat.height[0] + ARMREST
    return lap(contact.region[-1]) if on_body or on_seat else contact
