"""The shape that a liquid takes in a vessel, at any tilt."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints
from .curves import circle

FULL = 0.8  # the share of its cavity that a full vessel holds
CLEARANCE = 0.0004  # m from the wall, since faces in one plane would be rendered black
RINGS, SIDES = 28, 24
LEAST_TILT = 1e-3  # radians: upright, the surface would have no direction in which to be ruled
OVER_THE_LIP = 0.004  # m: the depth of what runs out
TURN, RISE = np.radians(4), 0.04  # the most that the tilt, and the share that it holds, change between two shapes
SAMPLES = 1500


def levels(cavity: Floats, ups: Floats, shares: Floats, pouring: Floats) -> Floats:
    """(T,): how far along each upward direction (T, 3) of the vessel's frame the surface lies.

    A wide mouth holds nothing above its lip. As `pouring` goes from 0 to 1, the surface rises to run over the lip.
    """
    heights = np.sort(ups @ _filling(cavity).T, axis=1)
    at = FULL * shares.clip(0, 1) * (SAMPLES - 1)
    surface = np.array([np.interp(place, np.arange(SAMPLES), row) for place, row in zip(at, heights, strict=True)])
    radius, top = cavity[-1]
    lip = ups[:, 2] * top - np.hypot(ups[:, 0], ups[:, 1]) * radius
    if radius > cavity[:, 0].max() / 2:
        return np.minimum(surface, lip)
    return np.asarray(surface + pouring * np.maximum(lip + OVER_THE_LIP - surface, 0))


def rings(cavity: Floats, up: Floats, level: float) -> Floats:
    """(RINGS, SIDES, 3): sections across the vessel's axis of all that lies below the surface, from the bottom up."""
    lean = max(float(np.hypot(*up[:2])), LEAST_TILT)
    uphill = up[:2] / lean if lean > LEAST_TILT else np.array([1.0, 0.0])
    low, high = cavity[0, 1] + CLEARANCE, cavity[-1, 1] - CLEARANCE
    # Nearly upright, the surface crosses the vessel within a hair's height, which is sampled by itself.
    crossing = (level + lean * cavity[:, 0].max() * np.linspace(-1, 1, 99)) / (up[2] or 1e-9)
    z = np.unique(np.concatenate([np.linspace(low, high, 99), cavity[:, 1], crossing]).clip(low, high))
    radii = np.maximum(np.interp(z, cavity[:, 1], cavity[:, 0]) - CLEARANCE, CLEARANCE)
    shores = ((level - up[2] * z) / (lean * radii)).clip(-1, 1)
    wet = np.flatnonzero(shores > -1) if shores.max() > -1 else np.array([(up[2] * z - lean * radii).argmin()])
    table = np.column_stack([z, radii, shores])[max(wet[0] - 1, 0) : wet[-1] + 2]
    course = np.column_stack([table[:, 0] / (high - low), table[:, 1] / radii.max(), np.arccos(table[:, 2]) / 2])
    along = np.r_[0, np.linalg.norm(np.diff(course, axis=0), axis=1).cumsum()]
    height, radius, shore = (np.interp(np.linspace(0, along[-1], RINGS), along, column)[:, None] for column in table.T)
    across = np.array([-uphill[1], uphill[0]])
    ahead, aside = circle(1, SIDES) @ uphill, circle(1, SIDES) @ across
    half = np.where(ahead > shore, np.sqrt(1 - shore**2), 1)
    flat = np.minimum(ahead, shore)[..., None] * uphill + np.clip(aside, -half, half)[..., None] * across
    return np.dstack([radius[..., None] * flat, np.broadcast_to(height, (RINGS, SIDES))])


def changes(ups: Floats, shares: Floats, pouring: Floats) -> Ints:
    """The frames that need a shape of their own, so that blends will do for those between."""
    state = np.column_stack([ups / TURN, shares / RISE, 2 * pouring])
    steps = np.linalg.norm(np.diff(state, axis=0), axis=1)
    moving = steps > 0.01
    if steps.sum() < 0.01:
        return np.zeros(1, int)
    passed = np.flatnonzero(np.diff(np.r_[0, steps.cumsum()] // 1)) + 1
    frames: Ints = np.unique(np.r_[0, passed, np.flatnonzero(np.diff(moving)) + 1, len(state) - 1])
    return frames


def _filling(cavity: Floats) -> Floats:
    """(SAMPLES, 3): points that each stand for the same volume of the cavity."""
    z = np.linspace(cavity[0, 1], cavity[-1, 1], 200)
    volumes = np.cumsum(np.interp(z, cavity[:, 1], cavity[:, 0]) ** 2)
    number = np.arange(SAMPLES) + 0.5
    heights = np.interp(number / SAMPLES, volumes / volumes[-1], z)
    area, turn = np.outer((0.754877666, 0.569840291), number) % 1  # Roberts's sequence, which leaves no gaps
    radii = np.interp(heights, cavity[:, 1], cavity[:, 0]) * np.sqrt(area)
    return np.column_stack([radii * np.cos(2 * np.pi * turn), radii * np.sin(2 * np.pi * turn), heights])
