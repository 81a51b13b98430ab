"""The actors' reels as a Take at the scene's frame rate: bodies, eyes, props, chairs, and the report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..beat import draws
from ..body import joints
from ..body.motion import Motion
from ..geometry.room import Placed, Room
from ..gestures.trunk import Gaze
from ..locomotion.behaviours import BEARINGS, WALK
from ..locomotion.clip import FPS
from ..locomotion.easing import ease
from ..locomotion.graph import MotionGraph
from ..locomotion.joining import joined, resampled
from ..locomotion.search import MOST_BEND, MOST_STRETCH
from ..settling.waiting import blinks
from ..starter import starter_gaits
from ..take import Performance, Take, Track
from .blocking import Blocking
from .carrying import APPEARING, in_hand
from .layers import overlaid
from .reel import Reel

AHEAD = np.array([0.0, -3.0, 0.0])  # from the head, in its own frame: where eyes rest that look at nothing
GLANCE = 0.5  # s in which they find what a pose looks at, and leave it
DOUBTFUL = 0.02  # m of depth
SHOWN = 0.12  # the share of a walk's frames, under which its gait does not show


def take_of(reels: Sequence[Reel], blocking: Blocking, graph: MotionGraph, fps: float) -> Take:
    performances, tracks, notes = list[Performance](), list[Track](), list[str]()
    bodies = {reel.actor.name: (reel.actor.character, resampled(joined(reel.pieces), fps)) for reel in reels}
    for reel in reels:
        actor = reel.actor
        motion, gazes, remarks = overlaid(actor.name, reel.layers, bodies)
        props, held, moving = _props(reel, motion)
        used = [name for pose, _ in reel.poses for name in pose.used if name not in pose.held]
        used += [mark.thing.part.name for mark in reel.marks if mark.thing]
        used += [each.part.name for mark in reel.marks for each in mark.sights.values() if isinstance(each, Placed)]
        added = (*(() if performances else blocking.added), *props)
        eyes = eyeline_of(reel, motion, gazes), blinks(len(motion), fps, draws(actor.beat, "blinks"))
        performances.append(
            Performance(
                actor.beat, actor.character, motion, added, tuple(dict.fromkeys(used)), _scores(reel), held, *eyes
            )
        )
        tracks += moving
        notes += [*_notes(reel, graph, bool(moving)), *reel.notes, *remarks]
    tracks += chair_tracks(reels, blocking.room, len(performances[0].motion))
    return Take(tuple(performances), tuple(dict.fromkeys([*notes, *blocking.notes])), tuple(tracks))


def _props(reel: Reel, motion: Motion) -> tuple[list[Placed], dict[str, str], list[Track]]:
    """What is held throughout hangs from its bone. The rest has tracks, and changes as a pose is left."""
    props, held, tracks, spans = [], {}, [], reel.spans
    for number, (pose, _, until) in enumerate(spans):
        span = spans[number - 1][2] + APPEARING if number else -np.inf, until if spans[number + 1 :] else np.inf
        for prop in (each for each in pose.added if each.part.name in pose.held):
            name = f"{prop.part.name} of {reel.actor.name}" + f" {number + 1}" * bool(number)
            transforms = in_hand(pose, prop.part.name, motion, (span[0], span[1] + APPEARING))
            props.append(Placed(replace(prop.part, name=name), transforms[0], reel.actor.name))
            if len(spans) == 1:
                held[name] = pose.held[prop.part.name]
            else:
                tracks.append(Track(name, transforms))
    return props, held, tracks


def eyeline_of(reel: Reel, motion: Motion, gazes: Sequence[tuple[int, Gaze]]) -> Floats:
    positions, turns = (each[:, joints.INDEX["head"]] for each in motion.joints(reel.actor.character.skeleton))
    points, times = positions + turns @ AHEAD, np.arange(len(motion)) / motion.fps
    for pose, first, last in reel.spans:
        if pose.eyeline is not None:
            points += ease(np.minimum(times - first, last - times) / GLANCE + 1)[:, None] * (pose.eyeline - points)
    for frame, gaze in gazes:
        own = points[frame : frame + len(gaze.shares)]
        own += gaze.shares[:, None] * (gaze.points - own)
    return np.asarray(points)


def chair_tracks(reels: Sequence[Reel], room: Room, count: int) -> list[Track]:
    """They only slide, so their matrices can be interpolated. Each stays where its last mover left it."""
    frames, there = len(reels[0]), {thing.part.name: thing.transform for thing in room.things}
    moves: dict[str, Floats] = {}
    for first, track in sorted((each for reel in reels for each in reel.tracks), key=lambda each: each[0]):
        own = moves.setdefault(track.name, np.tile(there[track.name], (frames, 1, 1)))
        own[first : first + len(track.transforms)] = track.transforms
        own[first + len(track.transforms) :] = track.transforms[-1]
    times = np.linspace(0, frames - 1, count)
    return [
        Track(name, np.apply_along_axis(lambda column: np.interp(times, np.arange(frames), column), 0, own))
        for name, own in moves.items()
    ]


def _scores(reel: Reel) -> dict[str, float]:
    bend, stretch = np.max([(0, 0), *((walk.bend, walk.stretch) for walk in reel.walks)], axis=0).tolist()
    return {"bend": bend, "stretch": stretch, "stops": sum(w.stops for w in reel.walks), "penetration": reel.depth}


def _notes(reel: Reel, graph: MotionGraph, juggles: bool) -> Iterator[str]:
    name, scores = reel.actor.name, _scores(reel)
    yield f"{name}: {' > '.join(str(mark.deed) for mark in reel.marks)}, in {len(reel) / FPS:.1f} s."
    if scores["bend"]:
        caps = f"the caps are {np.degrees(MOST_BEND):.0f} and {100 * MOST_STRETCH:.0f}"
        warp = f"{np.degrees(scores['bend']):.0f} degrees a second and {100 * scores['stretch']:.0f} %"
        yield f"{name}'s steps were bent and stretched by at most {warp} ({caps})."
    if scores["stops"]:
        yield f"{name} stops on the way, where no clip turns as sharply as the route."
    for gait in dict.fromkeys(mark.deed.gait or WALK for mark in reel.marks if mark.deed.gait or mark.pose):
        if gait not in graph.gaits and gait in starter_gaits().gaits:
            yield f"The model has no {gait}, so that is the starter's."
    for gait in {walk.behaviour for walk in reel.walks if walk.shown < SHOWN} - {WALK, "", *BEARINGS}:
        yield f"{name} has too little room to {gait}, and takes a few steps instead."
    if juggles:
        yield f"{name}'s props come and go in the hand between two poses: they are not picked up or put down."
    if reel.depth > DOUBTFUL:
        yield f"Doubtful: {name} is {100 * reel.depth:.0f} cm inside something for a moment."
