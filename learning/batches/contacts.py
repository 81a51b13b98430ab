"""What each region of a posed skin touches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, unit
from ..body import regions
from ..geometry.room import Room
from ..geometry.scenery import Scenery
from ..pigraphs.activation import EXACT_TOUCH

SUNK = 0.04  # m: the deepest that a cushion takes a body in


class Contact(NamedTuple):
    region: str
    object: int
    point: Floats  # the middle of the patch, on the object
    normal: Floats  # of the object there
    gap: float  # m; below zero where the body sinks in


def contacts_of(skin: Floats, skin_regions: Ints, room: Room, numbers: Sequence[int]) -> Iterator[Contact]:
    """`numbers` has the object of each of the room's things, and last the floor's."""
    touch = Scenery(room).touch(skin, SUNK)
    objects, close = np.array(numbers)[touch.thing], touch.distance < EXACT_TOUCH
    for region, number in np.unique(np.c_[skin_regions, objects][close], axis=0).tolist():
        patch = close & (skin_regions == region) & (objects == number)
        gaps, normals = touch.distance[patch], touch.normal[patch]
        points = skin[patch] - gaps[:, None] * normals
        middle = np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()  # the mean itself is inside a cup
        yield Contact(regions.NAMES[region], number, points[middle], unit(normals[middle]), float(gaps.min()))
