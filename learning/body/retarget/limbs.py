"""Arms and legs: two bones and a hinge, aimed at the tracked wrist or ankle."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, dot, unit
from ..joints import INDEX
from ..limits import HUMAN_LIMITS, MIRROR
from ..rotations import between, from_angles
from ..skeleton import DOWN, Skeleton
from .frames import Frames
from .turns import about_x, applied, ramp, relative, upright_frame, within


class Limb(NamedTuple):
    bones: tuple[str, str, str]
    sign: float  # of the hinge's turn about +X
    middle: tuple[float, float, float]  # degrees: a left limb's angles in the middle of its reach
    backwards: tuple[float, float]  # cosines from the expected hinge, over which a tracked one stops being believed
    slack: float  # how many times the tracking noise its end may miss by; a noisy leg that must reach crouches


LEG = Limb(("thigh", "calf", "foot"), 1.0, (-30, 0, 0), (0.35, -0.2), 2.0)
ARM = Limb(("upperarm", "lowerarm", "hand"), -1.0, (-30, -30, 0), (-0.6, -0.95), 0.5)

STRAIGHT, BENT = np.radians(8), np.radians(28)  # between these a hinge's direction comes to show in the positions
HINGE_MEMORY = 0.15  # seconds over which a straight limb keeps the direction that it had when bent
REACH_DOUBT, BEND_DOUBT = 0.015, np.radians(8)  # an error of reach (metres) and one of bend that are equally bad


def limb(frames: Frames, skeleton: Skeleton, kind: Limb, side: str, start: Floats, parent: Floats) -> dict[str, Floats]:
    """Local rotations of the two bones, for a limb that starts at `start` (T, 3) on a parent turned by `parent`."""
    names = [f"{bone}_{side}" for bone in kind.bones]
    top, mid, end = (frames.points.get(name) for name in names)
    top = start if top is None else top
    lengths = np.linalg.norm(skeleton.offsets[[INDEX[names[1]], INDEX[names[2]]]], axis=1)
    if end is None:
        if mid is None:
            return {}
        return {
            names[0]: relative(parent, upright_frame(start - mid, _expected_hinge(kind, side, parent, mid - start)))
        }
    # An animation's arm keeps its angles: its shoulder may be a hand's breadth from ours, and no room needs reaching.
    copied = kind is ARM and names[0] in frames.turns and mid is not None
    start = top if copied else start
    reach = np.linalg.norm(end - start, axis=1)
    hinge = _expected_hinge(kind, side, parent, (end if mid is None else mid) - top)
    if mid is None:
        bend = np.arccos(np.clip((reach**2 - lengths @ lengths) / (2 * lengths.prod()), -1, 1))
    else:
        hinge, bend = _tracked_hinge(frames, kind, names[0], unit(mid - top), unit(end - mid), hinge)
        doubt = np.hypot(REACH_DOUBT, kind.slack * frames.noise)
        bend = bend if copied else _reaching(bend, reach, lengths, doubt)
    bend = np.clip(bend, 0, np.abs(HUMAN_LIMITS[INDEX[names[1]], 0]).max())
    lead = np.arctan2(lengths[1] * np.sin(bend), lengths[0] + lengths[1] * np.cos(bend))
    upper = upright_frame(start - end, hinge) @ about_x(-kind.sign * lead)
    return {names[0]: relative(parent, upper), names[1]: about_x(kind.sign * bend)}


def out_of_reach(frames: Frames, skeleton: Skeleton, hips: dict[str, Floats]) -> Floats:
    """(T, 3): how the body must move for one ankle to be reached, since tracked legs stretch and ours do not."""
    moves = []
    for side, hip in hips.items():
        leg = frames.points.get(f"foot_{side}", hip) - hip
        moves.append(unit(leg) * np.maximum(np.linalg.norm(leg, axis=1, keepdims=True) - skeleton.leg_length, 0))
    left, right = moves
    return np.where((dot(left, left) < dot(right, right))[:, None], left, right)


def _expected_hinge(kind: Limb, side: str, parent: Floats, along: Floats) -> Floats:
    """The hinge's axis in a limb that is not rolled. Going by way of mid-reach keeps it steady overhead."""
    middle = parent @ from_angles(np.radians(kind.middle) * (1 if side == "l" else MIRROR))
    return applied(between(middle @ DOWN, along), middle[..., 0])


def _tracked_hinge(
    frames: Frames, kind: Limb, name: str, upper: Floats, lower: Floats, expected: Floats
) -> tuple[Floats, Floats]:
    """The hinge's axis (T, 3) and its bend (T,), from the two bones' directions."""
    normal = kind.sign * np.cross(upper, lower)
    bend = np.arctan2(np.linalg.norm(normal, axis=1), dot(upper, lower))
    doubt = min(3 * frames.noise, 0.15)  # radians: a joint that strays by a centimetre bends a limb by about 2 degrees
    shown = ramp(bend, STRAIGHT + doubt, BENT + doubt) * ramp(dot(unit(normal), expected), *kind.backwards[::-1])
    if kind is ARM:
        shown = np.maximum(shown, ramp(bend, BENT + doubt, 2 * BENT + doubt))  # no elbow bends this far backwards
    evidence = unit(normal) * shown[:, None]
    if name in frames.turns:
        turns = frames.turns[name]
        clearest = evidence * np.sin(np.minimum(bend, np.pi / 2))[:, None] ** 4
        expected = applied(turns, unit(within(turns, clearest + 0.002 * expected).sum(axis=0)))
        # A rig's limb may be a little crooked, so only a clear bend overrules the bone's own roll.
        shown = shown * ramp(bend, BENT, 2 * BENT)
    else:
        nearby = gaussian_filter1d(evidence, min(HINGE_MEMORY * frames.fps, 100), axis=0, mode="nearest")
        expected = unit(nearby + 0.3 * expected)
    hinge = unit(unit(normal) * shown[:, None] + (1 - shown[:, None]) * expected)
    return hinge, np.arctan2(np.maximum(dot(normal, hinge), 0), dot(upper, lower))


def _reaching(tracked: Floats, reach: Floats, lengths: Floats, doubt: float) -> Floats:
    """The bend that best keeps both the tracked bend and the tracked reach, on bones of other lengths.

    Reach alone would buckle a straight leg that is a centimetre too long.
    """
    bend, product = tracked, lengths.prod()
    for _ in range(4):
        span = np.sqrt(np.maximum(lengths @ lengths + 2 * product * np.cos(bend), 1e-6))
        slope = -product * np.sin(bend) / span / doubt
        gradient = slope * (span - reach) / doubt + (bend - tracked) / BEND_DOUBT**2
        bend = np.clip(bend - gradient / (slope**2 + BEND_DOUBT**-2), 0, 3.0)
    return bend
