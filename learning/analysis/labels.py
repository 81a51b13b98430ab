"""What the voxels round the best places are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.room import FLOOR, PERSON
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from ..pigraphs.posture import Bearing
from ..pigraphs.roles import kind_of
from .heat import HeatMap, Place
from .likelihood import likeness

AROUND = 1.3  # m from a place, within which things are told
MARGIN = 0.05  # m round the box in which a PiGraph expects an object
LIKELY = 0.3  # how like the expected object a thing in that box must be to take its noun


class Predicted(NamedTuple):
    nouns: tuple[str, ...]
    points: Floats  # (V, 3), in the world
    labels: Ints  # (V,), into nouns


def predicted(heat: HeatMap, by_shape: bool = True) -> Predicted:
    """The PiGraph is anchored at each place, the best last, and labels the voxels where it expects its objects.

    With `by_shape` a thing that was recognised is labelled whole, and keeps its own noun if it cannot be that object.
    """
    space, nouns = heat.space, dict[str, int]()
    points, labels = space.points + space.room.floor * UP, np.full(len(space.points), -1)
    things = space.room.things
    known = np.array([by_shape and thing.part.category is not None for thing in things], bool)
    for place in heat.places if by_shape else ():
        near = np.unique(space.things[np.hypot(*(points - place.position)[:, :2].T) < AROUND])
        for number in near[known[near]]:
            labels[space.things == number] = nouns.setdefault(things[number].part.category or "", len(nouns))
    for place in reversed(heat.places):
        for bearing in (b for b in place.trial.posture.bearings if b.parent != PERSON and b.size.any()):
            inside, noun = _expected(bearing, place, points), kind_of(bearing.noun)
            met = [number for number in np.unique(space.things[inside]) if known[number]]
            whole = [
                number for number in met if likeness(things[number], noun) > LIKELY and things[number].part.guesses
            ]
            bare = (
                inside
                & ~known[space.things]
                & (not by_shape or (bearing.noun == place.trial.posture.carrier and not met))
            )
            if (own := bare | np.isin(space.things, whole)).any():
                labels[own] = nouns.setdefault(noun, len(nouns))
    used, numbers = np.unique(labels[labels >= 0], return_inverse=True)
    return Predicted(tuple(list(nouns)[number] for number in used), points[labels >= 0], numbers)


def _expected(bearing: Bearing, place: Place, points: Floats) -> Bools:
    turn = about_z(place.heading)
    origin = place.position + turn @ (bearing.origin - place.trial.footing) * (1, 1, 0)
    origin[2] = place.trial.space.room.floor + max(bearing.hung - bearing.size[2] / 2, 0)
    local = (points - origin) @ about_z(place.heading - bearing.heading)
    top = bearing.size[2] + MARGIN if bearing.parent == FLOOR or bearing.hung else -np.inf
    inside: Bools = (
        (np.abs(local[:, :2]) < bearing.size[:2] / 2 + MARGIN).all(axis=1) & (local[:, 2] > 0) & (local[:, 2] < top)
    )
    return inside
