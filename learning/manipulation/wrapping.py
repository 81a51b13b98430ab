"""A performed plot as a Take in the world, with what is doubtful about it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..action_plots.actions import text_of
from ..action_plots.plot import Plot
from ..arrays import Floats
from ..beat import spec_of
from ..body import joints
from ..body.goals.collision import depths
from ..body.motion import Motion
from ..body.probes import probes_of
from ..body.rotations import from_quaternions, to_quaternions
from ..catalog.showing import shown
from ..catalog.working import Prop, PropMotion
from ..geometry.room import Placed
from ..geometry.transforms import to_world
from ..take import Take, Track
from .following import followed
from .timeline import Clip, Timeline

SLIP, DEEP = 0.002, 0.012  # m of a hand off its path, and of the body in something, past which a step is doubtful
EVERY = 3  # frames


def take_of(
    staged: Take,
    start: Timeline,
    end: Timeline,
    frame: Floats,
    owned: Collection[str],
    starts: Sequence[int],
    plot: Plot,
) -> Take:
    """`staged` gave the person their place, and `owned` are the things that the room has."""
    clip, performance = end.whole(start), staged.performances[0]
    motion, gazes = followed(start.place, clip, start.things)
    names = {thing.part.name for thing in start.place.scenery.room.things}
    added, tracks = [thing for thing in performance.added if thing.part.name in names], list[Track]()
    for name, prop in _served(start.things.props, plot).items():
        own = name in owned or (prop.part.name in performance.used and prop.part.labels is None)
        called = name if name in owned else prop.part.name if own else next(n for n in _names(name) if n not in names)
        moving = PropMotion(prop, frame @ clip.transforms[name], clip.states[name], clip.streams[name])
        pieces, own_tracks = shown(called, moving)
        added += [*([] if own else [Placed(replace(prop.part, name=called), moving.transforms[0])]), *pieces]
        still = own and not pieces and not np.ptp(moving.transforms, axis=0).any()
        tracks += own_tracks * (not still)
    scores, doubts = _judged(start, clip, motion, starts, plot)
    rotations = motion.rotations.copy()
    rotations[:, 0] = to_quaternions(frame[:3, :3] @ from_quaternions(rotations[:, 0]))
    motion = Motion(to_world(frame, motion.root), rotations, motion.fps)
    used = tuple(name for name in performance.used if name in names)
    performance = replace(
        performance,
        motion=motion,
        added=tuple(added),
        used=used,
        scores=scores,
        held={},
        eyeline=to_world(frame, gazes),
    )
    steps = f"{len(plot.steps)} step{'s' * (len(plot.steps) > 1)} in {len(motion) / motion.fps:.1f} s"
    actor, spec = performance.beat.actor, spec_of(performance.beat.actions)
    lines = (
        line.replace(f"{actor}: {spec}", f"{actor}: {steps}") for line in staged.report if not line.startswith(spec)
    )
    return Take((performance,), (*lines, *doubts), tuple(tracks))


def _served(props: Mapping[str, Prop], plot: Plot) -> dict[str, Prop]:
    """A cup shows the drink of the first bottle that is poured into it."""
    pours = [step.objects for step in reversed(plot.steps) if step.action == "pour"]
    return dict(props) | {cup: replace(props[cup], drink=props[bottle].drink) for bottle, cup in pours}


def _names(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}.{number:03}" for number in range(1, 1000))


def _judged(
    start: Timeline, clip: Clip, motion: Motion, starts: Sequence[int], plot: Plot
) -> tuple[dict[str, float], list[str]]:
    """The worst slip and penetration, and a sentence for each step that has too much of either."""
    place, character = start.place, start.place.posed.character
    positions, turns = motion.joints(character.skeleton)
    slips = np.max(
        [np.linalg.norm(positions[:, place.hand(s).joint] - clip.frames[s][:, :3, 3], axis=1) for s in joints.SIDES],
        axis=0,
    )
    probes, sunk = probes_of(character).of("waist", "chest", "upperarm", "forearm"), np.zeros(len(motion))
    balls = probes.placed(positions[::EVERY], turns[::EVERY])
    sunk[::EVERY] = depths(place.scenery, probes, balls)[0].max(axis=1)
    for number, centres, radii in zip(range(0, len(motion), EVERY), balls.centres, balls.radii, strict=True):
        sunk[number] = max(sunk[number], (radii - clip.moment(start.things, number).nearest(centres, 0).distance).max())
    doubts = []
    for number, (step, low, high) in enumerate(zip(plot.steps, starts, [*starts[1:], len(motion)], strict=True), 1):
        if (depth := sunk[low:high].max(initial=0)) > DEEP:
            doubts.append(
                f"Doubtful: in step {number} ({text_of(step)}) the body is {depth * 100:.0f} cm inside something."
            )
        elif (slip := slips[low:high].max(initial=0)) > SLIP:
            doubts.append(f"Doubtful: in step {number} ({text_of(step)}) a hand falls {slip * 1000:.0f} mm short.")
    return {"penetration": float(sunk.max()), "slip": float(slips.max())}, doubts
