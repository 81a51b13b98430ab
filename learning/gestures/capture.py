"""A captured motion and its boundaries as a schema, with a snippet for each stroke."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, cross, dot, unit
from ..body import joints
from ..body.arms import chain_of
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import to_angles
from ..errors import PiGraphError
from .checks import checked
from .forms import at, is_loop
from .places import Body, arm_length, outwards
from .schema import REST, Path, Place, Schema, Segment, Side, Snippet
from .segmenting import LEAST, RAISED, body_of, trail

SIDES: dict[str, Side] = {"r": "right", "l": "left"}
RATE = 30  # samples a second of a snippet, at most
FINGERS_MOVE = np.radians(6)  # over the clip, under which fingers were not captured


def schema_of(character: Character, motion: Motion, boundaries: Mapping[str, Sequence[int]], name: str) -> Schema:
    """`boundaries` are frames, by side. The first segment begins with the earliest of them."""
    cuts = {side: sorted(set(boundaries[side])) for side in SIDES if len(boundaries.get(side, ()))}
    if not cuts:
        raise PiGraphError(f"No hand gestures in {name!r}: neither is raised and moved.")
    for side, own in cuts.items():
        if len(own) < 2 or own[0] < 0 or own[-1] >= len(motion):
            raise PiGraphError(f"The {SIDES[side]} hand needs two or more boundaries, all within the clip.")
    body, first = body_of(character, motion), min(own[0] for own in cuts.values())
    segments, snippets = list[Segment](), dict[str, Snippet]()
    for side, own in cuts.items():
        lane = _segments(body, side, own, snippets)
        lane[0] = replace(lane[0], delay=_rounded((own[0] - first) / motion.fps))
        segments += [replace(each, hand=SIDES[side] if len(cuts) > 1 else None) for each in _counted(lane, snippets)]
    hand = SIDES[next(iter(cuts))]
    return checked(Schema(tuple(segments), name, hand=hand, arm=_rounded(arm_length(character)), snippets=snippets))


def _segments(body: Body, side: str, cuts: list[int], snippets: dict[str, Snippet]) -> list[Segment]:
    """A hand that hangs at its first or its last boundary comes from, or goes to, wherever it will be resting."""
    points, length, fps = trail(body, side), arm_length(body.character), body.motion.fps
    hangs, paths = points[:, 2] < -RAISED * length, list[Path]()
    for first, last in pairwise(cuts):
        if paths and np.linalg.norm(points[first : last + 1] - points[first], axis=1).max() < LEAST * length / 2:
            paths[-1] = replace(paths[-1], hold=_rounded(paths[-1].hold + (last - first) / fps))
            continue
        snippets[name := f"{SIDES[side]} {len(paths) + 1}"] = _snippet(body, side, slice(first, last + 1))
        start = None if paths or hangs[first] else Place(at=_rows(points[[first]], 4)[0])
        end = Place(REST) if last == cuts[-1] and hangs[last] else Place(at=_rows(points[[last]], 4)[0])
        paths.append(Path(data=name, start=start, end=end))
    return [Segment(path) for path in paths]


def _counted(segments: list[Segment], snippets: Mapping[str, Snippet]) -> list[Segment]:
    """The longest run of strokes that come back to where they began is what a count changes."""

    def repeats(number: int) -> bool:
        path = segments[number].path
        return path.end != Place(REST) and is_loop(np.array(snippets[path.data].wrist))

    loops = np.flatnonzero([repeats(number) for number in range(len(segments))])
    run = max(np.split(loops, np.flatnonzero(np.diff(loops) > 2) + 1), key=len)  # one odd stroke does not end it
    return [
        replace(each, count=int(np.searchsorted(run, number)) + 1) if len(run) and run[0] <= number <= run[-1] else each
        for number, each in enumerate(segments)
    ]


def _snippet(body: Body, side: str, frames: slice) -> Snippet:
    shoulder, _, hand = chain_of(side)
    back, seconds = body.axes[frames].swapaxes(1, 2), (frames.stop - frames.start - 1) / body.motion.fps
    hands, line = body.turns[frames, hand], body.positions[frames, hand] - body.positions[frames, shoulder]
    ways = outwards(side) * hands[..., 0], -hands[..., 2], unit(cross(body.turns[frames, shoulder, :, 0], line))
    shares = np.linspace(0, 1, min(len(hands), max(round(seconds * RATE), 1) + 1))
    palm, fingers, elbow = (_rows(at(dot(back, way[:, None]), shares), 3) for way in ways)
    angles = to_angles(body.motion.rotations[:, joints.named(*joints.FINGERS, side=side)]).reshape(len(body.frames), -1)
    shape = (
        _rows(np.degrees(at(angles[frames], shares)).clip(-180, 180), 0)
        if np.ptp(angles, axis=0).max() > FINGERS_MOVE
        else ()
    )
    wrist = _rows(at(trail(body, side)[frames], shares), 4)
    return Snippet(SIDES[side], max(_rounded(seconds), 0.02), wrist, palm, fingers, elbow, shape)


def _rows(values: Floats, digits: int) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, (values.round(digits) + 0.0).tolist()))


def _rounded(value: float) -> float:
    return round(float(value), 4)
