"""The body that follows the hands and the gaze.

The solver poses the trunk, the head and the elbows four times a second, and splines join those keys. Each arm is then
closed exactly on its hand at every frame, so that nothing slips.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..arrays import Floats, Ints, cross, dot, unit
from ..body import joints
from ..body.arms import BONES, chain_of, reached
from ..body.goals.aim import HEAD, LookAt
from ..body.goals.collision import KeepApart, KeepOutOfRoom, KeepOutOfSkin
from ..body.goals.contact import Align, Reach
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.limits import both_sides
from ..body.motion import Motion
from ..body.pose import Pose, Posed
from ..body.probes import probes_of
from ..body.rotations import to_quaternions
from ..body.solver import freedom_of, solve
from .arms import AT_EASE, SPREADS, Arm, Effort
from .place import Place
from .things import Things
from .timeline import Clip

KEY_RATE, STEPS = 4.0, 4  # keys a second, and steps of the solver for each
GLANCE, SETTLE = 0.16, 0.7  # s over which the head's aim is smoothed, and keys over which the body is
LEAD = 0.12  # s by which the gaze is ahead of the hands
TRUNK = {"pelvis": (6, 1, 1), "spine": (5, 3, 5), "neck": (9, 5, 13), "head": (11, 5, 16), "clavicle": (1, 5, 9)}
SLACK = np.radians(36)  # the least bend of an elbow at a key, which leaves the arm some length for between them
SWINGS, TOGETHER = np.radians([0, 8, 16, 26, 38, 52]), 7  # of an elbow; and frames in which things count as still
BERTH, WORTH = 0.006, 0.008  # m that an arm keeps from things, and m of that which a radian of swing is worth
TAUT = 0.975  # of an arm's length
CHANGE = np.radians(22)  # of an angle from one key to the next: one standard deviation
ON_THE_SPOT, SEATED, WATCHING, LEVER = 320.0, 600.0, 6.5, 0.14  # per metre, metre and radian; and see Align
_ARMS, _THIGHS = joints.named(*BONES), np.flatnonzero(joints.named("thigh"))
_WAIST = joints.INDEX["spine_01"]
_SPREADS = np.where(_ARMS[:, None], SPREADS, np.abs(both_sides({"": (1, 1, 1), **TRUNK})))


def followed(place: Place, clip: Clip, things: Things) -> tuple[Motion, Floats]:
    """The motion in the table's frame, and the point (T, 3) that the eyes are on."""
    count, base = len(clip.gazes), place.posed
    keys = np.unique(np.append(np.arange(0, count, max(round(place.fps / KEY_RATE), 1)), [count - 1]))
    ahead = clip.gazes[np.minimum(np.arange(count) + round(LEAD * place.fps), count - 1)]
    aims = gaussian_filter1d(ahead, GLANCE * place.fps, axis=0, mode="nearest")
    solved = _keys(place, replace(clip, gazes=aims), things, keys)

    def joined(values: list[Floats]) -> Floats:
        smooth = gaussian_filter1d(np.array(values), SETTLE, axis=0, mode="nearest")
        curve: Floats = PchipInterpolator(keys, smooth)(np.arange(count)) if len(keys) > 1 else smooth
        return curve

    angles, skeleton = joined([posed.pose.angles for posed in solved]), base.character.skeleton
    pelvis = Pose(base.pose.root, base.pose.heading, angles).rotations()[:, 0]
    root = base.positions[_THIGHS].mean(axis=0) - pelvis @ skeleton.offsets[_THIGHS].mean(axis=0)
    positions, turns = skeleton.forward(root, Pose(root, base.pose.heading, angles).rotations())
    for side in joints.SIDES:
        if (bend := _bend(place.arms[side], clip.frames[side][:, :3, 3], positions, turns)).any():
            angles[:, _WAIST] += bend
            positions, turns = skeleton.forward(root, Pose(root, base.pose.heading, angles).rotations())
    for side in joints.SIDES:
        chain, poles = chain_of(side), joined([_pole(posed, side) for posed in solved])
        above = turns[:, joints.PARENTS[chain[0]]]
        poles = _raised(place.arms[side], clip, things, positions[:, chain[0]], poles)
        angles[:, chain] = reached(skeleton, side, positions[:, chain[0]], above, clip.frames[side], poles)[0]
        angles[:, place.hand(side).fingers] = clip.shapes[side]
    rotations = Pose(root, base.pose.heading, angles).rotations()
    rotations[:, _THIGHS] = pelvis.swapaxes(1, 2)[:, None] @ base.turns[_THIGHS]  # the legs stay where they are
    return Motion(root, to_quaternions(rotations), place.fps), gaussian_filter1d(ahead, 0.6, axis=0, mode="nearest")


def _bend(arm: Arm, wrists: Floats, positions: Floats, turns: Floats) -> Floats:
    """(T, 3): how much further the waist must bend wherever the splines leave a hand just out of reach."""
    shoulders = positions[:, chain_of(arm.side)[0]]
    short = (np.linalg.norm(wrists - shoulders, axis=1) - TAUT * arm.length).clip(0)
    short = gaussian_filter1d(maximum_filter1d(short, 2 * TOGETHER + 1), TOGETHER / 2, mode="nearest")
    rates = cross(shoulders - positions[:, _WAIST], unit(wrists - shoulders))
    bends: Floats = np.einsum("tab,ta->tb", turns[:, _WAIST], rates * (short / (dot(rates, rates) + 0.01))[:, None])
    return bends


