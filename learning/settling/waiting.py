"""Someone who waits does not freeze: they breathe, shift their weight and look about."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints
from ..body.character import Character
from ..body.legs import FEET
from ..body.limits import both_sides
from ..body.motion import Motion
from ..locomotion.clip import FPS
from ..locomotion.easing import least_jerk
from ..locomotion.feet import CONTACTS
from ..locomotion.stance import ahead_of
from .limbs import ARMS, LEGS, closed
from .poses import HEAD, Poses, key_of, stands
from .script import Span

BREATH = (3.4, 4.6)  # s: 13 to 18 a minute
INHALED = both_sides(
    {"spine_02": (-0.7, 0, 0), "spine_03": (-0.9, 0, 0), "neck": (1.2, 0, 0), "clavicle": (0, -1.6, 0)}
)
# With all the weight that ever goes onto the left foot, or onto the left of a seat. These are not mirrored.
ON_ONE_FOOT = both_sides({"pelvis": (0, -2.2, 1.5), "spine": (0, 1.0, -0.4), "neck": (0, -0.6, 0)})
ON_ONE_SIDE = both_sides({"spine": (0.3, 0.6, 0.5), "neck": (0, -1.0, -0.8)})
SWAY = 0.03  # leg lengths by which the hips go over that foot
LOOK_ASIDE = both_sides({"neck": (0, 0, 5), "head": (0, 1, 8)})
NOD = both_sides({"neck": (1.5, 0, 0), "head": (2.5, 0, 0)})
SHIFTS, GLANCES = (1.5, 2.5, 6.0), (0.6, 1.2, 3.5)  # s that each takes, and the least and the most between two
ABSORBED, SUPPORTED = 0.3, 0.3  # the share that is left of a glance with busy hands, and of a move of what leans
AT_THE_HEAD = 0.27  # m from the head's joint to a wrist whose hand is at it
FADE = 0.8  # s
BLINKS, CLOSING, OPENING = (1.8, 5.5), 0.09, 0.17  # s between two blinks, and of the two halves of one


def waited(character: Character, pose: Motion, seconds: float, rng: np.random.Generator) -> Motion:
    """It starts and ends exactly in the last frame of `pose`. Feet, hips that sit and hands that rest do not move."""
    skeleton, key = character.skeleton, key_of(character.skeleton, pose)
    times = np.arange(max(round(seconds * FPS), 0) + 1) / FPS
    poses, (positions, turns) = key.held(len(times)), key.joints(skeleton)
    touching, upright = {name for name, each in pose.contacts.items() if each[-1]}, stands(skeleton, key)
    at_head = np.linalg.norm(positions[0, [arm.end for arm in ARMS]] - positions[0, HEAD], axis=1).min() < AT_THE_HEAD
    freedom = SUPPORTED if at_head or touching & {"chest", "waist", "head"} or (upright and "hips" in touching) else 1.0
    fade = least_jerk(np.clip(np.minimum(times, times[-1] - times) / FADE, 0, 1))
    breaths = fade * (1 - np.cos(2 * np.pi * (times / rng.uniform(*BREATH) + rng.random()))) / 2
    weight = freedom * _wandering(times, SHIFTS, rng)
    poses.angles[:] += np.multiply.outer(breaths * (0.5 + freedom / 2), INHALED)
    poses.angles[:] += np.multiply.outer(weight, ON_ONE_FOOT if upright else ON_ONE_SIDE)
    looking = 0.0 if at_head else ABSORBED if "head" in touching or _works(touching, positions[0], key) else 1.0
    for angles in (LOOK_ASIDE, NOD):
        poses.angles[:] += np.multiply.outer(looking * _wandering(times, GLANCES, rng), angles)
    if upright:
        poses.hips[:, :2] += np.outer(weight * SWAY * skeleton.leg_length, ahead_of(key.headings[0] + np.pi / 2))
        poses.hips[:, 2] -= _sag(character, poses, positions[0])
    body = poses.joints(skeleton)
    resting = [arm for arm in ARMS if not upright or at_head or touching & {f"hand_{arm.side}", f"forearm_{arm.side}"}]
    for limb in (*(LEGS if upright else ()), *resting):
        own, end = poses.angles[:, limb.chain], limb.end
        poses.angles[:, limb.chain] = closed(skeleton, limb, body, own, positions[:, end], turns[:, end])
    contacts = _feet(positions[0], upright) | {name: each[-1:] for name, each in pose.contacts.items()}
    motion = poses.motion(skeleton, {name: np.repeat(each, len(times)) for name, each in contacts.items()})
    motion.root[[0, -1]], motion.rotations[[0, -1]] = pose.root[-1], pose.rotations[-1]
    return motion


def blinks(count: int, fps: float, rng: np.random.Generator) -> Floats:
    """(T,): how far the eyes are closed. Each blink is shut on a frame, and none is at the first or the last."""
    times = np.arange(count) / fps
    shut = np.round(np.cumsum(rng.uniform(*BLINKS, int(times[-1] / BLINKS[0]) + 1)) * fps - fps) / fps
    shut = shut[shut < times[-1] - OPENING]
    after = np.concatenate([[-np.inf], shut, [np.inf]])[np.searchsorted(shut, times, "right")[:, None] + (0, 1)]
    return least_jerk(np.maximum(1 - (times - after[:, 0]) / OPENING, 1 - (after[:, 1] - times) / CLOSING).clip(0, 1))


def _wandering(times: Floats, pace: tuple[float, float, float], rng: np.random.Generator) -> Floats:
    """(T,), within one of zero and zero at both ends: it goes somewhere, stays, and goes somewhere else."""
    values, (seconds, least, most), sign = np.zeros(len(times)), pace, rng.choice((-1, 1))
    time, last = rng.uniform(0, least / 2), times[-1] - seconds
    while time + seconds <= last:
        values += (sign * rng.uniform(0.3, 1) - values) * least_jerk(Span(time, time + seconds).shares(times))
        time, sign = time + seconds + rng.uniform(least, most), -sign
    return values * (1 - least_jerk(Span(last, times[-1]).shares(times)))


def _works(touching: set[str], positions: Floats, key: Poses) -> bool:
    """Whether a hand is on something well above the lap, where the eyes will be too."""
    return any(f"hand_{arm.side}" in touching and positions[arm.end, 2] > key.hips[0, 2] + 0.2 for arm in ARMS)


def _sag(character: Character, poses: Poses, rest: Floats) -> Floats:
    """(T,): how far the hips come down, so that neither leg is longer than it was."""
    hips = [leg.chain[0] for leg in LEGS]
    lines = poses.joints(character.skeleton)[0][:, hips] - rest[FEET]
    longer: Floats = np.linalg.norm(lines, axis=2) - np.linalg.norm(rest[hips] - rest[FEET], axis=1)
    return np.asarray(np.linalg.norm(longer.clip(0), axis=1))


def _feet(positions: Floats, upright: bool) -> dict[str, Bools]:
    """For a pose that does not say which feet bear on the floor."""
    heights = positions[joints.named("ball"), 2]
    return {name: np.array([upright and z < heights.min() + 0.04]) for name, z in zip(CONTACTS, heights, strict=True)}
