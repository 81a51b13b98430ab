"""Places on an object as shares of a box, which carry over to an object of another size."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, bounds_of
from ..geometry.cache import by_content
from ..geometry.room import Part, Placed
from ..geometry.transforms import to_local, to_world

DECORATION = frozenset({"print", "picture", "pattern", "trim", "glass", "camera"})  # pieces that no hand aims at


def spots_of(thing: Placed, points: Floats, box: Floats | None = None) -> Floats:
    """World points as shares of the thing's box, or of other boxes (2, ..., 3) in its frame."""
    low, high = thing.part.mesh.bounds if box is None else box
    spots: Floats = (to_local(thing.transform, points) - low) / np.maximum(high - low, 1e-6)
    return spots


def at_spots(thing: Placed, spots: Floats, box: Floats | None = None) -> Floats:
    """The inverse of `spots_of`."""
    low, high = thing.part.mesh.bounds if box is None else box
    return to_world(thing.transform, low + spots * (high - low))


def middle_of(thing: Placed) -> Floats:
    return at_spots(thing, np.full(3, 0.5))


def piece_box(part: Part, name: str, near: Floats) -> Floats | None:
    """(2, 3): the box of the piece of this name that is nearest to a point of the part's frame, if there is one."""
    boxes = nearest_pieces(Placed(part), name, near[None])
    return None if boxes is None else boxes[:, 0]


def nearest_pieces(thing: Placed, name: str, points: Floats) -> Floats | None:
    """(2, N, 3): for each world point the box of the nearest piece of this name (`pillow`), if there is one."""
    boxes = _piece_boxes(thing.part).get(name)
    if boxes is None:
        return None
    local = to_local(thing.transform, points)[:, None]
    outside = np.linalg.norm(local - np.clip(local, boxes[:, 0], boxes[:, 1]), axis=2)
    nearest: Floats = boxes[(outside + 0.01 * np.linalg.norm(local - boxes.mean(axis=1), axis=2)).argmin(axis=1)]
    return nearest.swapaxes(0, 1)


@by_content(maxsize=64)
def _piece_boxes(part: Part) -> dict[str, Floats]:
    if part.labels is None:
        return {}
    found: dict[str, list[Floats]] = {}
    for number, label in enumerate(part.labels.names):
        if (name := label.partition(":")[2]) not in ("", *DECORATION) and len(
            own := part.mesh.vertices.take(np.flatnonzero(part.labels.vertex_pieces == number), 0)
        ):
            found.setdefault(name, []).append(bounds_of(own))
    return {name: np.array(boxes) for name, boxes in found.items()}


def main_piece(part: Part) -> str:
    """The name of the largest labelled piece: a mug's body without its handle."""
    boxes = _piece_boxes(part)
    return max(boxes, key=lambda name: np.ptp(boxes[name], axis=1).sum(axis=1).max(), default="")


def main_box(part: Part) -> Floats:
    boxes = _piece_boxes(part).get(main_piece(part))
    return part.mesh.bounds if boxes is None else np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
