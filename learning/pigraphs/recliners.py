"""Seats for one whose back slopes far more than any that a posture was seen on: deck chairs and loungers."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.character import Character
from ..body.pose import Pose, Posed
from ..body.skeleton import FORWARD
from ..geometry.cache import by_content
from ..geometry.field import field_of
from ..geometry.room import Part
from ..geometry.scenery import UP
from ..geometry.transforms import to_local
from .posture import Contact, Posture
from .rests import backs
from .setting import Setting

WIDEST = 1.15  # m
IN_LINE, ROW = 0.1, 0.05  # m to either side of the middle, and between the heights that are taken along it
HIPS, BACK = 3, 0.28  # rows that the hips lie on, and the metres by which a backrest rises at least
THIGHS = 7  # rows
SLIDING = np.tan(np.radians(14))  # the hips slide down what is steeper
SLOPING, FLATTEST = np.radians([34, 50])  # of a backrest that is lain back on, and the most that a sitter does
HEAD_UP = 0.25  # of the tilt backwards, by which the neck and the head each bow
HOLLOW_SPREAD = np.array([0.1, 0.06])  # m along the seat, and up


class Recline(NamedTuple):
    hollow: Floats  # (2,): Y and Z in the seat's frame, where the hips come to rest
    slope: float  # of the backrest, from the vertical
    rise: float  # of the seat from there towards the knees


def recline_for(posture: Posture, setting: Setting) -> Recline | None:
    """Of the seat, if the posture leans back on one that reclines."""
    if posture.carrier not in setting.things or not backs(posture) or posture.works_at_something:
        return None
    return _recline(setting.things[posture.carrier].part)


def laid_back(character: Character, posture: Posture, setting: Setting) -> Posture:
    """Along the backrest, if the seat reclines. The thighs stay as they were, and the head stays up."""
    if (recline := recline_for(posture, setting)) is None:
        return posture
    neck = Posed(character, Pose(np.zeros(3), 0.0, posture.angles)).positions[joints.INDEX["neck_01"]]
    slope, angles = min(recline.slope, FLATTEST), posture.angles.copy()
    tilt = max(min(slope - np.arctan2(neck[1], neck[2]), FLATTEST + angles[0, 0]), 0)
    angles[joints.named("pelvis", "thigh"), 0] -= tilt * np.array([1, -1, -1])
    angles[joints.named("neck", "head"), 0] += HEAD_UP * tilt
    normal = np.cos(slope) * FORWARD + np.sin(slope) * UP
    back = [Contact(region, posture.carrier, False, normal, -FORWARD) for region in ("waist", "chest")]
    others = [contact for contact in posture.contacts if contact not in backs(posture)]
    return replace(posture, angles=angles, contacts=(*others, *back))


def off_the_hollow(posture: Posture, setting: Setting, grounds: Floats) -> Floats | None:
    """The cost of each of N points under the hips. None if the seat does not recline."""
    if (recline := recline_for(posture, setting)) is None:
        return None
    misses = (to_local(setting.things[posture.carrier].transform, grounds)[:, 1:] - recline.hollow) / HOLLOW_SPREAD
    cost: Floats = (misses**2).sum(axis=1)
    return cost


@by_content(maxsize=64)
def _recline(part: Part) -> Recline | None:
    """Follows the line down its middle from the top of the back, until that is level enough to stay on."""
    low, high = part.mesh.bounds
    points = field_of(part).surfels.points
    points = points[np.abs(points[:, 0] - (low[0] + high[0]) / 2) < IN_LINE]
    if high[0] - low[0] > WIDEST or not len(points):
        return None
    rows = ((high[1] - points[:, 1]) / ROW).astype(int)
    order = np.lexsort((-points[:, 2], rows))
    line = points[order[np.unique(rows[order], return_index=True)[1]], 1:]
    line = line[line[:, 1].argmax() :]
    runs, falls = (line[:-HIPS] - line[HIPS:]).T
    rests = np.flatnonzero((falls < SLIDING * runs) & (line[:-HIPS, 1] < line[0, 1] - BACK))
    if not len(rests):
        return None
    hollow, back = line[rests[0] + 1], line[: rests[0] + 1][::-1]
    heights = hollow[1] + np.array([0.3, 1.0]) * BACK
    slope = float(
        np.arctan2(np.ptp(np.interp(heights, np.maximum.accumulate(back[:, 1]), back[:, 0])), np.ptp(heights))
    )
    thighs = line[rests[0] + HIPS :][:THIGHS] - hollow
    rise = float(np.arctan2(thighs[:, 1], -thighs[:, 0]).max(initial=0))
    return Recline(hollow, slope, rise) if slope > SLOPING else None
