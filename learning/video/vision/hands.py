"""Up to two hands by MediaPipe, followed by correlation where it loses them; and the mouth, if there is a face."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from mediapipe.python.solutions.face_detection import FaceDetection, FaceKeyPoint, get_key_point
from mediapipe.python.solutions.hands import HAND_CONNECTIONS, Hands
from scipy.optimize import linear_sum_assignment

from ...arrays import Floats
from ...progress import Progress, Steps
from .. import boxes
from ..sightings import KNUCKLES, WRIST, Hand
from .correlation import correlated
from .footage import Footage, Image

SURE = 0.3  # MediaPipe's thresholds are lowered, since a hand round a cup is half hidden
SAME = 0.35  # hand sizes within which two are one
OTHER = 2.5  # hand sizes from the first hand, beyond which one is sooner taken for the second
FEWEST = 0.4  # s for which a hand must be seen in all
FOLLOWED = 2.0  # s for which one that is not seen again is followed
FACES = 30  # frames in which a face is looked for
BONES = sorted(HAND_CONNECTIONS)


def find_hands(footage: Footage) -> Steps[list[Hand]]:
    """Their speeds are left at zero."""
    marks, last = np.full((2, len(footage), 21, 2), np.nan, np.float32), np.full((2, 2), np.nan)
    with Hands(max_num_hands=2, min_detection_confidence=SURE, min_tracking_confidence=SURE) as model:
        for frame in range(len(footage)):
            yield Progress(frame / len(footage), "Finding hands")
            found = model.process(cv2.cvtColor(footage[frame], cv2.COLOR_BGR2RGB)).multi_hand_landmarks or ()
            hands = _distinct([np.array([(p.x, p.y) for p in hand.landmark]) * footage.size for hand in found])
            costs = [np.linalg.norm(last - hand.mean(axis=0), axis=1) / _size(hand) for hand in hands]
            for at, slot in zip(
                *linear_sum_assignment(np.nan_to_num(np.reshape(costs, (-1, 2)), nan=OTHER)), strict=True
            ):
                marks[slot, frame], last[slot] = hands[at], hands[at].mean(axis=0)
    seen = np.isfinite(marks[..., 0, 0])
    kept = np.flatnonzero(seen.sum(axis=1) >= FEWEST * footage.fps)
    return [Hand(_filled(footage, marks[slot]), seen[slot], np.zeros(len(footage))) for slot in kept]


def find_mouth(footage: Footage) -> Floats | None:
    mouths = []
    with FaceDetection(model_selection=1, min_detection_confidence=0.7) as model:
        for frame in np.unique(np.linspace(0, len(footage) - 1, FACES).astype(int)):
            for face in (model.process(cv2.cvtColor(footage[frame], cv2.COLOR_BGR2RGB)).detections or ())[:1]:
                point = get_key_point(face, FaceKeyPoint.MOUTH_CENTER)
                mouths.append((point.x, point.y))
    return np.median(mouths, axis=0) * footage.size if len(mouths) > 2 else None


def hand_mask(hands: Sequence[Hand], frame: int, size: tuple[int, int]) -> Image:
    """255 on the fingers, the palm and the start of the forearm of each hand that is seen."""
    mask = np.zeros(size[::-1], np.uint8)
    for hand in (hand for hand in hands if hand.seen[frame]):
        marks, width = hand.marks[frame], max(round(hand.size / 7), 1)
        points, arm = marks.astype(int).tolist(), 2 * marks[WRIST] - marks[KNUCKLES].mean(axis=0)
        for one, other in BONES:
            cv2.line(mask, points[one], points[other], (255,), width)
        cv2.fillConvexPoly(mask, marks[[WRIST, 1, *KNUCKLES]].astype(np.int32), (255,))
        cv2.line(mask, points[WRIST], arm.astype(int).tolist(), (255,), 3 * width)
    return mask


def _size(marks: Floats) -> float:
    return max(float(np.linalg.norm(np.ptp(marks, axis=0))), 1.0)


def _distinct(hands: list[Floats]) -> list[Floats]:
    kept: list[Floats] = []
    for hand in hands:
        if all(np.linalg.norm((hand - other).mean(axis=0)) > SAME * _size(other) for other in kept):
            kept.append(hand)
    return kept


def _filled(footage: Footage, marks: Floats) -> Floats:
    """A gap is followed from its start, and the miss at its end is shared out over it."""
    known, most = np.flatnonzero(np.isfinite(marks[:, 0, 0])).tolist(), round(FOLLOWED * footage.fps)
    for start, stop in pairwise(known):
        if stop - start > 1:
            _follow(footage, marks, range(start, stop), most)
            shares = np.linspace(0, 1, stop - start + 1)[1:-1, None, None]
            marks[start + 1 : stop] += shares * (marks[stop] - marks[stop - 1])
    _follow(footage, marks, range(known[0], -1, -1), most)
    _follow(footage, marks, range(known[-1], len(marks)), most)
    return marks


def _follow(footage: Footage, marks: Floats, frames: range, most: int) -> None:
    for count, (before, frame) in enumerate(pairwise(frames)):
        marks[frame] = marks[before]
        if count < most:
            box = boxes.around(marks[before].mean(axis=0), np.full(2, 0.7 * _size(marks[before])))
            marks[frame] += (correlated(footage[before], footage[frame], box, np.zeros((1, 2)))[0] - box)[:2]
