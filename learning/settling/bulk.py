"""A body as balls, for many frames at once, and the gaps between its own parts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Bools, Floats, Ints, dot
from ..body import joints, regions
from ..body.character import Character
from ..body.probes import Balls, Probes, probes_of

PRESSED = 0.008  # m by which one part of a body may press into another
FAR = 0.05  # m; a wider gap is not measured
HAND_PROBES = 32  # the first that were fitted cover most
SHOULDER = 0.7  # of the upper arm and of the thigh: nearer to the trunk they always touch what is beside them


@dataclass(frozen=True, eq=False)
class Bulk:
    """A body's probes, with fewer in the hands, which here only rest on things."""

    probes: Probes

    def placed(self, positions: Floats, turns: Floats) -> Balls:
        """As the probes' own, for frames (T, J, ...). One product makes it many times quicker."""
        frames = np.concatenate([turns, positions[..., None]], axis=-1).transpose(0, 2, 1, 3)
        both = (frames.reshape(-1, 4 * joints.COUNT) @ self._skinning).reshape(len(turns), 3, 2, -1)
        centres, normals = np.ascontiguousarray(both.transpose(2, 0, 3, 1))
        length = np.sqrt(dot(normals, normals))
        return Balls(centres, self.probes.radii * length, normals / length[..., None])

    @cached_property
    def _skinning(self) -> Floats:
        probes, count = self.probes, len(self.probes)
        matrix, own = np.zeros((joints.COUNT, 4, 2, count)), np.arange(count)
        for slot in range(probes.joints.shape[1]):
            carrier, weight = probes.joints[:, slot], probes.weights[:, slot, None]
            matrix[carrier, :, 0, own] += weight * np.column_stack([probes.offsets[:, slot], np.ones(count)])
            matrix[carrier, :3, 1, own] += weight * probes.normals[:, slot]
        return matrix.reshape(4 * joints.COUNT, -1)

    def of(self, *kinds: str, side: str = "") -> Bools:
        found: Bools = regions.named(*kinds, side=side)[self.probes.regions]
        return found

    def swinging(self, kinds: tuple[str, ...], side: str) -> Ints:
        """The probes of a limb that can be kept off the rest of the body."""
        rooted = self.of("upperarm", "thigh") & (self.probes.along < SHOULDER)
        return np.flatnonzero(self.of(*kinds, side=side) & ~rooted)

    def others(self, kinds: tuple[str, ...], side: str) -> Ints:
        """What they are kept off: for a leg the other one, and for an arm all the rest."""
        own = self.of(*kinds, side=side)
        return np.flatnonzero(~own & (self.of(*regions.LEG) if kinds == regions.LEG else True))


@lru_cache(maxsize=32)
def bulk_of(character: Character) -> Bulk:
    probes = probes_of(character)
    hands = np.flatnonzero(regions.named("hand")[probes.regions])
    rank = np.arange(len(probes)) - np.array([np.argmax(probes.regions == region) for region in probes.regions])
    return Bulk(probes.where(np.setdiff1d(np.arange(len(probes)), hands[rank[hands] >= HAND_PROBES])))


def some_of(balls: Balls, which: Ints) -> Balls:
    return Balls(*(column.take(which, 1) for column in balls))


def apart(balls: Balls, one: Ints, other: Ints) -> tuple[Floats, Floats, Ints]:
    """(T, N): the gap of each of one set of balls to another; the way out (T, N, 3); and which ball is nearest."""
    middle = balls.centres[:, :1]
    near, far = ((balls.centres.take(each, 1) - middle).astype(np.float32) for each in (one, other))
    spans = near @ (-2 * far.swapaxes(1, 2))
    spans += dot(near, near)[..., None]
    spans += dot(far, far)[:, None] + 1e-6
    np.sqrt(spans, out=spans)
    spans -= balls.radii[:, None, other].astype(np.float32)
    partners = other[spans.argmin(axis=2)]
    rows = partners + balls.radii.shape[1] * np.arange(len(near))[:, None]
    offsets = balls.centres.take(one, 1) - balls.centres.reshape(-1, 3).take(rows, 0)
    outwards, radii = balls.outwards.reshape(-1, 3).take(rows, 0), balls.radii.take(one, 1) + balls.radii.take(rows)
    lengths, heights = np.sqrt(dot(offsets, offsets)), dot(offsets, outwards)
    beneath = (lengths < radii) & (heights < 0)  # the balls line the skin, so the way out is through it
    ways = offsets / np.maximum(lengths, 1e-12)[..., None]
    ways[beneath] = outwards[beneath]
    return np.minimum(np.where(beneath, heights, lengths) - radii + PRESSED, FAR), ways, partners
