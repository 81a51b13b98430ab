"""The last pass over someone's motion, which takes jolts out of the arms and the upper body out of things.

Layers, holds and spells are each planned against what stood still when they began. Here all of them meet, with the
props and the others as they really move.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..body.motion import Motion
from ..body.rotations import to_angles
from ..manipulation.paths import eased
from ..settling.limbs import ARMS
from .calming import calmed
from .clashes import clashes_of
from .holds import Body, chest_frames
from .stretches import Solution, Stretch, depths_of
from .surroundings import Surroundings

STRIDE, FINE = 0.045, 0.018  # m that a joint goes from one sample to the next; and near a clash, lest it slip through
RAREST = 0.4  # s between them at most
SAG = 0.003  # m by which a joint may leave the straight line between two
NEIGHBOURS = 1.6  # m within which someone else's moves count too
NOTICED, STUBBORN = 0.003, 0.006  # m of depth from which a stretch is changed, and from which a hand is then led round
AROUND, SWERVE = 1.0, 0.55  # s on each side of a clash that may change, and in which a hand leaves its path
# m outwards, back and up, in the order in which they are tried.
DETOURS = np.array([(0.02, 0.09, 0), (0, 0.03, 0.09), (0.1, 0.02, 0.02), (0.07, 0.17, 0.03), (0.04, -0.06, 0.15)])
FIRST, THEN = 2, 5  # steps over all that clashes, and over the shorter stretches that still do
HASTY, BETTER = 3, 0.5  # steps that each gets, and the share of the cost under which one is worth it
BATCH = 200  # samples that are measured at once
_WATCHED = joints.named("middle_03", "lowerarm", "head")


def eased_out(around: Surroundings, only: Ints | None = None) -> tuple[Surroundings, Floats]:
    """With the new motion; and the metres (T,) of depth that are left. `only` are the frames that matter, if few do."""
    around = around.moving(calmed(around))
    frames = _samples(around, STRIDE) if only is None else only
    depths = np.concatenate([_measured(around, own) for own in np.array_split(frames, 1 + len(frames) // BATCH)])
    known = np.bincount(frames, depths, len(around.motion))
    frames = np.union1d(frames, _closer(around, frames[depths > NOTICED], only is None))
    depths, seen = known[frames], np.isin(frames, frames if only is None else only)
    for least, solve in (
        (NOTICED, partial(_directly, FIRST)),
        (NOTICED, partial(_directly, THEN)),
        (STUBBORN, _round_about),
    ):
        rotations = around.motion.rotations.copy()
        for span in _spans(around.motion, frames, depths > least):
            stretch, solution = solve(Stretch(around, frames[span]))
            stretch.apply(solution, rotations)
            depths[span] = solution.depths * seen[span]
        around = around.moving(replace(around.motion, rotations=rotations))
    return around.moving(calmed(around)), np.interp(np.arange(len(around.motion)), frames, depths)


def _samples(around: Surroundings, stride: float) -> Ints:
    """Frames: many while anything nearby moves fast or turns back."""

    def rates(body: Body) -> Floats:
        steps = np.diff(body[0][:, _WATCHED], axis=0)
        speeds, bends = (np.linalg.norm(each, axis=2).max(axis=1) for each in (steps, np.gradient(steps, axis=0)))
        return np.asarray(np.maximum(speeds / stride, np.sqrt(bends / (8 * SAG))))

    steps = np.maximum(rates(around.body), 1 / (RAREST * around.motion.fps))
    for other in around.others:
        near = np.linalg.norm(other.body[0][1:, 0] - around.body[0][1:, 0], axis=1) < NEIGHBOURS
        steps = np.maximum(steps, near * rates(other.body))
    chosen = np.append(True, np.diff(np.cumsum(steps.clip(max=1)).astype(int), prepend=0) > 0)
    return np.union1d(np.flatnonzero(chosen), _marks(around))


def _marks(around: Surroundings) -> Ints:
    """The last frame, and those at which a thing changes hands, or work on it begins or ends."""
    edges = (np.flatnonzero(each.exact & ~ndimage.binary_erosion(each.exact)) for each in around.loose)
    return np.concatenate([[len(around.motion) - 1], *edges])


def _closer(around: Surroundings, deep: Ints, all_seen: bool) -> Ints:
    """More samples round these frames. A few do, if no frame between them will be seen."""
    if all_seen:
        fine = _samples(around, FINE)
        return fine[_near(around.motion, deep, SWERVE)[fine]]
    steps = np.round(np.array([-1, -0.6, -0.25, 0.25, 0.6, 1]) * AROUND * around.motion.fps).astype(int)
    return np.append(np.add.outer(deep, steps).clip(0, len(around.motion) - 1), _marks(around))


def _measured(around: Surroundings, frames: Ints) -> Floats:
    angles = to_angles(around.motion.rotations[frames])
    return depths_of(clashes_of(around, frames, around.at(frames)), angles, around.character)


def _near(motion: Motion, frames: Ints, seconds: float) -> Bools:
    marked = np.isin(np.arange(len(motion)), frames)
    return np.asarray(ndimage.maximum_filter1d(marked, 2 * round(seconds * motion.fps) + 1))


def _spans(motion: Motion, frames: Ints, deep: Bools) -> list[slice]:
    """Of the samples."""
    near = _near(motion, frames[deep], AROUND)
    return [span for (span,) in ndimage.find_objects(ndimage.label(near[frames])[0]) if span.stop - span.start > 2]


def _directly(rounds: int, stretch: Stretch) -> tuple[Stretch, Solution]:
    return stretch, stretch.solution(rounds)


def _round_about(stretch: Stretch) -> tuple[Stretch, Solution]:
    """A hand that passes through a table's top has no short way out of it. Its whole path must go round the edge."""
    best = stretch, stretch.solution(0)
    for tried in _detours(stretch):
        solution = tried.solution(HASTY)
        if solution.cost < BETTER * best[1].cost:
            best = tried, solution
        if best[1].depths.max() < STUBBORN:
            break
    return best


def _detours(stretch: Stretch) -> Iterator[Stretch]:
    clashes, chests, leads = stretch.first, chest_frames(stretch.before)[:, :3, :3], {}
    for arm in ARMS:
        deep = stretch.seconds_from(clashes.samples[(clashes.gaps < -STUBBORN) & arm.joints[clashes.movers]])
        shares = eased(1 - deep / SWERVE) * eased(stretch.seconds_from(stretch.pinned(arm.end)) / SWERVE)
        if shares.max() > 0.5:
            leads[arm] = shares
    for detour in DETOURS if leads else ():
        ways = {arm.end: shares[:, None] * (chests @ (detour * (arm.outwards, 1, 1))) for arm, shares in leads.items()}
        yield replace(stretch, detours=ways)
