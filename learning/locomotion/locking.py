"""Holds each foot still while it bears on the floor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from ..arrays import Bools, Floats, dot, unit
from ..body.character import Character
from ..body.legs import BALLS, Legs, legs_of, with_feet
from ..body.motion import Motion
from ..body.rotations import from_vectors, to_quaternions
from ..body.skeleton import Skeleton
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from .easing import ease
from .feet import planted, soles_of
from .stance import Ground, headings_of, level

FLAT, STEEPEST = np.radians(4), np.radians(58)  # the pitch within which a foot lies flat, and the most on its toes
TWISTED = np.radians(22)  # that a leg twists over a flat foot before that pivots on its ball
SKIM = 0.012  # m by which a foot clears the floor in the middle of its swing
FLYING, SWIFT = 0.036, 1.5  # m by which it does while neither foot bears, and the m/s from which it does in full
REACH = (0.988, 0.998)  # of a leg's length. Nearer to straight, a knee snaps
CUSHION, CALM = 0.014, 2.0  # m that a sole gives, and frames over which the change to a knee is smoothed
MOST_DROP = 0.12  # leg lengths by which the hips come down for a foot that is far
NARROWEST, BESIDE = 0.14, (0.15, 0.3)  # leg lengths between ankles that stand abreast; and ahead, to where they do not
LETTING_GO = 10  # frames over which a correction fades where no footfall follows
ABOUT_X = np.array([1.0, 0, 0])


def locked(character: Character, motion: Motion, ground: Ground | None = None) -> Motion:
    """Each foot keeps one footprint while it bears, and rolls over it from heel to ball. Swings and hips give way.

    A foot that bears at the first frame stays where it is then.
    """
    skeleton, ground = character.skeleton, ground or level()
    legs, bearing = legs_of(skeleton, motion), planted(motion)
    bends = 2 * np.arctan2(motion.rotations[:, BALLS, 1], np.abs(motion.rotations[:, BALLS, 0]))
    bends *= np.sign(motion.rotations[:, BALLS, 0])
    speeds = np.linalg.norm(np.diff(legs.ankles, axis=0, append=legs.ankles[-1:])[..., :2], axis=2) * motion.fps
    least = FLYING * np.minimum(speeds / SWIFT, 1) * ~bearing.any(axis=1, keepdims=True)
    feet = [_foot(skeleton, side, legs, bends[:, side], bearing[:, side], least[:, side], ground) for side in range(2)]
    ankles, turns, bends = (np.stack(each, axis=1) for each in zip(*feet, strict=True))
    ankles += _partings(skeleton, legs, ankles, bearing)
    rotations = motion.rotations.copy()
    rotations[:, BALLS] = to_quaternions(from_vectors(bends[..., None] * ABOUT_X))
    drops = np.outer(_drops(skeleton, legs, ankles, bearing), UP)
    ankles[..., 2] += _cushions(skeleton, legs, legs.hips - drops[:, None] - ankles)
    return with_feet(skeleton, replace(motion, root=motion.root - drops, rotations=rotations), ankles, turns)


def _partings(skeleton: Skeleton, legs: Legs, ankles: Floats, bearing: Bools) -> Floats:
    """(T, 2, 3): what puts a footprint further out, where it would be on the other foot's."""
    length, lefts = skeleton.leg_length, unit((legs.hips[:, 0] - legs.hips[:, 1]) * np.array([1.0, 1, 0]))
    shifts, falls = np.zeros_like(ankles), list[tuple[int, int, int]]()
    for side, own in enumerate(bearing.T):
        falls += [(run.start, run.stop, side) for (run,) in ndimage.find_objects(ndimage.label(own)[0]) if run.start]
    for start, stop, side in sorted(falls):
        both = start + np.flatnonzero(np.logical_and.accumulate(bearing[start:stop, 1 - side]))
        lines = ((ankles + shifts)[both, 0] - (ankles + shifts)[both, 1]) * (1, 1, 0) / length
        across = dot(lines, lefts[both])
        beside = np.interp(np.linalg.norm(lines - across[:, None] * lefts[both], axis=1), BESIDE, (1, 0))
        need = ((NARROWEST - across).clip(0, NARROWEST) * beside).max(initial=0)
        shifts[start:stop, side] = (1 - 2 * side) * need * length * lefts[start]
    return np.stack([_through_swings(shifts[:, side], bearing[:, side])[0] for side in range(2)], axis=1)


def _cushions(skeleton: Skeleton, legs: Legs, lines: Floats) -> Floats:
    """(T, 2): the little by which each ankle gives, up or down, so that a nearly straight knee does not snap."""
    length = skeleton.leg_length
    old, new = (np.arccos((np.linalg.norm(v, axis=2) / length).clip(0, 1)) for v in (legs.hips - legs.ankles, lines))
    calm = np.maximum(old + ndimage.gaussian_filter1d(new - old, CALM, axis=0, mode="nearest"), np.arccos(REACH[1]))
    rises = np.sqrt(((length * np.cos(calm)) ** 2 - dot(lines[..., :2], lines[..., :2])).clip(0))
    return np.asarray(CUSHION * np.tanh((lines[..., 2] - rises) / CUSHION) * (lines[..., 2] > length / 2))


def _beyond(values: Floats, limit: float) -> Floats:
    """What lies outside of plus and minus a limit, with no corner, and all of it far outside."""
    rest: Floats = values * (1 - np.exp(-((values / limit / 2) ** 2)))
    return rest


