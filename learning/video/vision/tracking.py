"""Instances (the paper's 5.1): each thing's box at every frame, from detections at some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Floats
from ...progress import Progress, Steps
from .. import boxes
from ..sightings import KNUCKLES, NOUNS, WRIST, Hand, Thing
from .correlation import patch_of
from .detector import Found
from .following import Follower, view_of
from .footage import Footage
from .matching import BORN, FLEETING, PART, is_nested, matched, wholes

SURE = 0.3  # a thing's mean score for known nouns, over the looks since it was first seen
TRACKING = 0.9  # the share of the work that is done when the last frame is reached


def track(footage: Footage, hands: Sequence[Hand], found: Mapping[int, list[Found]]) -> Steps[list[Thing]]:
    """Every thing has a box at every frame. Its spin and lean are left at zero."""
    followers, before = list[Follower](), view_of(footage, hands, 0)
    for frame in range(len(footage)):
        yield Progress(TRACKING * frame / len(footage), "Following things")
        view = view_of(footage, hands, frame)
        for follower in followers:
            follower.advance(before, view, hands)
        if frame in found:
            seen = [each for each in wholes(found[frame]) if not _is_worn(each.box, hands, frame)]
            followers = matched(followers, view, seen, footage.fps)
        before = view
    least = min(FLEETING, BORN * len(found))  # a short video has few looks
    lasting = sorted((each for each in followers if each.votes.sum() >= least), key=lambda each: -each.votes.sum())
    kept: list[tuple[Follower, Floats]] = []
    for follower in lasting:
        yield Progress(TRACKING, "Following things back")
        path = _from_the_start(follower, footage, hands)
        if not any(_is_part(follower, path, each, other) for each, other in kept):
            kept.append((follower, path))
    return _named(sorted(kept, key=lambda pair: pair[1][0, 0]), np.array(sorted(found)))


def _is_worn(box: Floats, hands: Sequence[Hand], frame: int) -> bool:
    """A watch or a cuff looks like a phone."""
    for hand in hands:
        wrist, knuckles = np.linalg.norm(
            [hand.marks[frame, WRIST], hand.marks[frame, KNUCKLES].mean(0)] - boxes.middle(box), axis=1
        )
        if boxes.diameter(box) < hand.size / 2 and wrist < min(knuckles, hand.size / 2):
            return True
    return False


def _from_the_start(follower: Follower, footage: Footage, hands: Sequence[Hand]) -> Floats:
    """(T, 4). What was first detected late is followed backwards from there."""
    first = min(follower.scores)
    later, box = view_of(footage, hands, first), follower.path[first]
    back = Follower(follower.path, follower.colours, first, patch_of(later.image, box), first)
    for frame in range(first - 1, -1, -1):
        back.advance(later, view := view_of(footage, hands, frame), hands)
        later = view
    return np.array([follower.path[frame] for frame in range(len(footage))])


def _is_part(follower: Follower, path: Floats, other: Follower, others: Floats) -> bool:
    """Whether it was mostly detected in one place with a thing that has more votes."""
    share = PART if follower.usual.sum() > PART else PART / 2
    pairs = ((Found(path[frame], follower.usual), Found(others[frame], other.usual)) for frame in follower.scores)
    return bool(np.mean([is_nested(*pair, share) for pair in pairs]) > PART)


def _named(kept: Sequence[tuple[Follower, Floats]], looks: Floats) -> list[Thing]:
    things, counts = [], Counter[str]()
    for follower, path in kept:
        votes, seen = follower.votes[:-1], np.isin(np.arange(len(path)), list(follower.scores))
        counts[noun := NOUNS[votes.argmax()]] += 1
        sure = votes.sum() / (looks >= min(follower.scores)).sum() >= SURE and 2 * votes.sum() > follower.votes[-1]
        things.append(
            Thing(f"{noun}{counts[noun]}", noun, path, seen, np.zeros(len(path)), np.zeros(len(path)), bool(sure))
        )
    return things
