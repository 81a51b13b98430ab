"""From frames to Sightings. What the two networks find is kept in a file, so that a second run is quick."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Bools, Floats
from ...errors import PiGraphError
from ...io.archive import read_archive, write_archive
from ...io.values import flatten, rebuild
from ...progress import Steps, within
from ..guessing import with_pourers_as_bottles
from ..handling import with_real_things
from ..sightings import NOUNS, Hand, Sightings
from .detector import Detector, Found, detections
from .flow import measure_flow
from .footage import Footage
from .hands import find_hands, find_mouth
from .tracking import track

RECIPE = 1  # raise it when detector.py or hands.py would find something else
DETECTED, HANDS, TRACKED = 0.7, 0.9, 0.95  # shares of the work


@dataclass(frozen=True, eq=False)
class _Cache:
    key: str
    looks: tuple[int, ...]  # the frames that the detector saw
    found: Floats  # (n, 5 + scores): the frame, the box and the scores
    marks: Floats  # (hands, T, 21, 2)
    seen: Bools  # (hands, T)
    mouth: Floats | None


def sightings_in(
    footage: Footage, name: str, detector: Callable[[], Detector], old: Path, new: Path
) -> Steps[Sightings]:
    """`name` is the detector's, which is only loaded if the cache at `old` does not serve."""
    with footage.path.open("rb") as file:
        key = f"{RECIPE} {name} {len(footage)} {hashlib.file_digest(file, 'sha256').hexdigest()}"
    cache = _cached(old, key) or (yield from _found(footage, detector(), key))
    write_archive(new, *flatten(cache))
    found: dict[int, list[Found]] = {frame: [] for frame in cache.looks}
    for row in cache.found.astype(float):
        found[int(row[0])].append(Found(row[1:5], row[5:]))
    hands = [Hand(*each, np.zeros(len(footage))) for each in zip(cache.marks.astype(float), cache.seen, strict=True)]
    things = yield from within(track(footage, hands, found), HANDS, TRACKED)
    motion = yield from within(measure_flow(footage, hands, things), TRACKED, 1)
    seen = Sightings(footage.fps, footage.size, motion, tuple(hands), tuple(things), cache.mouth)
    return with_pourers_as_bottles(with_real_things(seen))


def _cached(path: Path, key: str) -> _Cache | None:
    try:
        cache = rebuild(_Cache, *read_archive(path))
    except (PiGraphError, KeyError, TypeError, ValueError, AttributeError):
        return None
    return cache if cache.key == key else None


def _found(footage: Footage, detector: Detector, key: str) -> Steps[_Cache]:
    found = yield from within(detections(footage, detector), 0, DETECTED)
    hands = yield from within(find_hands(footage), DETECTED, HANDS)
    rows = np.array([(frame, *box, *scores) for frame, each in found.items() for box, scores in each], np.float32)
    marks = np.array([hand.marks for hand in hands], np.float32).reshape(-1, len(footage), 21, 2)
    seen = np.array([hand.seen for hand in hands], bool).reshape(-1, len(footage))
    return _Cache(key, tuple(found), rows.reshape(-1, 6 + len(NOUNS)), marks, seen, find_mouth(footage))