def _foot(
    skeleton: Skeleton, side: int, legs: Legs, bends: Floats, bearing: Bools, least: Floats, ground: Ground
) -> tuple[Floats, Floats, Floats]:
    """One foot's ankles, rotations, and the angles of its toes. In the air it is at `least` (T,) so high."""
    ankles, turns, sole = legs.ankles[:, side], legs.feet[:, side], soles_of(skeleton)[side]
    changes = np.zeros((len(ankles), 7))
    for (run,) in ndimage.find_objects(ndimage.label(bearing)[0]):
        ankle, turn, pitch = _rolled(skeleton, side, ankles[run], turns[run], ground, first=run.start == 0)
        twist = Rotation.from_matrix(turn @ turns[run].swapaxes(1, 2)).as_rotvec()
        changes[run] = np.column_stack([ankle - ankles[run], twist, -pitch.clip(0) - bends[run]])
    changes, aloft = _through_swings(changes, bearing)
    ankles, turns, bends = ankles + changes[:, :3], from_vectors(changes[:, 3:6]) @ turns, bends + changes[:, 6]
    balls = ankles + turns @ skeleton.offsets[BALLS[side]]
    floor, pitches = ground(balls[:, :2]), np.arctan2(turns[:, 2, 1], turns[:, 2, 2])
    heights = np.minimum(balls[:, 2] - skeleton.heads[BALLS[side], 2], (ankles + turns @ sole[0])[:, 2]) - floor
    lifts = (np.maximum(SKIM * aloft**2, least) - heights).clip(0) * ~bearing
    lifts = ndimage.gaussian_filter1d(ndimage.maximum_filter1d(lifts, 3), 1.5) * np.minimum(3 * aloft, 1)
    dips = np.arcsin(np.clip((heights + lifts) / np.linalg.norm(skeleton.bones[BALLS[side]]), 0, 1))
    bends = np.where(
        dips < np.pi / 2, np.minimum(bends, dips - pitches), bends
    )  # the toes brush the floor as they leave
    return ankles + np.outer(lifts, UP), turns, bends.clip(-STEEPEST)


def _rolled(
    skeleton: Skeleton, side: int, ankles: Floats, turns: Floats, ground: Ground, first: bool
) -> tuple[Floats, Floats, Floats]:
    """The ankles, rotations and pitches of a foot during one footfall."""
    heel, ball = soles_of(skeleton)[side, 0], skeleton.offsets[BALLS[side]]
    pitches = _beyond(np.arctan2(turns[:, 2, 1], turns[:, 2, 2]), FLAT).clip(max=STEEPEST)
    headings, weights = np.unwrap(headings_of(turns)), 1 / (1 + (pitches / FLAT / 3) ** 2)
    weights = np.arange(len(ankles)) == 0 if first else weights
    heading = np.average(headings, weights=weights)
    twists, free = headings - heading, np.clip(pitches / FLAT / 5, 0, 1) ** 2
    flats = about_z(
        heading + free * twists + (1 - free) * (twists - TWISTED * np.tanh(twists / TWISTED)) * _far(twists)
    )
    turns = flats @ from_vectors(np.outer(pitches, ABOUT_X))
    from_ball = np.where(pitches[:, None] > 0, -turns @ ball, flats @ (heel - ball) - turns @ heel)
    place = np.average(ankles - from_ball, axis=0, weights=weights)
    under = ground(np.array([place, place + about_z(heading) @ (heel - ball)])[:, :2]).max()
    return np.append(place[:2], under + skeleton.heads[BALLS[side], 2]) + from_ball, turns, pitches


def _far(twists: Floats) -> Floats:
    return np.asarray(np.clip(np.abs(twists) / TWISTED - 0.6, 0, 1))


def _through_swings(changes: Floats, bearing: Bools) -> tuple[Floats, Floats]:
    """The changes (T, N) eased from each footfall to the next, and (T,) how near each frame is to mid-swing."""
    known, frames = np.flatnonzero(bearing), np.arange(len(bearing))
    if not len(known):
        return changes, np.ones(len(bearing))
    times = np.concatenate([[min(known[0] - LETTING_GO, -1)], known, [max(known[-1] + LETTING_GO, len(bearing))]])
    values, at = np.pad(changes[known], ((1, 1), (0, 0))), np.searchsorted(times, frames, "right") - 1
    shares = (frames - times[at]) / (times[at + 1] - times[at])
    eased = ease(shares)[:, None]
    return values[at] * (1 - eased) + values[at + 1] * eased, np.sin(np.pi * shares)


def _drops(skeleton: Skeleton, legs: Legs, ankles: Floats, bearing: Bools) -> Floats:
    """(T,): how far the hips come down, so that no leg is straighter than it was, or than is safe."""
    length, line = skeleton.leg_length, legs.hips - ankles
    reach = np.linalg.norm(legs.hips - legs.ankles, axis=2).clip(REACH[0] * length, REACH[1] * length)
    needs = line[..., 2] - np.sqrt(np.maximum(reach**2 - dot(line[..., :2], line[..., :2]), 0))
    needs = (needs * ndimage.binary_dilation(bearing, np.ones((3, 1)))).max(axis=1).clip(0, MOST_DROP * length)
    smooth: Floats = ndimage.gaussian_filter1d(ndimage.maximum_filter1d(needs, 5), 1.8, mode="nearest")
    return smooth
