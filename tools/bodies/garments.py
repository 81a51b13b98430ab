"""Cuts a top and trousers from the draped shape, and gives their openings cuffs and hems."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from .cast import Outfit
from .drape import ARM
from .figure import Figure
from .seams import axis_of, evened, extended, opening, sewn, tube
from .shoes import shod
from .surface import Surface
from .trimmings import trimmings, with_front

Profile = Sequence[tuple[float, float]]  # rings beyond an opening: how far on and how far outwards, in metres on a man

CUFF: Profile = ((0.004, -0.001), (0.007, -0.0035), (0.032, -0.0045), (0.034, -0.007))
SLEEVE_HEM: Profile = ((0.002, 0.001), (0.016, 0.001), (0.018, -0.001))
WAISTBAND: Profile = ((0.002, 0.0), (0.004, -0.002))
NECKBAND: Profile = ((0.001, 0.0), (0.004, 0.001), (0.011, -0.003), (0.011, -0.006))
TURN_UP: Profile = ((0.002, 0.0015), (0.024, 0.002), (0.026, -0.001), (0.018, -0.006))
TOP_THICKNESS = 0.007  # metres by which the top stands off the trousers
ROLL = 0.02  # metres: the height of a roll neck below its band
RIB = 0.04  # metres on a man: the height of a waistband


def clothed(body: Surface, cloth: Surface, figure: Figure, outfit: Outfit) -> tuple[Surface, list[Surface]]:
    """The outfit with the bare arms, open only at the neck; and the collar and buttons that lie on it."""
    waist = figure.at("thigh_l") * (0, 1, 1) + (0, 0, outfit.hem * figure.size)
    top = _top(cloth, figure, outfit, waist)
    extras = trimmings(top, figure, outfit)
    top = with_front(top, figure, outfit)
    top = _edged(top, figure.at("neck_01"), NECKBAND, "collar", figure, 40)
    if outfit.neck == "roll":
        top = _rolled(top, figure)
    if outfit.front != "stripes":
        top = top.raised(
            "rib",
            -0.0025,
            lambda s: waist[2] + RIB * figure.size - s.vertices[:, 2],
            lambda s: 0.5 - s.carried_by(*ARM),
        )
    top = _edged(top, waist, WAISTBAND, "rib", figure, 56)
    long = outfit.sleeve > 1
    for side in joints.SIDES:
        wrist = figure.at(f"hand_{side}")
        top = _edged(top, wrist, CUFF if long else SLEEVE_HEM, "rib", figure, 20)
        arm = _bare_arm(body, figure, side, outfit.sleeve + (0.14 if long else 0.07))
        top = sewn(top, arm, "rib", wrist)
    trousers = _trousers(cloth, figure, waist[2] - 0.002, body)
    return sewn(top, trousers, "rib", waist), extras


def above_neckline(surface: Surface, outfit: Outfit) -> Floats:
    """Chart millimetres above the seam of the collar, which dips at the front."""
    x, y, z = surface.chart.T
    height = {"roll": -117, "shirt": -134}.get(outfit.neck, -142)
    return np.asarray(z - height - 0.42 * (y - 115) - 0.6 * np.maximum(np.abs(x) - 62, 0))


def _top(cloth: Surface, figure: Figure, outfit: Outfit, waist: Floats) -> Surface:
    def within_sleeves(surface: Surface) -> Floats:
        return np.where(surface.carried_by(*ARM) > 0.5, outfit.sleeve - figure.along_arm(surface.vertices), 1.0)

    low = np.clip(1 - (cloth.vertices[:, 2] - waist[2]) / (0.2 * figure.size), 0, 1) * (cloth.carried_by(*ARM) < 0.5)
    cloth = cloth.moved(cloth.vertices + cloth.normals * (TOP_THICKNESS * low)[:, None])
    top = cloth.trimmed(
        within_sleeves,
        lambda s: -above_neckline(s, outfit),
        lambda s: s.vertices[:, 2] - waist[2] + (s.carried_by(*ARM) > 0.5),
    )
    return top.painted("top")


def _rolled(top: Surface, figure: Figure) -> Surface:
    ring, _ = evened(top, opening(top, figure.at("neck_01")), 40)
    middle, down = ring.mean(axis=0), axis_of(ring)
    return top.raised("rib", 0.003, lambda s: ROLL - (s.vertices - middle) @ down)


def _bare_arm(body: Surface, figure: Figure, side: str, start: float) -> Surface:
    arm = body.only((body.carried_by(*ARM, side=side)[body.faces] > 0.5).all(axis=1))
    return arm.trimmed(lambda surface: figure.along_arm(surface.vertices) - start)


def _trousers(cloth: Surface, figure: Figure, waist: float, body: Surface) -> Surface:
    ankle = figure.at("foot_l")
    legs = cloth.only((cloth.carried_by(*ARM)[cloth.faces] < 0.5).all(axis=1)).painted("trousers")
    # The hem rides up over the instep.
    legs = legs.trimmed(
        lambda s: waist - s.vertices[:, 2],
        lambda s: s.vertices[:, 2] - ankle[2] - 0.014 * figure.size + 0.17 * (s.vertices[:, 1] - ankle[1]),
    )
    for side in joints.SIDES:
        legs = shod(_edged(legs, figure.at(f"foot_{side}"), TURN_UP, "trousers", figure, 24), body, figure, side)
    return legs


def _edged(garment: Surface, place: Floats, profile: Profile, material: str, figure: Figure, count: int) -> Surface:
    """The opening nearest to a place, finished with a band."""
    loop = opening(garment, place)
    ring, weights = evened(garment, loop, count)
    onwards = -axis_of(ring)
    outwards = unit(np.cross(onwards, np.roll(ring, -1, axis=0) - np.roll(ring, 1, axis=0)))
    rings = np.array([ring + figure.size * (on * onwards + out * outwards) for on, out in profile])
    return extended(garment, loop, tube(rings, weights, material), count)
