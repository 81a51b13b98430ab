"""Which way up a scan is. A small network, fitted to synthetic scans, weighs each way; the file's axes are favoured."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .directions import CONE, Z, angle_between, nearest_axis, possible_ups, resting_up
from .profile import BANDS, FEW, Profile, cues
from .sketch import Sketch
from .units import ceiling_misfit

WEIGHTS = Path(__file__).with_name("upright.npz")  # written by tools/fit_upright.py
LEFT_SLOPE = np.radians(2)  # a floor that slopes more is 5 cm out of level across a bed and its bedside
LEFT_LEAN = np.radians(5)  # the same for a thing with no floor, whose feet say less
ASKEW = np.radians(25)  # a scanner that was held about level is out by no more
# What is added to the log-odds of a way up, for lying...
ON_Z, ON_Y, ON_AN_AXIS, NEAR_Z_OR_Y = 5.0, 4.0, 2.0, 1.0
ON_ZERO = 2.0  # ...and for an axis along which the scan starts at zero
ON_Z_OR_Y_IF_SMALL = 4.0  # ...and on top, since a bed or a desk is much the same upside down
LOW_TOPS = 4.0  # log-odds: at most, for level things that are near the floor and far from the ceiling
ODD_CEILING = 4.0  # log-odds for each unit of misfit: a room on its side has its length for a height
SMALL = 1.3  # the radius of the largest furniture, if the scan is in metres
PLACE_IF_SMALL = 3.0  # log-odds that it takes to call something so small a room, and not a cupboard
ZERO = 0.02  # radii
FLOOR_COVER = 0.15  # the least share of the ground plan that a floor must cover to be levelled by
DOUBT = 1.5  # log-odds: a way up that leads by less is only a guess


class Network(NamedTuple):
    hidden: Floats  # (C, H)
    bias: Floats  # (H,)
    out: Floats  # (H, 2)
    out_bias: Floats  # (2,)

    def __call__(self, figures: Floats) -> Floats:
        """(..., 2) from cues (..., C): the log-odds of this way up against others, and of a place against a thing."""
        return np.asarray(np.maximum(figures @ self.hidden + self.bias, 0) @ self.out + self.out_bias)


class Upright(NamedTuple):
    up: Floats  # (3,), in the scan's coordinates
    is_place: bool  # a room or a stretch of floor, as against one thing
    is_sure: bool = True


def find_up(sketch: Sketch) -> Upright:
    ups = possible_ups(sketch)
    profiles = [Profile(sketch, up) for up in ups]
    odds, places = _network()(np.array([cues(profile) for profile in profiles])).T
    places = places > _place_bar(sketch)
    if rooms := [index for index in np.flatnonzero(places) if profiles[index].is_roofed]:
        misfits = np.array([ceiling_misfit(profiles[index].height * sketch.radius) for index in rooms])
        odds[rooms] += [_furnished(profiles[index]) for index in rooms] - ODD_CEILING * (misfits - misfits.min())
    settled = np.array([_settled(profile, place) for profile, place in zip(profiles, places, strict=True)])
    odds = odds + [_favour(sketch, up) for up in settled]
    best = int(odds.argmax())
    rivals = odds[settled @ settled[best] < np.cos(2 * CONE)]
    return Upright(settled[best], bool(places[best]), bool(odds[best] - rivals.max(initial=-np.inf) > DOUBT))


def is_place(sketch: Sketch, up: Floats) -> bool:
    return bool(_network()(cues(Profile(sketch, up)))[1] > _place_bar(sketch))


def plane_normal(points: Floats, towards: Floats) -> Floats:
    """Of the plane that most of some points lie in."""
    near = points
    for _ in range(4):
        middle = near.mean(axis=0)
        normal: Floats = np.linalg.eigh((near - middle).T @ (near - middle))[1][:, 0]
        off = np.abs((points - middle) @ normal)
        near = points[off <= np.quantile(off, 0.75)]
    return normal if normal @ towards >= 0 else -normal


def snapped(up: Floats, within: float) -> Floats:
    axis = nearest_axis(up)
    return axis if angle_between(up, axis) <= within else up


@cache
def _network() -> Network:
    with np.load(WEIGHTS) as stored:
        return Network(*(stored[name].astype(float) for name in Network._fields))


def _place_bar(sketch: Sketch) -> float:
    return PLACE_IF_SMALL if sketch.radius < SMALL else 0.0


def _furnished(profile: Profile) -> float:
    """Real ceilings have more ducts and lamps than the network has met, but no seats or tables."""
    shares = profile.shares[profile.loose & profile.level]
    low = np.sum(shares < BANDS[3]) - np.sum(shares > 1 - BANDS[3])
    return LOW_TOPS * float(low / (len(shares) + FEW * len(profile.shares)))


def _settled(profile: Profile, place: bool) -> Floats:
    """A place is levelled by its floor, and a thing is set on its feet."""
    sketch, up = profile.sketch, profile.up
    if not place:
        square = snapped(up, LEFT_SLOPE)
        return snapped(resting_up(sketch, up), LEFT_LEAN) if square is up else square
    floor = profile.level & (profile.shares < BANDS[1])
    if profile.cover(floor) > FLOOR_COVER:
        fitted = plane_normal(sketch.points[floor], up)
        # Walls that are plumb outvote a floor with a step in it.
        up = fitted if angle_between(up, nearest_axis(up)) > LEFT_SLOPE and angle_between(up, fitted) < CONE else up
    return snapped(up, LEFT_SLOPE)


def _favour(sketch: Sketch, up: Floats) -> float:
    if np.abs(up).max() < 1:
        return NEAR_Z_OR_Y * bool(up[1:].max() > np.cos(ASKEW))
    start = np.quantile(sketch.points @ up, 0.003) + sketch.middle @ up / sketch.radius
    axis = ON_Z if up @ Z == 1 else ON_Y if up[1] == 1 else ON_AN_AXIS
    small = bool(sketch.radius < SMALL and axis != ON_AN_AXIS)
    return axis + ON_ZERO * bool(abs(start) < ZERO) + ON_Z_OR_Y_IF_SMALL * small
