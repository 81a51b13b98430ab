"""Table coordinates: from pixels to the table's plane, and from there to the person's own side of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, unit
from ..errors import PiGraphError
from . import boxes
from .sightings import KNUCKLES, WRIST, Sightings, Thing

LENS, DOWN = 0.8, np.radians(30)  # of a camera that is guessed: its focal length in long sides, and its pitch
WIDTHS = {
    "bottle": 0.075,
    "cup": 0.09,
    "bowl": 0.2,
    "book": 0.24,
    "laptop": 0.38,
    "phone": 0.13,
    "orange": 0.08,
    "banana": 0.17,
}  # m
HAND = 0.16  # m, as Hand.size measures it
# Where in its box a thing's place is: the share of the way up, and then so many widths further from the camera.
BASES = {"bottle": (0, 0.4), "cup": (0, 0.3), "bowl": (0, 0.35), "orange": (0.12, 0), "laptop": (0, 0.35)}
FLAT = (0.42, 0.0)
NEAREST = 0.18  # m from the person's edge to the nearest thing, where no edge is known
AMONG = 0.3  # m from a thing that is handled, within which another counts for that too
OPPOSITE = 0.3  # how much it counts that people film from across the table, where the fingers count 1
FURTHEST = 5.0  # m: what seems further is at the horizon


@dataclass(frozen=True, eq=False)
class Ground:
    to_pixels: Floats  # (3, 3): a homography from metres on the table, with z up
    outline: Floats | None = None  # (4, 2) in metres, if the table's corners are known
    guessed: bool = False
    straightened: Callable[[Floats], Floats] = np.asarray  # takes the lens's distortion out of pixels

    def on_table(self, pixels: Floats) -> Floats:
        """(..., 2)."""
        points = _with_ones(pixels) @ np.linalg.inv(self.to_pixels).T
        found: Floats = points[..., :2] / np.maximum(
            points[..., 2:], np.abs(points[..., :2]).max(-1)[..., None] / FURTHEST + 1e-12
        )
        return found

    def in_picture(self, places: Floats) -> Floats:
        points = _with_ones(places) @ self.to_pixels.T
        found: Floats = points[..., :2] / points[..., 2:]
        return found

    def place_of(self, noun: str, box: Floats) -> Floats:
        """The paper takes the middle of the box's bottom, which is a thing's near rim."""
        (up, further), (width, height) = BASES.get(noun, FLAT), boxes.sides(box)
        foot = np.array([boxes.middle(box)[0], box[3] - up * height])
        here, right, above = self.on_table(self.straightened(foot + np.array([(0, 0), (1, 0), (0, -1)])))
        place: Floats = here + further * width * np.linalg.norm(right - here) * unit(above - here)
        return place


def homography(places: Floats, pixels: Floats) -> Floats:
    """By least squares, from four points or more. The places are mirrored if they would have z down."""
    across = pixels[1] - pixels[0], pixels[-1] - pixels[0]
    along = places[1] - places[0], places[-1] - places[0]
    scale, points = (
        np.abs(pixels).max(),
        _with_ones(places * (1, -np.sign(np.linalg.det(across) * np.linalg.det(along)))),
    )
    rows = [
        np.hstack([points * (axis == 0), points * (axis == 1), -points * pixels[:, axis, None] / scale])
        for axis in (0, 1)
    ]
    matrix = np.diag([scale, scale, 1]) @ np.linalg.svd(np.vstack(rows))[2][-1].reshape(3, 3)
    found: Floats = matrix / (matrix[2] @ points.mean(axis=0))
    return found


def check_corners(pixels: Floats) -> None:
    edges = np.roll(pixels, -1, axis=0) - pixels
    turns = np.linalg.det(np.stack([edges, np.roll(edges, -1, axis=0)], axis=1))
    if not ((turns > 1).all() or (turns < -1).all()):
        raise PiGraphError("The table's corners must go round it in order, with no three in a line.")


def from_corners(pixels: Floats, size: Sequence[float]) -> Ground:
    check_corners(pixels)
    ground = Ground(homography(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size, pixels))
    return replace(ground, outline=ground.on_table(pixels))


def guessed_ground(seen: Sightings) -> Ground:
    """A usual camera, as high as gives the things their usual widths, or else the hands."""
    focal, (sine, cosine) = LENS * max(seen.size), (np.sin(DOWN), np.cos(DOWN))
    camera = np.array([(focal, 0, seen.size[0] / 2), (0, focal, seen.size[1] / 2), (0, 0, 1)])
    plane = camera @ np.array([(1, 0, 0), (0, -sine, cosine), (0, cosine, sine)])
    ground, scales = Ground(plane), []
    for thing in seen.things:
        left, _, right, bottom = _standing(thing)
        scales.append(
            WIDTHS[thing.noun]
            / np.linalg.norm(np.diff(ground.on_table(np.array([(left, bottom), (right, bottom)])), axis=0))
        )
    for hand in seen.hands:
        lowest = np.percentile(hand.marks[hand.seen], 90, axis=(0, 1))
        scales.append(
            HAND / np.linalg.norm(np.diff(ground.on_table(lowest + np.array([(0, 0), (hand.size, 0)])), axis=0))
        )
    height = float(np.median(scales)) if scales else 1.0
    return Ground(plane / (height, height, 1), guessed=True)


def facing_the_person(ground: Ground, seen: Sightings, handled: Sequence[Thing]) -> Ground:
    """In a plot's coordinates. The person is behind the wrists, or else opposite the camera."""
    places = np.reshape([ground.place_of(thing.noun, _standing(thing)) for thing in seen.things], (-1, 2))
    if len(own := places[[thing in handled for thing in seen.things]]):
        places = places[np.linalg.norm(places[:, None] - own, axis=2).min(axis=1) < AMONG]
    spot = ground.in_picture(places.mean(axis=0)) if len(places) else np.array(seen.size) * (0.5, 0.75)
    ways = [unit(hand.marks[:, KNUCKLES].mean(axis=1) - hand.marks[:, WRIST])[hand.seen] for hand in seen.hands]
    way = unit(np.sum([(0, OPPOSITE), *(each.mean(axis=0) / len(ways) for each in ways)], axis=0))
    ahead = unit(ground.on_table(spot + way) - ground.on_table(spot))
    if ground.outline is not None:
        edges = unit(np.roll(ground.outline, -1, axis=0) - ground.outline)
        ahead = edges[(edges @ ahead).argmax()]
    axes = np.array([(ahead[1], -ahead[0]), ahead])
    own = (places if len(places) else ground.on_table(spot)[None]) @ axes.T
    edge = own[:, 1].min() - NEAREST if ground.outline is None else (ground.outline @ ahead).min()
    origin = np.array([(own[:, 0].min() + own[:, 0].max()) / 2, edge]) @ axes
    outline = None if ground.outline is None else (ground.outline - origin) @ axes.T
    return replace(
        ground, to_pixels=ground.to_pixels @ np.vstack([np.column_stack([*axes, origin]), (0, 0, 1)]), outline=outline
    )


def _standing(thing: Thing) -> Floats:
    """Its box where it is lowest in the picture, and so most surely on the table."""
    box: Floats = np.median(thing.boxes[thing.boxes[:, 3] >= np.percentile(thing.boxes[:, 3], 97)], axis=0)
    return box


def _with_ones(points: Floats) -> Floats:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)
