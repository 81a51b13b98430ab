"""The reference body on a Trip: the fitted cycle at each moment's speed, bent round the path, faded into standing."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import find_objects, gaussian_filter1d, label

from ..arrays import Bools, Floats, dot
from ..body import joints
from ..body.legs import BALLS, Legs, legs_of, with_feet
from ..body.limits import both_sides
from ..body.motion import Motion
from ..body.rotations import from_angles, from_vectors, to_angles, to_quaternions
from ..geometry.transforms import about_z
from ..locomotion.behaviours import SNEAK
from ..locomotion.clip import FPS, reference
from ..locomotion.easing import ease
from ..locomotion.feet import with_planted
from ..locomotion.footsteps import OUTWARDS
from ..locomotion.footwork import feet_on
from ..locomotion.joining import cut
from ..locomotion.locking import locked
from ..locomotion.stance import Stance, headings_of
from ..locomotion.stepping import GRAVITY, LEGS, standing
from .gait_figures import fitted
from .gait_paths import Trip

FLAT = 0.15  # steps before the other ankle passes it, at which a foot lies flattest
TRACK, WIDER = 0.07, 0.016  # m from the path to an ankle, at least; and more for each radian a second of turning
TOE_OUT = np.radians(7)
CLEARANCE, BOUNDING = 0.016, 0.085  # m under a sole in mid-swing, at least: of a walk, and more of a run
ANTICIPATION = 0.03  # m by which the hips move over the foot that stays, before the first step and during the last
STRAIGHTEST = 0.997  # of a leg's length
LONGER = 0.025  # of a cycle at each end of a running footfall, in which the foot was down but too quick to be found
ABRUPT = 1.5  # m/s^2
DOWNCAST = 0.45  # of the actors' bow of the head: they watched the marks on the floor
CROUCH = 0.8  # of the actor's, which is too deep and too wide for a furnished room
HIGH_STEP, SITTING_BACK = 0.085, 0.05  # m by which a sneaking foot is lifted, and the hips are held back
WARY = both_sides({"neck": (-4, 0, 0), "head": (-6, 0, 0), "upperarm": (0, 6, 0), "lowerarm": (-35, 0, 0)})  # by eye
SPINE, NECK = joints.named("spine"), joints.named("neck", "head")
FINGERS = joints.named(*joints.FINGERS)


def performed(trip: Trip) -> Motion:
    """With contacts, and locked feet."""
    skeleton, rest = reference().skeleton, standing(reference(), Stance(np.zeros(2), 0.0))
    steps, speeds, timings = trip.frames, trip.at(trip.paces), trip.at(trip.timings)
    slow, own = (gait.pose(steps / 2, speeds) for gait in trip.gaits)
    poses = slow + trip.at(trip.shares)[:, None, None] * (own - slow)
    poses[:, :-1][:, FINGERS] += to_angles(rest.rotations[0, FINGERS])
    poses[:, :-1][:, NECK, 0] *= DOWNCAST
    cycle = Motion(poses[:, -1], to_quaternions(from_angles(poses[:, :-1])), FPS)
    legs, least = legs_of(skeleton, cycle), trip.gaits[0].speeds[0]
    swings = _swings(trip, timings)
    bearing = (swings <= 0) | (swings >= 1)
    vigour = gaussian_filter1d(np.sin(np.pi / 2 * np.minimum(speeds / least, 1)), 2.0)
    sneaks = trip.gait == SNEAK
    body = _body(
        trip, _crouched(poses, steps) if sneaks else poses, rest, gaussian_filter1d(vigour, 3.0) if sneaks else vigour
    )
    strides = np.maximum(speeds, least) / timings[:, 0]
    ankles, turns, sizes = _feet(trip, legs, legs_of(skeleton, rest), strides, swings)
    body.rotations[:, BALLS] = to_quaternions(from_angles(poses[:, BALLS] * sizes[..., None]))
    spans = [np.linalg.norm(each.hips - each.ankles, axis=2) for each in (legs_of(skeleton, rest), legs)]
    spans[1] = np.minimum(spans[1], STRAIGHTEST * skeleton.leg_length)
    body.root[:, 2] += (
        0
        if sneaks
        else _rises(legs_of(skeleton, body).hips - ankles, spans[0] + vigour[:, None] * (spans[1] - spans[0]), bearing)
    )
    return cut(locked(reference(), with_planted(with_feet(skeleton, body, ankles, turns), bearing)), trip.kept)


def _crouched(poses: Floats, steps: Floats) -> Floats:
    """A walk's poses about the mean posture of sneaking, rising over the foot that stands."""
    figures, crouched, mean = fitted()[SNEAK], poses.copy(), poses.mean(axis=0)
    posture = both_sides({name.removesuffix("_l"): angles for name, angles in figures["posture"].items()})
    upper = np.flatnonzero(~LEGS & ~FINGERS)
    crouched[:, upper] += CROUCH * (posture - mean[:-1])[upper] + WARY[upper]
    height = figures["height"] + figures["bob"] / 2 * np.cos(2 * np.pi * (steps - 0.1))
    crouched[:, -1, 2] = mean[-1, 2] + CROUCH * (height - mean[-1, 2])
    crouched[:, -1, 1] += SITTING_BACK
    return crouched


