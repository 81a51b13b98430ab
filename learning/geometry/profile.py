"""A scan stood one way up, and the figures that tell whether that is the right way. None depends on its size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .directions import turn_to_z
from .sketch import FLAT, Sketch
from .transforms import about_z

BANDS = np.array([0.05, 0.13, 0.25, 0.4, 0.6, 0.75, 0.87, 0.95])  # shares of the height at which it is cut
LEVEL, STEEP = np.cos(np.radians(20)), np.sin(np.radians(20))  # of a normal's vertical part
STRAYS = 0.003  # the share of the points that may lie beyond each end
INNER = 0.08  # radii inside the hull, from where on a surface is no wall, floor or ceiling
COLUMN = 1.6  # spacings: the width of the columns that the scan is seen in from above and below
WALL_FILL = 0.7  # the share of a column's height that a wall takes up
ROOF_COVER = 0.6  # the share of the ground plan that a ceiling covers
FEW = 0.01  # the share of the points that is too small to say much
_HEADINGS = about_z(np.arange(12) * np.pi / 12)[:, :2, 0]


@dataclass(frozen=True, eq=False)
class Profile:
    """Lengths are in the sketch's radii."""

    sketch: Sketch
    up: Floats

    @cached_property
    def points(self) -> Floats:
        return np.asarray(self.sketch.points @ turn_to_z(self.up).T)

    @cached_property
    def ends(self) -> Floats:
        ends: Floats = np.quantile(self.points[:, 2], [STRAYS, 1 - STRAYS])
        return ends

    @property
    def height(self) -> float:
        return max(FLAT, float(self.ends[1] - self.ends[0]))

    @cached_property
    def shares(self) -> Floats:
        """(N,): each point's share of the height."""
        return np.asarray((self.points[:, 2] - self.ends[0]) / self.height)

    @cached_property
    def along(self) -> Floats:
        """(12, N): how far each point is from the middle, along level directions all round."""
        along = _HEADINGS @ self.points[:, :2].T
        return np.asarray(along - along.mean(axis=1, keepdims=True))

    @cached_property
    def widths(self) -> Floats:
        """(12,), in those directions."""
        return np.asarray(np.ptp(self.along, axis=1) + FLAT)

    @cached_property
    def level(self) -> Bools:
        return np.asarray(np.abs(self.sketch.normals @ self.up) > LEVEL)

    @cached_property
    def steep(self) -> Bools:
        return np.asarray(np.abs(self.sketch.normals @ self.up) < STEEP)

    @cached_property
    def columns(self) -> Ints:
        """(N,): the column that each point is in, from 0."""
        cells = np.floor(self.points[:, :2] / (COLUMN * self.sketch.spacing))
        numbers: Ints = np.unique(cells @ [1, 1 << 16], return_inverse=True)[1]
        return numbers

    @cached_property
    def loose(self) -> Bools:
        """(N,): not of a floor, a ceiling or a wall. However crooked a wall is, it fills its columns."""
        slices = int(np.clip(self.height / (COLUMN * self.sketch.spacing), 3, 12))
        filled = np.zeros((self.columns.max() + 1, slices), bool)
        filled[self.columns, (self.shares * slices).astype(int).clip(0, slices - 1)] = True
        return np.asarray(
            (filled.mean(axis=1) < WALL_FILL)[self.columns] & (np.abs(self.shares - 0.5) < 0.5 - BANDS[0])
        )

    @property
    def is_roofed(self) -> bool:
        return self.cover(~self.steep & (self.shares > BANDS[-3])) > ROOF_COVER

    def highest(self, values: Floats) -> Floats:
        """The greatest of some values (N,) in each column."""
        most = np.full(self.columns.max() + 1, -np.inf)
        np.maximum.at(most, self.columns, values)
        return most

    def cover(self, chosen: Bools) -> float:
        """The share of the ground plan that some points cover."""
        return len(np.unique(self.columns[chosen])) / (int(self.columns.max()) + 1)


def cues(profile: Profile) -> Floats:
    """What each band of the height holds, what is seen from above and from below, and how steadily it stands."""
    bands, count = np.searchsorted(BANDS, profile.shares), len(profile.shares)
    level, steep, inner = profile.level, profile.steep, profile.sketch.depths > INNER
    kinds = (level, steep, ~level & ~steep, inner & level, inner & ~level)
    held = [np.bincount(bands[kind], minlength=len(BANDS) + 1) / count for kind in kinds]
    tops, bottoms = profile.highest(profile.shares), -profile.highest(-profile.shares)
    # What stands in a room is hidden from above by its ceiling, and what hangs from that by its floor.
    inside = (profile.shares > BANDS[1]) & (profile.shares < BANDS[-2])
    free = 1 - profile.cover(inside)
    seen = [np.bincount(np.searchsorted(BANDS, ends), minlength=len(BANDS) + 1) / len(ends) for ends in (tops, bottoms)]
    covers = [free, profile.cover(level & (bands == 0)), profile.cover(level & (bands == len(BANDS)))]
    stances = [_stance(profile, end) for end in (bands == 0, bands <= 2, bands >= len(BANDS) - 2, bands == len(BANDS))]
    slender = np.tanh(np.log(profile.height / np.array([profile.widths.min(), profile.widths.max()])) / 2)
    return np.concatenate([np.sqrt(np.concatenate([*held, *seen])), covers, *stances, slender, _contents(profile)])


def _contents(profile: Profile) -> Floats:
    """How high the things in a room are, however few."""
    loose = profile.loose
    figures = []
    for kind in (loose & profile.level, loose & ~profile.level):
        shares = profile.shares[kind]
        total = len(shares) + FEW * len(kind)
        figures += [np.histogram(shares, 6, (0, 1))[0] / total, [2 * (shares - 0.5).sum() / total, len(shares) / total]]
    return np.concatenate(figures)


def _stance(profile: Profile, chosen: Bools) -> Floats:
    """Were it to stand on some points: their least and mean width, and how far inside them its middle is."""
    if not chosen.any():
        return np.zeros(3)
    along = profile.along.compress(chosen, axis=1)
    low, high, whole = along.min(axis=1), along.max(axis=1), profile.widths
    widths = (high - low) / whole
    return np.array([widths.min(), widths.mean(), 2 * (np.minimum(high, -low) / whole).min()])
