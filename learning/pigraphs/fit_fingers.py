"""Lets the fingers down on what the hand lies on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..body import joints, regions
from ..body.goals.contact import Rest
from ..body.goals.goal import Goal
from ..body.goals.posture import StayNear
from ..body.limits import RELAXED
from ..body.pose import Posed
from ..body.probes import probes_of
from ..body.solver import freedom_of, solve
from ..geometry.scenery import Union
from ..geometry.surfels import Shell
from .arm import Arm
from .posture import Contact
from .rests import flat_side

DRAPED = 1.25  # of the relaxed curl: fingers hang this bent from a palm that is down
STEADY_WRIST = 0.4  # of its spread, while the fingers come down
LIMP_WRIST = np.radians(26)  # by which a hand hangs over the end of what its forearm lies on
UNDER = 0.2  # the least upward share of the normal of what a fingertip lies on
FINGER_REACH, FINGER_PRESS = 0.06, 70.0  # m within which a fingertip comes down, and its weight per metre


def lower_fingers(arm: Arm, posed: Posed, made: tuple[Contact, ...]) -> Posed:
    """Fingers drape over what the hand lies on, and bend out of whatever is in their way."""
    character, fingers = posed.character, arm.joints(*joints.FINGERS)
    freedom = freedom_of(character, fingers | arm.joints("hand"))
    wish = np.where(arm.posture.measured[:, None] & (not arm.posture.noisy), arm.posture.angles, RELAXED)
    if palm := any(flat_side(contact, arm.posture) is not None for contact in made):
        # Fingers that were seen flat were held so by a surface, which need not be under them here.
        wish = np.where(np.abs(wish) > np.abs(DRAPED * RELAXED), wish, DRAPED * RELAXED)
    spreads = arm.posture.spreads * np.where(fingers, 1, STEADY_WRIST)[:, None]
    angles = np.where(fingers[:, None], wish, posed.pose.angles)
    if made and all(regions.kind(c.region) == "forearm" and c.bears and not c.own for c in made):
        angles[joints.INDEX[f"hand_{arm.side}"], 1] = LIMP_WRIST * (1 if arm.side == "l" else -1)
    goals = [StayNear(angles, spreads)]
    resting = palm or any(regions.kind(contact.region) == "forearm" for contact in made)
    tips = _fingertips(arm, posed) if resting else []
    return solve(character, posed.pose, [*goals, *tips, *arm.collisions(character, "hand")], freedom, steps=6)[0]


def _fingertips(arm: Arm, posed: Posed) -> list[Goal]:
    """The goal that brings down the tips that have something close beneath them."""
    probes = probes_of(posed.character)
    ends = probes.where(arm.joints(*(f"{finger}_03" for finger in joints.FINGERS))[probes.joints[:, 0]])
    rest = Rest(ends, Union([Shell(arm.skin), arm.setting.scenery]), FINGER_PRESS, each=True)
    gaps, normals = rest.gaps(posed)
    close = [n for n in np.argsort(-gaps) if gaps[n] < FINGER_REACH and normals[n, 2] > UNDER]
    nearest = {int(ends.joints[n, 0]): n for n in close}
    return [replace(rest, probes=ends.where(np.array(list(nearest.values()))))] if nearest else []