def _swings(trip: Trip, timings: Floats) -> Floats:
    """(T, 2): how far each foot is through its nearest swing; outside 0 to 1 it bears."""
    steps = trip.frames[:, None] - (0, 1)
    passing = 2 * np.round(steps / 2 + 0.05)
    longer = LONGER * trip.at(trip.shares)[:, None]
    lands, lifts = timings[:, 1:2] - longer, timings[:, 2:] - 1 + longer
    swings: Floats = ((steps - passing) / 2 - lifts) / (lands - lifts)
    passing += (0, 1)
    swings[(trip.starts & (passing < 0)) | (trip.stops & (passing > trip.last))] = 0
    return swings


def _accelerations(trip: Trip) -> tuple[Floats, Floats, Floats]:
    """(T,): m/s^2 forwards and to the left, and radians a second of turning."""
    speeds, rates = trip.at(trip.paces), np.gradient(trip.at(trip.headings)) * FPS
    return gaussian_filter1d(np.gradient(speeds) * FPS, 3.0), gaussian_filter1d(rates * speeds, 3.0), rates


def _body(trip: Trip, poses: Floats, rest: Motion, vigour: Floats) -> Motion:
    """All but the legs: it leans into turns and with its speed, and looks where it is going."""
    still, gait, steps = np.vstack([to_angles(rest.rotations[0]), rest.root]), trip.gaits[1], trip.frames
    poses = np.asarray(still + vigour[:, None, None] * (poses - still))
    (forwards, across, _), headings = _accelerations(trip), trip.at(trip.headings)
    look = np.interp(np.arange(len(steps)) + gait.looking * FPS, np.arange(len(steps)), headings) - headings
    poses[:, :-1][:, SPINE, 2] += look[:, None] / 3 / SPINE.sum()
    poses[:, :-1][:, NECK] += (
        np.column_stack([-gait.pitching * forwards / 2, -gait.banking * across / 2, look * 2 / 3])[:, None] / NECK.sum()
    )
    for wanted, at, side in ((trip.starts, -0.2, 1), (trip.stops, trip.last + 0.1, 1 - trip.last % 2)):
        poses[:, -1, 0] += (
            wanted * ANTICIPATION * OUTWARDS[side] * (1 - vigour / 2) * ease(1 - np.abs(steps - at) / 0.85)
        )
    turns = from_angles(poses[:, :-1])
    leans = from_vectors(np.column_stack([gait.pitching * forwards, gait.banking * across, 0 * across]))
    turns[:, 0] = about_z(headings) @ leans @ turns[:, 0]
    root = dot(about_z(headings), poses[:, -1:]) + np.column_stack([trip.at(trip.places), 0 * steps])
    return Motion(root, to_quaternions(turns), FPS)


