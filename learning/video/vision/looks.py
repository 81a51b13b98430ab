"""Pretrained features of parts of pictures."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np
import transformers

from ...arrays import Floats, unit
from ...progress import Progress, Steps
from .. import boxes
from ..cues import Attention
from .footage import Footage, Image, crop
from .hub import Network

SIDE, BATCH = 112, 16  # pixels; pictures
EVERY = 3  # frames between two looks at the hand
ROUND_THE_HAND = 2.2  # hand sizes


class Looks:
    def __init__(self, name: str) -> None:
        self.network = Network(name, transformers.AutoModel, "a network of image features")

    def __call__(self, pictures: Iterable[Image]) -> Floats:
        """(n, D + 1): of length one, and then a one."""
        found, rest = [], iter(pictures)
        while batch := list(islice(rest, BATCH)):
            found.append(unit(self.network(batch).pooler_output.float().flatten(1).numpy()))
        features = np.vstack(found)
        return np.column_stack([features, np.ones(len(features))])


def close_up(image: Image, box: Floats, margin: float = 1.15) -> Image:
    return crop(image, boxes.around(boxes.middle(box), boxes.sides(box) * margin), (SIDE, SIDE))


def hand_looks(footage: Footage, attention: Attention, looks: Looks, onto: Floats | None = None) -> Steps[Floats]:
    """(T, D + 1), or times `onto`: the appearance of the hand at work, with what is round it."""
    found, frames = [], np.arange(0, len(footage), EVERY)
    squares = boxes.around(attention.marks.mean(axis=1), np.full(2, ROUND_THE_HAND * attention.size))
    for first in range(0, len(frames), BATCH):
        yield Progress(first / len(frames), "Looking at the hand")
        features = looks(close_up(footage[frame], squares[frame], 1) for frame in frames[first : first + BATCH])
        found.append((features if onto is None else features @ onto).astype(np.float32))
    return np.take(np.vstack(found), (np.arange(len(footage)) + EVERY // 2) // EVERY, axis=0, mode="clip")
