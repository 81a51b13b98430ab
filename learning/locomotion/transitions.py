"""Where one frame may follow another: local minima of the slides' distance D(f, t), under a threshold.

D is the weighted squared distance between the points of two windows of frames, once one is turned and shifted on the
ground to fit the other. With each window's points centred and written as x + iy, the best turn is the angle of their
inner product, so D is two sums of squares less twice its size (Kovar, Gleicher and Pighin 2002).
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..progress import Progress, Steps

WINDOW = np.arange(-4, 5, 2)  # frames
WEIGHTS = {"pelvis": 2, "head": 1, "thigh": 1, "calf": 1.5, "foot": 2, "ball": 1, "upperarm": 0.7, "hand": 0.4}
POINTS = np.flatnonzero(joints.named(*WEIGHTS))
THRESHOLD, LOOSER = 0.042, 0.016  # m, as a root mean square; and more for each m/s, since a run differs more
COARSE, BLOCK = 3, 4_000_000  # frames between those that are compared first, and how many pairs are held at once
NEARLY = 1.7  # thresholds within which a coarse minimum is followed down
APART = 12  # frames of one clip between which no transition is of use
BUCKET, KEPT = 6, 5  # so many transitions leave, and enter, so many frames: the best, each with another clip


class Windows(NamedTuple):
    """For each frame, scaled by the root of each point's weight."""

    level: NDArray[np.complex64]  # (N, P): x + iy, from their weighted mean
    heights: Floats  # (N, P)
    squares: Floats  # (N,)
    limits: Floats  # (N,): the threshold; zero too near the end of a clip
    clips: Ints  # (N,)
    feet: Ints  # (N,): which of them bear, as two bits

    def distances(self, one: Ints, other: Ints) -> Floats:
        """The root of D for pairs of frames."""
        fits = np.abs(np.einsum("np,np->n", self.level[one], self.level[other].conj()))
        fits += np.einsum("np,np->n", self.heights[one], self.heights[other])
        return _root(self.squares[one] + self.squares[other] - 2 * fits)

    def against(self, columns: Ints) -> Callable[[Ints], Floats]:
        """Likewise for every one of some rows with every one of these columns, which are gathered only once."""
        level, heights, squares = self.level[columns].conj().T, self.heights[columns].T, self.squares[columns]

        def table(rows: Ints) -> Floats:
            fits = np.abs(self.level[rows] @ level) + self.heights[rows] @ heights
            return _root(self.squares[rows, None] + squares - 2 * fits)

        return table


def _root(squares: Floats) -> Floats:
    """Rounding may leave the distance of equal windows a little below zero."""
    roots: Floats = np.sqrt(np.maximum(squares, 0))
    return roots


def windows_of(points: Floats, clips: Ints, bearing: Bools, speeds: Floats) -> Windows:
    """From the POINTS (N, P, 3) of all frames, and the number of each one's clip."""
    frames = np.clip(np.arange(len(points))[:, None] + WINDOW, 0, len(points) - 1)
    whole = (clips[frames] == clips[:, None]).all(axis=1) & (np.diff(frames, axis=1) == np.diff(WINDOW)).all(axis=1)
    weights = np.tile([WEIGHTS[joints.NAMES[point].split("_")[0]] for point in POINTS], len(WINDOW))
    weights = (weights / weights.sum()).astype(np.float32)
    level = (points[..., 0] + 1j * points[..., 1]).astype(np.complex64)[frames].reshape(len(points), -1)
    level = (level - (level @ weights)[:, None]) * np.sqrt(weights)
    heights = (points[..., 2] - points[..., 2].mean(axis=0)).astype(np.float32)[frames].reshape(len(points), -1)
    heights *= np.sqrt(weights)
    squares = (np.abs(level) ** 2 + heights**2).sum(axis=1)
    return Windows(level, heights, squares, (THRESHOLD + LOOSER * speeds) * whole, clips, bearing @ np.array([1, 2]))


def find_transitions(windows: Windows) -> Steps[Floats]:
    """(K, 3): from, to, and the distance. The second half of the frames must be the mirror image of the first."""
    half = len(windows.limits) // 2
    rows = np.flatnonzero(windows.limits[:half])[::COARSE]
    columns, found, step = np.append(rows, rows + half), [np.zeros((0, 3))], max(BLOCK // (2 * len(rows) + 1), 8)
    compared = windows.against(columns)
    for start in range(0, len(rows), step):
        yield Progress(start / len(rows), "transitions")
        own = rows[max(start - 1, 0) : start + step + 1]
        table = compared(own)
        row, column = _minima(table, NEARLY * windows.limits[own])
        pairs = np.c_[own[row], columns[column], table[row, column]]
        found.append(_descended(windows, _best(windows, pairs, 3 * KEPT)))
    pairs = np.concatenate(found)
    pairs = _best(windows, np.vstack([pairs, _mirrored(pairs, half), pairs[:, (1, 0, 2)]]), KEPT)
    pairs = np.vstack([pairs, pairs[:, (1, 0, 2)]])
    pairs = np.vstack([pairs, _mirrored(pairs, half)])
    unique: Floats = pairs[np.unique(pairs[:, 0] * 2 * half + pairs[:, 1], return_index=True)[1]]
    return unique


def _minima(table: Floats, limits: Floats) -> tuple[Ints, Ints]:
    """The cells under their row's limit that have no lower neighbour. Few are under it, so only those are looked at."""
    row, column = np.nonzero(table < limits[:, None])
    for down, across in itertools.product((-1, 1, 0), repeat=2):
        beside = (row + down).clip(0, len(table) - 1), (column + across).clip(0, table.shape[1] - 1)
        least = table[row, column] <= table[beside]
        row, column = row[least], column[least]
    return row, column


def _mirrored(pairs: Floats, half: int) -> Floats:
    return np.column_stack([(pairs[:, :2] + half) % (2 * half), pairs[:, 2]])


def _best(windows: Windows, pairs: Floats, count: int) -> Floats:
    pairs = pairs[np.argsort(pairs[:, 2], kind="stable")]
    one, other = pairs[:, :2].T.astype(int)
    useful = (windows.clips[one] != windows.clips[other]) | (np.abs(one - other) > APART)
    pairs, buckets, targets = pairs[useful], one[useful] // BUCKET, windows.clips[other[useful]]
    firsts = np.sort(np.unique(buckets * (windows.clips[-1] + 1) + targets, return_index=True)[1])
    order = firsts[np.argsort(buckets[firsts], kind="stable")]
    ranks = np.arange(len(order)) - np.searchsorted(buckets[order], buckets[order])
    best: Floats = pairs[order[ranks < count]]
    return best


def _descended(windows: Windows, pairs: Floats) -> Floats:
    """Each moved down to its local minimum among all frames. Those under the threshold, with like feet, stay."""
    frames, least, moving = pairs[:, :2].astype(int), pairs[:, 2].copy(), np.arange(len(pairs))
    while len(moving):
        start, before = frames[moving], least[moving]
        for step in itertools.product((-1, 0, 1), repeat=2):
            tried = start + step
            distances = windows.distances(*tried.T)
            better = (distances < least[moving] - 1e-4) & windows.limits[tried].all(axis=1)
            frames[moving[better]], least[moving[better]] = tried[better], distances[better]
        moving = moving[least[moving] < before]
    alike = (windows.feet[frames[:, :1]] == windows.feet[frames[:, 1:] + np.arange(-1, 2)]).any(axis=1)
    kept: Floats = np.c_[frames, least][alike & (least < windows.limits[frames].min(axis=1))]
    return kept
