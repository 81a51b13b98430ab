"""One move on foot into the next. Each begins and ends at rest, and people do not come to rest in between."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..body.legs import legs_of, with_feet
from ..body.motion import Motion
from ..body.rotations import from_quaternions, to_quaternions
from ..body.skeleton import Skeleton
from .feet import CONTACTS, planted, with_planted
from .joining import cut, joined

LONGEST = 0.55  # s of overlap
BOTH = 0.1  # s on both feet that are kept between the last step of one and the first of the other
BEARING = 0.3  # s of standing on both feet, at most, that count on either side


def flowing(skeleton: Skeleton, one: Motion, other: Motion) -> Motion:
    """The second starts where the first ends. Its changes are added to the first's last frames."""
    count = _overlap(one, other)
    if count < 2:
        return joined([one, other])
    tail, head, seam = cut(one, slice(-count, None)), cut(other, slice(count)), cut(one, slice(-1, None))
    before, after, still = (from_quaternions(each.rotations) for each in (tail, head, seam))
    both = Motion(tail.root + head.root - seam.root, to_quaternions(_added(before, after, still)), one.fps)
    first, second, rest = (legs_of(skeleton, each) for each in (tail, head, seam))
    ankles, feet = first.ankles + second.ankles - rest.ankles, _added(first.feet, second.feet, rest.feet)
    both = with_planted(with_feet(skeleton, both, ankles, feet), planted(tail) & planted(head))
    return joined([cut(one, slice(-count)), both, cut(other, slice(count, None))])


def _added(one: Floats, other: Floats, start: Floats) -> Floats:
    turns: Floats = other @ start.swapaxes(-1, -2) @ one
    return turns


def _overlap(one: Motion, other: Motion) -> int:
    if not set(CONTACTS) <= one.contacts.keys() & other.contacts.keys():
        return 0
    standing = planted(one).all(axis=1)[::-1], planted(other).all(axis=1)
    seconds = [np.append(each, False).argmin() / one.fps for each in standing]
    overlap = min(sum(seconds) - BOTH, min(seconds) + BEARING, LONGEST)
    return min(int(overlap * one.fps), len(one) - 2, len(other) - 2)
