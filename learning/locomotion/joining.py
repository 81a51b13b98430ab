"""Motions end to end, and at another frame rate."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats, Ints, dot, unit
from ..body.motion import Motion
from .easing import ease

BLEND = 7  # frames on each side of a seam, over which its jump is spread


def continuous(quaternions: Floats) -> Floats:
    """(T, ..., 4), each with the sign that is nearer to the one before."""
    flips = np.cumprod(np.where(dot(quaternions[1:], quaternions[:-1]) < 0, -1, 1), axis=0)
    return np.concatenate([quaternions[:1], quaternions[1:] * flips[..., None]])


def blended(values: Floats, seams: Ints | Sequence[int], frames: int = BLEND) -> Floats:
    """(T, ...), with the jump before each of these frames eased out over both sides, and its change of speed too.

    It is a cross-fade for which neither side needs frames past the seam, so seams may follow each other closely.
    """
    mended, count = values.copy(), len(values)
    for seam in seams:
        before = values[seam - 1] - values[seam - 2] if seam > 1 and seam - 1 not in seams else None
        after = values[seam + 1] - values[seam] if seam + 1 < count and seam + 1 not in seams else None
        known = [step for step in (before, after) if step is not None] or [0 * values[0]]
        jump, kink = values[seam] - values[seam - 1] - sum(known) / len(known), known[-1] - known[0]
        early, late = min(frames, seam - 1), min(frames, count - 1 - seam)
        times = np.arange(-early, late) + 0.5
        shares = (times + early) / max(early + late, 1)
        near = np.clip(1 - np.abs(times) / max(min(early, late, frames / 2), 0.5), 0, 1)
        fade = ease(shares) - (times > 0)
        rounding = near**2 * min(early, late, frames / 2) / 4
        mended[seam - early : seam + late] += np.multiply.outer(fade, jump) + np.multiply.outer(rounding, kink)
    return mended


def joined(motions: Sequence[Motion]) -> Motion:
    """Each begins about where the one before ends. What is left of a seam is blended; the two ends stay exact."""
    motions = [motion for motion in motions if len(motion)]
    seams = np.cumsum([len(motion) for motion in motions])[:-1]
    root, rotations = np.concatenate([m.root for m in motions]), np.concatenate([m.rotations for m in motions])
    names = dict.fromkeys(name for motion in motions for name in motion.contacts)
    contacts = {n: np.concatenate([m.contacts.get(n, np.zeros(len(m), bool)) for m in motions]) for n in names}
    return Motion(blended(root, seams), unit(blended(continuous(rotations), seams)), motions[0].fps, contacts)


def cut(motion: Motion, frames: slice | Ints) -> Motion:
    contacts = {name: each[frames] for name, each in motion.contacts.items()}
    return Motion(motion.root[frames], motion.rotations[frames], motion.fps, contacts)


def times_of(count: int, old: float, new: float) -> Floats:
    """The old frame at each new one. The last is the last, to within half a frame of its time."""
    return np.linspace(0, count - 1, max(round((count - 1) * new / old), count > 1) + 1)


def resampled(motion: Motion, fps: float) -> Motion:
    """With the same first and last frame."""
    if len(motion) < 2 or fps == motion.fps:
        return Motion(motion.root, motion.rotations, fps, motion.contacts)
    frames, times = np.arange(len(motion)), times_of(len(motion), motion.fps, fps)
    root, rotations = (CubicSpline(frames, each)(times) for each in (motion.root, continuous(motion.rotations)))
    return Motion(root, unit(rotations), fps, cut(motion, times.round().astype(int)).contacts)