def _raised(arm: Arm, clip: Clip, things: Things, shoulders: Floats, poles: Floats) -> Floats:
    """The poles (T, 3), swung out wherever the arm would brush a thing between two keys, and in good time."""
    hands, skeleton = clip.frames[arm.side], arm.posed.character.skeleton
    along = unit(hands[:, :3, 3] - shoulders)
    poles = unit(poles - dot(poles, along)[:, None] * along)
    out = cross(poles, along) * arm.outwards[0]
    tries = np.cos(SWINGS)[:, None, None] * poles + np.sin(SWINGS)[:, None, None] * out
    elbows = reached(
        skeleton, arm.side, shoulders, np.eye(3), np.broadcast_to(hands, (len(SWINGS), *hands.shape)), tries
    )[1]
    swings = np.zeros(len(hands))
    for own in np.array_split(np.arange(len(hands)), max(len(hands) // TOGETHER, 1)):
        sunk = arm.sunk(shoulders[own], elbows[:, own], hands[own, :3, 3], clip.still(things, own))
        table = arm.sunk(shoulders[own], elbows[:, own], hands[own, :3, 3], Things({}, {}, {}, (), things.top))
        sunk = np.maximum(sunk, table - 2 * BERTH)  # a forearm may lie on it
        swings[own] = SWINGS[(sunk.clip(-BERTH) + WORTH * SWINGS[:, None]).argmin(axis=0)]
    swings = gaussian_filter1d(maximum_filter1d(swings, 2 * TOGETHER + 1), TOGETHER / 2, mode="nearest")[:, None]
    raised: Floats = np.cos(swings) * poles + np.sin(swings) * out
    return raised


def _pole(posed: Posed, side: str) -> Floats:
    """From the line of the arm towards its elbow. The upper arm's own axes show that even when it is straight."""
    shoulder, _, wrist = chain_of(side)
    return unit(np.cross(posed.turns[shoulder][:, 0], posed.positions[wrist] - posed.positions[shoulder]))


def _keys(place: Place, clip: Clip, things: Things, keys: Ints) -> list[Posed]:
    base, limits = place.posed, place.posed.character.limits.copy()
    limits[joints.named("lowerarm"), 0, 1] = -SLACK
    character = replace(base.character, limits=limits)
    freedom = freedom_of(character, joints.named(*TRUNK, *BONES), root=True)
    freedom.angles[0, 1:] = False
    always, solved, last = _always(place), [base], np.zeros(0)
    elbows = probes_of(base.character).of("upperarm", "forearm")
    poles = {side: _poles(place, clip, things, keys, side) for side in joints.SIDES}
    for number, key in enumerate(keys):
        steady = float(np.broadcast_to(clip.steady, len(clip.gazes))[key])
        wanted = np.concatenate([*(frames[key].ravel() for frames in clip.frames.values()), clip.gazes[key], [steady]])
        if len(last) and np.abs(wanted - last).max() < 1e-3:
            solved.append(solved[-1])
            continue
        last, before, angles = wanted, solved[-1], solved[-1].pose.angles.copy()
        goals = [
            *always,
            *_aims(place, clip, key, steady),
            KeepOutOfSkin(elbows, clip.moment(things, key), -0.015, 200.0),
        ]
        for side, chain in ((side, chain_of(side)) for side in joints.SIDES):
            pole = poles[side][number] + (0.4 * _pole(before, side) if number else 0)
            above, frame = before.turns[joints.PARENTS[chain[0]]], clip.frames[side][key]
            angles[chain] = reached(character.skeleton, side, before.positions[chain[0]], above, frame, pole)[0]
        goals += [StayNear(angles, np.full(angles.shape, CHANGE))] * bool(number)
        solved.append(solve(character, replace(before.pose, angles=angles), goals, freedom, STEPS if number else 20)[0])
    return solved[1:]


def _poles(place: Place, clip: Clip, things: Things, keys: Ints, side: str) -> Floats:
    """(K, 3): the way that the elbow should point to pass over things, which the solver would push it into."""
    frames, efforts = np.arange(0, len(clip.gazes), 2), []
    for own in np.array_split(frames, max(len(frames) // TOGETHER, 1)):
        still = replace(clip.still(things, own), top=things.top, clutter=things.clutter)
        efforts.append(place.arms[side].efforts(clip.frames[side][own], still))
    poles = Effort._make(map(np.concatenate, zip(*efforts, strict=True))).steadily().poles
    smooth: Floats = gaussian_filter1d(poles, 1.5, axis=0, mode="nearest")[keys // 2]
    return smooth


def _always(place: Place) -> list[Goal]:
    base, probes = place.posed, probes_of(place.posed.character)
    trunk, arms = probes.of("waist", "chest"), probes.of("upperarm", "forearm")
    hips = base.character.skeleton.offsets[_THIGHS].mean(axis=0)
    return [
        StayNear(np.where(_ARMS[:, None], AT_EASE, base.pose.angles), _SPREADS),
        ObeyLimits(),
        Reach(0, hips, base.point(0, hips), SEATED * np.eye(3)),
        KeepOutOfRoom(probes.of("waist", "chest", "upperarm", "forearm"), place.scenery),
        KeepApart(arms.where((arms.along > 0.6) | joints.named("lowerarm")[arms.joints[:, 0]]), trunk),
    ]


def _aims(place: Place, clip: Clip, frame: int, steady: float) -> list[Goal]:
    numbers = np.array([*(place.hand(side).joint for side in clip.frames), HEAD])
    frames = np.array([*(each[frame] for each in clip.frames.values()), place.posed.frame(HEAD)])
    weights = ON_THE_SPOT * np.array([1, 1, 2.5 * steady**3])
    return [LookAt(clip.gazes[frame], WATCHING), Align(numbers, frames, weights, LEVER)]
