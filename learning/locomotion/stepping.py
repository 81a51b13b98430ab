"""Standing, and the few steps by which someone who stands gets to an exact place and heading."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from scipy import ndimage
from scipy.linalg import solveh_banded
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats, dot, unit
from ..body import joints
from ..body.character import Character
from ..body.legs import BALLS, Legs, legs_of, with_feet
from ..body.limits import RELAXED, both_sides
from ..body.motion import Motion
from ..body.probes import probes_of
from ..body.rotations import from_angles, from_quaternions, from_vectors, to_quaternions
from ..body.skeleton import Skeleton
from ..geometry.transforms import about_z, wrapped
from . import footsteps
from .clip import FPS
from .easing import ease
from .feet import with_planted
from .footsteps import OUTWARDS, Step, prints_at
from .footwork import Feet, feet_on, footwork
from .joining import cut
from .stance import Ground, Stance, ahead_of, headings_of, level, placed, stance_of

# Degrees, rounded from the figures of quiet standing. The legs only say which way the knees point.
POSTURE = RELAXED + both_sides(
    {
        "spine": (-0.5, 0, 0),
        "neck": (3, 0, 0),
        "head": (1, 0, 0),
        "thigh": (0, 0, 6),
        "upperarm": (3, 0, -9),
        "lowerarm": (-15, 0, -15),
        "hand": (0, 2, -8),
    }
)
SPREAD = both_sides({"upperarm": (0, -1, 0)})  # one degree of the arms away from the body
ARM_ROOM = 0.03  # leg lengths of air between a hanging forearm or hand and the body
SOFT, STRAIGHTEST = np.cos(np.radians([9, 6]) / 2)  # of a leg's length, with the knee bent so far
NEAR, NEAR_TURN = 0.06, np.radians(14)  # leg lengths and radians from its place, within which a foot stays
OWN_STANCE = 3.0  # times those, within which someone's own way of standing is left alone
ALOFT = 0.035  # leg lengths above the floor, of a foot that has to be put down
WEIGHT = 0.55  # how far the hips make for the standing foot, from between the two
HEAVY, NIMBLE = 0.115, 0.085  # s over which the hips' place, and their heading and height, are smoothed
GIVE = 0.004  # leg lengths by which the hips sink while stepping
CHEST_LEAD, HEAD_LEAD = 0.09, 0.3  # s by which they are ahead of the hips in a turn
MOST_CHEST, MOST_HEAD = np.radians(24), np.radians(52)
ARM_SWING, HIP_DROP, LEAN = 0.42, np.radians(2.5), 0.25  # radians a leg length of stride; radians; of a plumb line's
GRAVITY = 9.81  # m/s^2
LEGS = joints.named("thigh", "calf", "foot", "ball")


@lru_cache(maxsize=32)
def arm_spread(character: Character) -> float:
    """Degrees by which this body's arms must hang away from it, to clear its hips."""
    spreads, probes = np.arange(4.0, 30), probes_of(character)
    arms, body = probes.of("forearm", "hand", side="l"), probes.of("hips", "waist", "thigh")
    for spread in spreads if len(arms) and len(body) else spreads[4:5]:
        pose = character.skeleton.forward(np.zeros(3), from_angles(POSTURE + spread * SPREAD))
        one, other = arms.placed(*pose), body.placed(*pose)
        gaps = cdist(one.centres, other.centres) - one.radii[:, None] - other.radii
        if gaps.min(initial=np.inf) > ARM_ROOM * character.skeleton.leg_length:
            break
    return float(spread)


def standing(character: Character, stance: Stance, ground: Ground | None = None) -> Motion:
    """One frame, at ease."""
    skeleton = character.skeleton
    rotations = to_quaternions(from_angles(POSTURE + arm_spread(character) * SPREAD))
    pose = placed(Motion(np.zeros((1, 3)), rotations[None], FPS), stance)
    prints = prints_at(skeleton, np.asarray(stance.place, float), stance.heading)[None]
    feet = feet_on(skeleton, prints, np.zeros((1, 2)), (ground or level())(prints[..., :2]))
    pose.root[:, 2] = _heights(skeleton, pose, feet, SOFT).min()
    return with_planted(with_feet(skeleton, pose, *feet), np.ones((1, 2), bool))


def seconds_to(character: Character, start: Stance, goal: Stance) -> float:
    """How long `step_to` takes from `standing`."""
    feet = prints_at(character.skeleton, np.asarray(start.place, float), start.heading)
    return _planned(character.skeleton, feet, np.zeros(2), start, footsteps.towards(start, goal))[1]


