"""Finds when feet bear on the floor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..body.legs import BALLS, FEET, legs_of
from ..body.motion import Motion
from ..body.skeleton import Skeleton
from ..geometry.scenery import UP

CONTACTS = ("foot_l", "foot_r")
HEEL = 0.35  # of the way from the ankle to the ball: how far behind the ankle a foot rolls on its heel
LOW = 0.06  # leg lengths above the floor, of a sole that may bear on it
STILL, HURRIED = 0.22, 0.22  # m/s of a foot that bears, and more for each m/s of the body


def planted(motion: Motion) -> Bools:
    """(T, 2)."""
    return np.column_stack([motion.contacts[name] for name in CONTACTS])


def with_planted(motion: Motion, bearing: Bools) -> Motion:
    return replace(motion, contacts=dict(zip(CONTACTS, bearing.T, strict=True)))


def soles_of(skeleton: Skeleton) -> Floats:
    """(2, 3, 3): the heel, the ball and the tip of each sole, from its ankle."""
    ball, depth = skeleton.offsets[BALLS], skeleton.heads[FEET, 2]
    soles = np.stack([-HEEL * ball, ball, ball + skeleton.bones[BALLS]], axis=1)
    soles[..., 2] = -depth[:, None]
    return np.asarray(soles)


def footfalls(skeleton: Skeleton, motion: Motion) -> Motion:
    """With its contacts: a foot bears while its heel or its ball is slow, and about as low as any within a second."""
    points = _sole_points(skeleton, motion)
    floor = ndimage.minimum_filter1d(points[..., 2].min(axis=(1, 2)), 2 * round(motion.fps / 2) + 1)
    points[..., 2] -= floor[:, None, None]
    if len(motion) < 2:
        return with_planted(motion, points[..., 2].min(axis=2) < LOW * skeleton.leg_length)
    speeds, pace = (
        np.linalg.norm(np.gradient(p[..., :2], axis=0), axis=-1) * motion.fps for p in (points, motion.root)
    )
    slow = speeds < STILL + HURRIED * pace[:, None, None]
    bearing = (slow & (points[..., 2] < LOW * skeleton.leg_length)).any(axis=2)
    return with_planted(motion, tidied(bearing))


def levelled(skeleton: Skeleton, motion: Motion) -> Motion:
    """With its footfalls at z = 0. A capture's floor may be some centimetres off, and more so at its edges."""
    heights = np.where(planted(motion), _sole_points(skeleton, motion)[..., 2].min(axis=2), np.inf).min(axis=1)
    if not len(known := np.flatnonzero(np.isfinite(heights))):
        return motion
    floor = ndimage.gaussian_filter1d(np.interp(np.arange(len(motion)), known, heights[known]), motion.fps / 3)
    return replace(motion, root=motion.root - np.outer(floor, UP))


def _sole_points(skeleton: Skeleton, motion: Motion) -> Floats:
    """(T, 2, 2, 3): the heel and the ball of each."""
    legs = legs_of(skeleton, motion)
    points: Floats = legs.ankles[:, :, None] + np.einsum("tsab,spb->tspa", legs.feet, soles_of(skeleton)[:, :2])
    return points


def tidied(bearing: Bools) -> Bools:
    """(T, 2), without a lift too short for a step, or a touch of a single frame."""
    wide = np.pad(bearing, ((4, 4), (0, 0)), "edge")
    kept: Bools = ndimage.binary_opening(ndimage.binary_closing(wide, np.ones((4, 1))), np.ones((2, 1)))[4:-4]
    return kept
