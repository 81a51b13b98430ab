"""Boxes round what a hand might take, from a detector that was trained on COCO."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
import transformers

from ...arrays import Floats
from ...errors import PiGraphError
from ...progress import Progress, Steps
from .. import boxes
from ..sightings import NOUNS
from .footage import Footage, Image
from .hub import Network

# COCO's classes for each noun. What is in neither table may still be handled, and is then called after its next best.
CLASSES = {
    "bottle": ("bottle", "vase"),
    "cup": ("cup", "wine glass"),
    "bowl": ("bowl",),
    "book": ("book",),
    "laptop": ("laptop",),
    "phone": ("cell phone", "remote"),
    "orange": ("orange", "apple", "sports ball"),
    "banana": ("banana",),
}
FIXED = {"person", "tie", "dining table", "diningtable", "chair", "bench", "couch", "sofa", "bed", "refrigerator"}
PIXELS = 320 * 576  # at which it looks: a quarter of what DETR was trained on, and enough for a table that is near
FAINT = 0.1  # the least score of a box
LARGEST = 0.3  # of the picture
SAME = 0.6  # the overlap from which two boxes are of one thing
# It looks again once so much of the picture has changed, summed over the frames since, or after so many seconds.
CHANGE, SOONEST, LATEST = 0.06, 0.12, 1.5
UNLIKE = 16  # grey levels


class Found(NamedTuple):
    box: Floats
    scores: Floats  # for each of NOUNS, and last for anything else that can be handled


class Detector:
    def __init__(self, name: str) -> None:
        self.network = Network(name, transformers.AutoModelForObjectDetection, "a detector")
        names = [str(label).lower() for _, label in sorted(self.network.config.id2label.items())]
        known = np.array([[label in CLASSES[noun] for noun in NOUNS] for label in names])
        if not known.any():
            raise PiGraphError(f"{name}: knows none of COCO's bottles, cups and bowls.")
        other = ~known.any(axis=1) & [label not in FIXED and label != "n/a" for label in names]
        self.groups = np.column_stack([known, other]).astype(float)

    def __call__(self, image: Image) -> list[Found]:
        """The best first."""
        size = np.array(image.shape[1::-1])
        width, height = (32 * np.maximum(np.round(size * np.sqrt(PIXELS / size.prod()) / 32), 1)).astype(int)
        output = self.network([cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)])
        logits, places = output.logits[0].float(), output.pred_boxes[0].float().numpy()
        has_none = logits.shape[1] > len(self.groups)  # DETR has a class for nothing; its successors do without
        chances = (logits.softmax(-1)[:, :-1] if has_none else logits.sigmoid()).numpy()
        scores, found = np.minimum(chances @ self.groups, 1), list[Found]()
        for query in np.argsort(-scores.sum(axis=1)):
            box = boxes.around(places[query, :2], places[query, 2:]).clip(0, 1) * np.tile(size, 2)
            fits = scores[query].sum() >= FAINT and places[query, 2:].prod() < LARGEST
            if fits and all(boxes.overlap(box, other.box) < SAME for other in found):
                found.append(Found(box, scores[query]))
        return found


def detections(footage: Footage, detector: Detector) -> Steps[dict[int, list[Found]]]:
    """By frame. The detector is the slowest stage, so it looks often only while much moves."""
    found, change, last, before = {}, np.inf, -np.inf, None
    for frame in range(len(footage)):
        image = footage[frame]
        small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        change += 0 if before is None else (cv2.absdiff(small, before).max(axis=2) > UNLIKE).mean()
        waited, before = (frame - last) / footage.fps, small
        if (change >= CHANGE and waited >= SOONEST) or waited >= LATEST or frame == len(footage) - 1:
            yield Progress(frame / len(footage), "Finding things")
            found[frame], change, last = detector(image), 0, frame
    return found
