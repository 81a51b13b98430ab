"""A walk along a route: the graph's frames laid along it, from one standing frame to an exact place and heading."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats, Ints, unit
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_quaternions, to_quaternions
from ..geometry.transforms import about_z, wrapped
from .clip import FPS, reference
from .easing import ease
from .feet import planted, tidied, with_planted
from .flowing import flowing
from .graph import MotionGraph
from .joining import blended, continuous, cut, resampled
from .locking import locked
from .search import MOST_BEND, MOST_STRETCH, Course, course_of, search
from .stance import Ground, Stance, level, stance_of
from .stepping import step_to
from .strides import Strides, scales_of, strides_of

LEANING = np.radians(30)  # off the route, that the first steps or the last make up without a turn on the spot
SETTING_OFF, ARRIVING = 0.8, 1.0  # s in which they do
SHUFFLE = 0.9  # leg lengths; a way that is shorter is stepped
CAPS = (1.0, 0.8, 0.6)  # of the cap on bending, for an edge; within one, the bend may be sharper than its mean
ON_THE_SPOT, ASIDE = np.radians(3), 0.02  # a further turn that is not worth a step, and m likewise


class Walk(NamedTuple):
    motion: Motion
    bend: float = 0.0  # radians a second by which the recorded path was bent, at most
    stretch: float = 0.0  # the share by which it was made longer or shorter
    stops: int = 0  # on the way, where no path through the graph could follow the route
    behaviour: str = ""
    depth: float = 0.0  # m that the body is left in anything, if that was measured
    shown: float = 0.0  # the share of its frames that are of that behaviour


class _Warp(NamedTuple):
    places: Floats  # (T, 2) on the route
    headings: Floats
    bend: float
    stretch: float


@dataclass(frozen=True, eq=False)
class Walker:
    graph: MotionGraph
    character: Character
    ground: Ground = level()  # noqa: RUF009 (a plain function)
    speed: float = 1.0
    fps: float = FPS

    def pace(self, behaviour: str) -> float:
        """Their usual m/s."""
        size, slowness = scales_of(self.graph, self.character, self.speed)
        return strides_of(self.graph, behaviour).pace * size / slowness


def travel(
    walker: Walker,
    behaviour: str,
    start: Motion,
    route: Floats,
    heading: float,
    rng: np.random.Generator,
    end: Floats | None = None,
) -> Walk:
    """From the last frame of `start` along a route (N, 2). A NaN heading leaves the last one free.

    If the route begins a little way off, or an `end` lies a little way past it, they step across as they turn.
    """
    end = route[-1] if end is None else end
    strides, course = strides_of(walker.graph, behaviour), course_of(route)
    size = scales_of(walker.graph, walker.character)[0]
    if course.length < SHUFFLE * walker.character.skeleton.leg_length:
        facing = course.headings[-1] - strides.bearing if course.length > SHUFFLE / 2 else stance_of(start).heading
        return Walk(stepped(walker, start, Stance(end, facing if np.isnan(heading) else heading)), behaviour=behaviour)
    if (frames := _frames(strides, course, size, rng)) is None:
        return _in_two(walker, behaviour, start, course, Stance(end, heading), rng)
    first, last = course.headings[[0, -1]] - strides.bearing
    pieces = [resampled(cut(start, slice(-1, None)), walker.fps)]
    turn, off = float(wrapped(stance_of(start).heading - first)), np.linalg.norm(route[0] - start.root[-1, :2])
    if abs(turn) > LEANING or off > ASIDE:
        pieces.append(stepped(walker, pieces[-1], Stance(route[0], first + np.clip(turn, -LEANING / 2, LEANING / 2))))
    turn = 0.0 if np.isnan(heading) else float(wrapped(heading - last))
    walk = _laid(walker, strides, frames, course, pieces[-1], last + np.clip(turn, -LEANING, LEANING))
    pieces.append(walk.motion)
    if abs(turn) > LEANING + ON_THE_SPOT or np.linalg.norm(end - route[-1]) > 0:
        pieces.append(stepped(walker, walk.motion, Stance(end, last + turn)))
    return walk._replace(motion=reduce(partial(flowing, walker.character.skeleton), pieces[1:]))


def stepped(walker: Walker, start: Motion, goal: Stance) -> Motion:
    """By a few steps that are worked out, and not from the graph."""
    motion = step_to(walker.character, resampled(cut(start, slice(-1, None)), FPS), goal, walker.ground)
    return resampled(replace(motion, fps=FPS * walker.speed * walker.graph.speed), walker.fps)


def _frames(strides: Strides, course: Course, size: float, rng: np.random.Generator) -> Ints | None:
    """Those of the best path that keeps within the cap once it is laid, if there is one."""
    for share in CAPS:
        if (edges := search(strides, course, size, rng, share * MOST_BEND)) is None:
            break
        warp = _warp(strides, frames := strides.frames(edges), course, size)
        if warp.bend <= MOST_BEND and warp.stretch <= MOST_STRETCH:
            return frames
    return None


def _warp(strides: Strides, frames: Ints, course: Course, size: float) -> _Warp:
    seams = np.flatnonzero(np.diff(frames) != 1) + 1
    lengths = size * np.append(0, np.cumsum(blended(strides.steps[frames], seams)[1:].clip(0)))
    places, headings = course.at(lengths * course.length / lengths[-1])
    headings = gaussian_filter1d(headings, 2.0, mode="nearest")
    recorded = strides.courses[frames[1:]] - strides.courses[frames[1:] - 1]
    bend = np.abs(gaussian_filter1d(np.diff(headings) - recorded, FPS / 6)).max() * FPS
    return _Warp(places, headings, float(bend), float(abs(course.length / lengths[-1] - 1)))


def _in_two(
    walker: Walker, behaviour: str, start: Motion, course: Course, goal: Stance, rng: np.random.Generator
) -> Walk:
    """With a stop at the sharpest bend, or else in the middle."""
    shares = course.lengths / course.length
    bends = np.abs(gaussian_filter1d(np.gradient(course.headings), 6)) + 0.003
    at = int(((shares > 0.2) * (shares < 0.8) * bends * np.sin(np.pi * shares)).argmax())
    one = travel(walker, behaviour, start, course.points[: at + 1], np.nan, rng)
    other = travel(walker, behaviour, one.motion, course.points[at:], goal.heading, rng, goal.place)
    motion = flowing(walker.character.skeleton, one.motion, other.motion)
    warp, shown = (max(one.bend, other.bend), max(one.stretch, other.stretch)), max(one.shown, other.shown)
    return Walk(motion, *warp, one.stops + other.stops + 1, behaviour, shown=shown)


def _laid(walker: Walker, strides: Strides, frames: Ints, course: Course, start: Motion, heading: float) -> Walk:
    """Each frame keeps its place beside its clip's path, and that path becomes the route."""
    (size, slowness), played = scales_of(walker.graph, walker.character, walker.speed), walker.graph.played(frames)
    seams, back = np.flatnonzero(np.diff(frames) != 1) + 1, about_z(-strides.courses[frames])
    beside = np.einsum("tab,tb->ta", back, played.root - np.c_[strides.path[frames], np.zeros(len(frames))])
    rotations = played.rotations.copy()
    rotations[:, 0] = to_quaternions(back @ from_quaternions(rotations[:, 0]))
    beside, rotations = size * blended(beside, seams), unit(blended(continuous(rotations), seams))
    places, headings, bend, stretch = _warp(strides, frames, course, size)
    heights = gaussian_filter1d(walker.ground(places), FPS / 4, mode="nearest") + _sole(walker.character, size)
    root = np.einsum("tab,tb->ta", about_z(headings), beside) + np.c_[places, heights]
    rotations[:, 0] = to_quaternions(about_z(headings) @ from_quaternions(rotations[:, 0]))
    motion = with_planted(Motion(root, rotations, FPS / slowness), tidied(planted(played)))
    motion = _fitted(resampled(motion, walker.fps), start, Stance(course.points[-1], heading))
    motion, shown = locked(walker.character, motion, walker.ground), walker.graph.showing(strides.behaviour)[frames]
    return Walk(cut(motion, slice(1, None)), bend, stretch, 0, strides.behaviour, shown=float(shown.mean()))


def _sole(character: Character, size: float) -> float:
    """How much higher this body's hips are than its legs' length alone would put them."""
    return float(character.skeleton.heads[0, 2] - size * reference().skeleton.heads[0, 2])


def _fitted(motion: Motion, start: Motion, goal: Stance) -> Motion:
    """Its first frame is the last of `start`, and its last has the stance. What that takes fades out and in."""
    times = np.arange(len(motion)) / motion.fps
    early, late = (1 - ease(t / min(span, times[-1])) for t, span in ((times, SETTING_OFF), (times[::-1], ARRIVING)))
    rotations, end = continuous(np.concatenate([start.rotations[-1:], motion.rotations])), stance_of(motion)
    rotations = unit(rotations[1:] + early[:, None, None] * (rotations[0] - rotations[1]))
    turns = about_z(late * wrapped(goal.heading - end.heading))
    rotations[:, 0] = to_quaternions(turns @ from_quaternions(rotations[:, 0]))
    root = (
        motion.root + np.outer(early, start.root[-1] - motion.root[0]) + np.outer(late, (*(goal.place - end.place), 0))
    )
    return replace(motion, root=root, rotations=rotations)