def step_to(character: Character, start: Motion, goal: Stance, ground: Ground | None = None) -> Motion:
    """From the last frame of `start`, which is its first, to rest with the pelvis at the goal, in the same posture."""
    skeleton, ground, pose = character.skeleton, ground or level(), cut(start, slice(-1, None))
    here, legs = stance_of(pose), legs_of(skeleton, pose)
    goal, length = footsteps.towards(here, goal), skeleton.leg_length
    balls = legs.ankles[0] + dot(legs.feet[0], skeleton.offsets[BALLS, None])
    prints = np.column_stack([balls[:, :2], here.heading + wrapped(headings_of(legs.feet[0]) - here.heading)])
    raised = (legs.ankles[0] - feet_on(skeleton, prints, np.zeros(2), ground(prints[:, :2])).ankles)[:, 2] / length
    steps, seconds = _planned(skeleton, prints, raised, here, goal)
    times = np.arange(int(np.ceil(seconds * FPS)) + 1) / FPS
    if len(times) == 1:
        return with_planted(Motion(pose.root, pose.rotations, FPS), np.ones((1, 2), bool))
    track, feet, bearing, bends = footwork(skeleton, legs, prints, steps, times, ground)
    places, headings = _hips(track, bearing, here, goal)
    rotations = _carried(pose, places, headings, track, bearing, length)
    if steps:
        fade = (
            ease(times / steps[0].lands)[:, None, None]
            * np.isin(joints.named("", side="r"), [s.side for s in steps])[LEGS, None]
        )
        rotations[:, LEGS] = unit(
            rotations[:, LEGS] * np.sign(rotations[:, LEGS, :1] + 1e-9) * (1 - fade)
            + fade * to_quaternions(from_angles(POSTURE[LEGS]))
        )
        toes = from_vectors(bends[..., None] * (1, 0, 0)) @ from_quaternions(rotations[:, BALLS])
        rotations[:, BALLS] = to_quaternions(toes)
    motion = Motion(np.column_stack([places, 0 * times]), rotations, FPS)
    motion.root[:, 2] = _borne(skeleton, motion, feet, legs, pose.root[0, 2], GIVE * length * bool(steps))
    return with_planted(with_feet(skeleton, motion, *feet), bearing)


def _planned(skeleton: Skeleton, feet: Floats, raised: Floats, start: Stance, goal: Stance) -> tuple[list[Step], float]:
    """The steps and the seconds. `raised` (2,) is how far each ankle is above where it would stand, in leg lengths."""
    length, ends = skeleton.leg_length, prints_at(skeleton, goal.place, goal.heading)
    off = np.hypot(np.linalg.norm((ends - feet)[:, :2], axis=1) / length / NEAR, (ends - feet)[:, 2] / NEAR_TURN)
    shift = np.hypot(
        np.linalg.norm(goal.place - start.place) / length / NEAR, (goal.heading - start.heading) / NEAR_TURN
    )
    stays = (off < (OWN_STANCE if shift < 0.5 else 1)) & (raised < ALOFT)
    if stays.all():
        return [], float(0.25 + 0.3 * min(shift, 1)) if shift > 1e-6 else 0.0
    after = np.where(stays[:, None], feet, ends)
    if stays.any() and footsteps.overlap(after[0], after[1], length) < 0:
        side = int(stays.argmin())
        return footsteps.timed(skeleton, feet, [(side, ends[side])])
    first = int(raised.argmax()) if np.ptp(raised) > ALOFT else None
    return footsteps.timed(skeleton, feet, footsteps.landings(skeleton, feet, ends, start, goal, first))


def _smoothed(targets: Floats, first: Floats | float, last: Floats | float, seconds: float) -> Floats:
    """The path (T, ...) from rest to rest that weighs nearness to the targets against acceleration."""
    stiffness, pulls = (seconds * FPS) ** 4, targets[1:-1].copy()
    for end, (near, far) in ((first, (0, 1)), (last, (-1, -2))):
        pulls[near] += 3 * stiffness * end
        pulls[far] -= stiffness * end
    bands = np.outer([stiffness, -4 * stiffness, 1 + 6 * stiffness], np.ones(len(pulls)))
    return np.concatenate([[first], solveh_banded(bands, pulls), [last]])


def _hips(track: Floats, bearing: Bools, start: Stance, goal: Stance) -> tuple[Floats, Floats]:
    """Places (T, 2) and headings (T,): between the feet, and towards the one that stands."""
    middle, shares = track.mean(axis=1), ease(np.linspace(0, 1, len(track)))
    between = np.column_stack(
        [
            np.interp(shares, (0, 1), ends)
            for ends in zip((*start.place, start.heading), (*goal.place, goal.heading), strict=True)
        ]
    )
    headings = middle[:, 2] + (1 - shares) * (between - middle)[0, 2] + shares * (between - middle)[-1, 2]
    turns = about_z(headings)[:, :2, :2]
    own = np.einsum("tba,tb->ta", turns[[0, -1]], (between - middle)[[0, -1], :2])
    places = middle[:, :2] + dot(turns, own[0] + shares[:, None, None] * (own[1] - own[0]))
    across = dot(track[:, 0, :2] - track[:, 1, :2], turns[..., 0])
    places += (WEIGHT * (1.0 * bearing @ OUTWARDS) * across / 2)[:, None] * turns[..., 0]
    return _smoothed(places, start.place, goal.place, HEAVY), _smoothed(headings, start.heading, goal.heading, NIMBLE)


