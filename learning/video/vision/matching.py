"""One frame's detections, shared out among the things so far by the Hungarian algorithm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...arrays import Floats, unit
from .. import boxes
from ..sightings import NOUNS
from .correlation import likeness
from .detector import Found
from .following import NESTED, Follower, View, follower_of

# The cost of a match, which as in the paper is clamped to 1: for each diameter off, each factor of e in size, and for
# being wholly unlike in colour, wholly unlike in class, or not believed by the detector.
OFF, SIZE, COLOUR, CLASS, DOUBT = 0.4, 0.3, 0.8, 0.15, 0.35
DEPTH = 1.5  # times as much up the picture, since that tells what is before from what is behind
DETOURS = np.array([0, 0.05, 0.2, 0.2])  # diameters added for each of `Follower.expected`
WANDER = 2.0  # diameters a second by which one that is lost may be further off
BORN = 0.5  # the score from which a detection that matches nothing is a new thing
PART, SMALL = 0.7, 0.6  # of a box inside another, from which it is a part of that; of that one's diameter
FLEETING, FORGOTTEN = 2.0, 1.5  # a thing with less than this sum of scores is given up after so many seconds unseen
MOST_THINGS = 24
FAMILY, WELL_KNOWN = 0.6, 15.0  # the cost of a bottle's box to a book; from this sum of scores on
FAMILIES = np.array(
    [np.isin(NOUNS, each) for each in (("bottle", "cup"), "bowl", ("book", "laptop", "phone"), ("orange", "banana"))]
)
BOWL, FRUIT, FLAT = (
    [NOUNS.index(noun) for noun in nouns] for nouns in (["bowl"], ["orange", "banana"], ["book", "laptop"])
)


def matched(followers: list[Follower], view: View, found: Sequence[Found], fps: float) -> list[Follower]:
    """Known things and sure detections come first. What is left may be a thing that was lost, or else a new one."""
    colours = [view.colours(each.box) for each in found]
    known = [each for each in followers if each.votes.sum() >= FLEETING and each.usual.sum() >= BORN]
    sure = [at for at, each in enumerate(found) if each.scores.sum() >= BORN]

    def share(among: Sequence[Follower], ats: list[int], cost: Callable[[Follower, Found, Floats], float]) -> list[int]:
        idle = [each for each in among if each.anchor != view.frame]
        costs = np.reshape([min(cost(f, found[at], colours[at]), 1) for f in idle for at in ats], (len(idle), len(ats)))
        pairs = {ats[c]: idle[r] for r, c in zip(*linear_sum_assignment(costs), strict=True) if costs[r, c] < 1}
        for at, follower in pairs.items():
            follower.take(view, found[at], fps)
        return [at for at in ats if at not in pairs and is_free(found[at])]

    def is_free(each: Found) -> bool:
        placed = (f for f in followers if f.anchor == view.frame or (f.intact > NESTED and f in known))
        return not any(is_nested(each, Found(f.path[view.frame], f.usual), PART) for f in placed)

    usual = partial(_cost, view.frame, fps)
    left = share(known, share(known, sure, usual), partial(_cost_if_lost, view.frame, followers))
    left = share(followers, left, usual)
    share(followers, [at for at, each in enumerate(found) if at not in sure and is_free(each)], usual)
    followers = [f for f in followers if f.votes.sum() >= FLEETING or view.frame - f.anchor < FORGOTTEN * fps]
    for each in (found[at] for at in left):
        if is_free(each) and len(followers) < MOST_THINGS:
            followers.append(follower_of(view, each))
    return followers


def is_nested(one: Found, other: Found, share: float) -> bool:
    """Whether one is a part of the other. Fruit in a bowl is not, nor is what stands on or before a laptop."""
    inner, outer = sorted((one, other), key=lambda each: float(boxes.diameter(each.box)))
    small = boxes.diameter(inner.box) < SMALL * boxes.diameter(outer.box)
    apart = outer.scores.argmax() in FLAT or boxes.diameter(inner.box) < SMALL**2 * boxes.diameter(outer.box)
    before = apart and small and inner.scores.sum() >= PART
    within = outer.scores.argmax() in BOWL and inner.scores.argmax() in FRUIT
    return bool(boxes.covered(inner.box, outer.box) > share and not before and not within)


def wholes(found: Sequence[Found]) -> list[Found]:
    """Without the boxes that are a part of a better one, or a doubtful one round it."""

    def repeats(each: Found, other: Found) -> bool:
        lead, size = other.scores.sum() / each.scores.sum(), boxes.diameter(each.box)
        based = np.abs(each.box - other.box)[[0, 2, 3]].max() < size / 5  # as a bottle's lower half is to the bottle
        return bool(lead > (2 if size >= boxes.diameter(other.box) else 0.5 if based else 1.1))

    return [f for f in found if not any(is_nested(f, other, NESTED) and repeats(f, other) for other in found)]


def _cost(frame: int, fps: float, follower: Follower, found: Found, colours: Floats) -> float:
    """An edge that is further in or out than the opposite one counts less: a part may be hidden, or newly found."""
    expected = follower.expected(frame, fps)
    misses = np.sort(np.abs(expected - found.box).reshape(-1, 2, 2), axis=1).swapaxes(1, 2) @ (0.8, 0.2)
    off = (np.linalg.norm(misses * (1, DEPTH), axis=1) / boxes.diameter(expected) + DETOURS).min()
    off *= 1.5 if follower.stands else 1 / (1 + WANDER * max((frame - follower.anchor) / fps - 0.3, 0))
    return float(
        OFF * off
        + _unlikeness(follower, frame, found, colours)
        + CLASS * (1 - unit(follower.votes) @ unit(found.scores))
        + DOUBT * (1 - min(found.scores.sum(), 1))
        + FAMILY * _strangeness(follower.votes, found.scores)
    )


def _strangeness(votes: Floats, scores: Floats) -> float:
    """From 0 to 1: how surely a thing that is well known is of one family of nouns, and a detection of another."""
    own, other = FAMILIES @ votes[:-1], FAMILIES @ scores[:-1]
    return float(min(own.max() / WELL_KNOWN, 1) ** 2 * (other.sum() - other @ own / max(own.sum(), 1e-9)))


def _cost_if_lost(frame: int, others: Sequence[Follower], follower: Follower, found: Found, colours: Floats) -> float:
    box = follower.path[frame]
    if follower.stands and not any(f is not follower and boxes.overlap(box, f.path[frame]) > 0.5 for f in others):
        return 1.0
    return 0.1 * float(boxes.apart(box, found.box)) + 2 * _unlikeness(follower, frame, found, colours)


def _unlikeness(follower: Follower, frame: int, found: Found, colours: Floats) -> float:
    sizes = abs(np.log(boxes.diameter(found.box) / boxes.diameter(follower.path[frame])))
    return float(SIZE * sizes + COLOUR * (1 - likeness(follower.colours, colours)))
