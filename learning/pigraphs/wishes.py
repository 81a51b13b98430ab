"""Where along a long thing, or round a small one, this take would like to be."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from ..arrays import Floats
from ..geometry.room import Placed
from ..geometry.transforms import about_z, wrapped
from .bearings import ONE_SEAT
from .posture import Contact, Posture
from .rests import is_asked, is_seated
from .search import Search
from .setting import Setting
from .spots import middle_of

AT_THE_END = 0.25  # of the width from the middle: a posture that was seen further out belongs at the end
HALF_A_SEAT = 0.24  # m from the end of a seat to the middle of someone who sits there
ROUND = np.radians(40)  # the furthest that anyone goes round a thing from where it is used


def width(thing: Placed, heading: float) -> float:
    """Of its box, from side to side of someone with this heading."""
    return float(np.abs(about_z(heading - thing.heading)[:, 0]) @ np.ptp(thing.part.mesh.bounds, axis=0))


def place_along(search: Search, noun: str, grounds: Floats, whim: float) -> float | None:
    """The wish, along the person's left. None if the learned place stands. `whim` is in standard deviations."""
    posture, setting, left = search.posture, search.setting, about_z(search.heading)[:, 0]
    thing, middle = setting.things[noun], float(middle_of(setting.things[noun]) @ left)
    half = width(thing, search.heading) / 2
    ends = np.quantile(grounds @ left, (0.01, 0.99)) if search.support else middle + np.array([-half, half])
    low, high = ends + np.array([HALF_A_SEAT, -HALF_A_SEAT])
    if 2 * half < ONE_SEAT or low > high:
        return None
    if setting.near is not None and not any(grip.noun in setting.things for grip in posture.grips if grip.noun != noun):
        return float(np.clip(setting.near @ left, low, high))
    if not search.support or not is_seated(posture) or _is_tied(posture, setting):
        return None
    aside = np.nan_to_num(np.append(posture.supports[0].spot[0, :2] - 0.5, 0) @ thing.transform[:3, :3].T @ left)
    share = float(aside > 0) if abs(aside) > AT_THE_END else ndtr(whim)
    return float(low + share * (high - low))


def turn_to_near(setting: Setting, noun: str, heading: float) -> float:
    """How far someone who stands at a small thing goes round it, towards the point that they are to be near."""
    if setting.near is None or width(setting.things[noun], heading) >= ONE_SEAT:
        return 0.0
    x, y, _ = setting.near - middle_of(setting.things[noun])
    return float(np.clip(wrapped(np.arctan2(-x, y) - heading), -ROUND, ROUND))


def turned(posture: Posture, noun: str, quarters: int) -> Posture:
    """With its spots on this object turned, for someone who uses it from another side."""
    turn = about_z(quarters * np.pi / 2)

    def moved(contact: Contact) -> Contact:
        spot = np.stack([turn @ (contact.spot[0] - 0.5) + 0.5, np.abs(turn) @ contact.spot[1]])
        return replace(contact, spot=spot) if contact.target == noun and not contact.own else contact

    return replace(posture, contacts=tuple(map(moved, posture.contacts))) if quarters else posture


def _is_tied(posture: Posture, setting: Setting) -> bool:
    """Whether the person has to do with something else that stands, such as a lamp by the head of a bed."""
    leans = any(is_asked(contact, posture, setting) and not contact.bears for contact in posture.contacts)
    return leans or posture.works_at_something