def _carried(pose: Motion, places: Floats, headings: Floats, track: Floats, bearing: Bools, length: float) -> Floats:
    """Rotations (T, J, 4): the pose, with the head and chest ahead in a turn, and the arms against the legs."""
    frames, ahead = np.arange(len(places)), ahead_of(headings)

    def gentle(values: Floats) -> Floats:
        return _smoothed(values, 0.0, 0.0, NIMBLE)

    chest, head = (
        gentle(most * np.tanh((np.interp(frames + lead * FPS, frames, headings) - headings) / most))
        for lead, most in ((CHEST_LEAD, MOST_CHEST), (HEAD_LEAD, MOST_HEAD))
    )
    stride = dot(track[:, 0, :2] - track[:, 1, :2], ahead) / length
    stride = gentle(stride - np.linspace(stride[0], stride[-1], len(frames)))
    drop, speeds = gentle(-HIP_DROP * (1.0 * bearing @ OUTWARDS)), np.gradient(places, axis=0) * FPS
    lean = gentle(LEAN * dot(np.gradient(speeds, axis=0), ahead) * FPS / GRAVITY)
    busy = gentle(np.tanh(np.abs(np.gradient(headings)) * FPS / 2 + np.linalg.norm(speeds, axis=1)))
    angles = np.zeros((len(frames), joints.COUNT, 3))
    angles[:, 0] = np.column_stack([lean / 2, drop, -0.12 * stride])
    angles[:, joints.named("spine")] = (
        np.column_stack([lean / 2 + 0.03 * busy, -1.2 * drop, chest + 0.25 * stride])[:, None] / 3
    )
    angles[:, joints.named("neck", "head")] = (
        np.column_stack([0.1 * busy - lean, 0.2 * drop, head - chest - 0.13 * stride])[:, None] / 2
    )
    angles[:, joints.named("upperarm"), 0] = np.outer(ARM_SWING * stride + 0.3 * chest, OUTWARDS)
    angles[:, joints.named("upperarm"), 1] = np.outer(-0.07 * busy, OUTWARDS)
    angles[:, joints.named("lowerarm"), 0] = np.outer(0.2 * stride, OUTWARDS) - 0.16 * busy[:, None]
    moved, rotations = (
        np.flatnonzero(angles.any(axis=(0, 2)) | joints.named("pelvis")),
        pose.rotations.repeat(len(frames), 0),
    )
    own = from_quaternions(pose.rotations[0, moved])
    own[0] = about_z(-headings[0]) @ own[0]
    turns = from_angles(angles[:, moved]) @ own
    turns[:, 0] = about_z(headings) @ turns[:, 0]
    turns[-1, 0] = about_z(headings[-1]) @ own[0]
    rotations[:, moved] = to_quaternions(turns)
    return rotations


def _heights(skeleton: Skeleton, motion: Motion, feet: Feet, reach: float) -> Floats:
    """(T, 2): of the pelvis, at which each leg would have this share of its length."""
    lines = legs_of(skeleton, motion).hips - feet.ankles
    spans = (reach * skeleton.leg_length) ** 2 - dot(lines[..., :2], lines[..., :2])
    heights: Floats = motion.root[:, 2:] - lines[..., 2] + np.sqrt(spans.clip(0))
    return heights


def _borne(skeleton: Skeleton, motion: Motion, feet: Feet, start: Legs, first: float, give: float) -> Floats:
    """(T,): the pelvis's heights, with the knees about as bent as they began."""
    reach = float(np.linalg.norm(start.hips - start.ankles, axis=2).max()) / skeleton.leg_length
    usual, most = (
        _heights(skeleton, motion, feet, r).min(axis=1) for r in (min(reach, STRAIGHTEST), max(reach, STRAIGHTEST))
    )
    heights = _smoothed(ndimage.minimum_filter1d(usual, 3) - give, first, usual[-1], NIMBLE * 0.7)
    over = ndimage.gaussian_filter1d(ndimage.maximum_filter1d((heights - most).clip(0), 5), 1.2)
    over[[0, -1]] = 0
    return np.minimum(heights - over, np.append(first, most[1:]))