def _feet(trip: Trip, legs: Legs, rest: Legs, strides: Floats, swings: Floats) -> tuple[Floats, Floats, Floats]:
    """Ankles and rotations, and (T, 2) the size of each foot's stride beside the cycle's.

    A foot goes from print to print along the path as the cycle's does, and rolls and lifts less in a shorter stride.
    """
    skeleton, count = reference().skeleton, len(strides)
    pitches, balls = (
        np.arctan2(legs.feet[..., 2, 1], legs.feet[..., 2, 2]),
        legs.ankles + dot(legs.feet, skeleton.offsets[BALLS, None]),
    )
    bearing, aloft = (swings <= 0) | (swings >= 1), np.sin(np.pi * swings.clip(0, 1))
    rolled = feet_on(skeleton, np.zeros((count, 2, 3)), pitches, np.zeros((count, 2))).ankles
    heights = _above_footfalls(legs.ankles[..., 2] - rolled[..., 2], bearing)
    if trip.gait == SNEAK:  # on the toes first, and lifted well clear
        pitches = gaussian_filter1d(np.where(pitches > 0, 0.75, -0.8) * pitches, 2.0, axis=0)
        heights = HIGH_STEP * aloft**2
        rolled[..., 2] = feet_on(skeleton, np.zeros((count, 2, 3)), pitches, np.zeros((count, 2))).ankles[..., 2]
    home = rest.ankles[0] + dot(rest.feet[0], skeleton.offsets[BALLS, None])
    forwards, across, rates = _accelerations(trip)
    prints, sizes = np.zeros((count, 2, 3)), np.zeros((count, 2))
    for side in range(2):
        numbers = np.arange(-3 - side, trip.last + 5, 2)
        first, last = trip.starts & (numbers < 1), trip.stops & (numbers >= trip.last)
        ahead = trip.frames + 2 * (home[side, 1] + rolled[:, side, 1] - legs.ankles[:, side, 1]) / strides
        knots = np.where(first, -np.inf, np.where(last, np.inf, numbers - FLAT))
        lengths = np.interp(ahead, numbers - FLAT, trip.at(trip.lengths, knots))
        lengths = _evened(lengths, bearing[:, side], np.abs(forwards) / ABRUPT)
        moving = np.interp(ahead, numbers - FLAT, ~(first | last))
        spans = np.diff(trip.at(trip.lengths, knots))[
            np.searchsorted(numbers - FLAT, trip.frames).clip(1, len(numbers) - 1) - 1
        ]
        sizes[:, side] = gaussian_filter1d(np.minimum(spans / strides, 1), 1.5)
        places, headings = (
            np.apply_along_axis(lambda c, at=lengths: np.interp(at, trip.lengths, c), 0, each)
            for each in (trip.places, trip.headings)
        )
        lean, turning = (
            np.interp(ahead, trip.frames, each) for each in (across / GRAVITY * rest.hips[0, side, 2], np.abs(rates))
        )
        out = np.maximum(OUTWARDS[side] * balls[:, side, 0], TRACK + 0.015) + WIDER * turning
        aside = home[side, 0] + moving * (OUTWARDS[side] * out - home[side, 0] - 0.7 * lean)
        prints[:, side, :2] = places + dot(
            about_z(headings)[:, :2, :2], np.column_stack([aside, np.full(count, home[side, 1])])[:, None]
        )
        toes = headings_of(rest.feet[0, side])
        prints[:, side, 2] = headings + toes + moving * (OUTWARDS[side] * TOE_OUT - toes)
    ankles, turns = feet_on(skeleton, prints, pitches * sizes**0.8, np.zeros((count, 2)))
    smooth = rest.ankles[..., 2] + (heights + rolled[..., 2] - rest.ankles[..., 2]) * sizes**0.8
    clear = CLEARANCE * aloft + BOUNDING * trip.at(trip.shares)[:, None] * sizes * aloft**0.6
    lifts = gaussian_filter1d((ankles[..., 2] + clear - smooth).clip(0) * ~bearing, 1.0, axis=0)
    ankles[..., 2] = np.where(bearing, ankles[..., 2], smooth + lifts)
    return ankles, turns, sizes


def _evened(lengths: Floats, bearing: Bools, shares: Floats) -> Floats:
    """A swing during which the speed changes much is no longer the cycle's, and would end with a jerk."""
    evened = lengths.copy()
    for (swing,) in find_objects(label(~bearing)[0]):
        own = evened[max(swing.start - 1, 0) : swing.stop + 1]
        times = np.linspace(0, 1, len(own))
        own += min(shares[swing].max(), 1) * (own[0] + (own[-1] - own[0]) * times**2 * (3 - 2 * times) - own)
    return evened


def _above_footfalls(heights: Floats, bearing: Bools) -> Floats:
    """(T, 2): a mean of many cycles does not quite rest on the floor."""
    frames = np.arange(len(heights))
    floors = [np.interp(frames, frames[down], own[down]) for own, down in zip(heights.T, bearing.T, strict=True)]
    return np.asarray(heights - np.column_stack(floors))


def _rises(lines: Floats, spans: Floats, bearing: Bools) -> Floats:
    """(T,): how far the hips must rise for the legs that bear to be as long as `spans`, from ankle-to-hip lines."""
    needs = np.sqrt((spans**2 - dot(lines[..., :2], lines[..., :2])).clip(0)) - lines[..., 2]
    weights = gaussian_filter1d(bearing.sum(axis=1).astype(float), 2.5)
    return np.asarray(gaussian_filter1d(np.where(bearing, needs, 0).sum(axis=1), 2.5) / weights)
