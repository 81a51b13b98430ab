"""Real gestures as schemas: how nearly each replays its capture, and whether one repetition can stand for another.

A clip is retargeted to a body of its own proportions. Its schema goes through a file, and is played on that body with
the arms frozen: as they rest before the gesture, and from its middle on as they rest after it. Errors are those of
the wrist in the world, over its segments.

Repetitions are found apart from the segments, between the extremes of the wrist's sideways, forward or upward swing,
whichever is widest. Each is edited to the ends and the duration of every like one within 3 s, and compared with that.
So is each half of one: a straight line can say nothing of a to and fro, but much of a single stroke.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks

from pigraph.learning.arrays import Floats, unit
from pigraph.learning.body import joints
from pigraph.learning.body.character import Character
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.retarget.pose import capture
from pigraph.learning.gestures.capture import schema_of
from pigraph.learning.gestures.files import read_schema, write_schema
from pigraph.learning.gestures.layering import layered
from pigraph.learning.gestures.places import Setting
from pigraph.learning.gestures.schema import Place, Segment
from pigraph.learning.gestures.segmenting import body_of, boundaries_of, trail
from pigraph.learning.io.tracks import read_tracks
from pigraph.learning.locomotion.joining import cut, resampled

from .outside import outside_folder

CLIPS = (
    "mocap/cmu_amc/14_24.amc",
    "mocap/cmu_bvh/141_16.bvh",
    "kinect/Ges01_wavehand.csv",
    "kinect/Ges05_demopoint.csv",
)
FPS, LEAD = 30.0, 45  # and frames before a clip, in which a hand can be got ready
ALIKE, SIZES = np.cos(np.radians(35)), 2.0  # of the ways that two repetitions go out; and the ratio of their sizes
RAISED, SWING = 0.12, 0.025  # m above its lowest at which a hand gestures, and of the least swing

Piece = tuple[int, int]


def rms(errors: Floats) -> float:
    return float(100 * np.sqrt((errors**2).sum(axis=1).mean()))


def replayed(character: Character, motion: Motion, cuts: dict[str, list[int]]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        write_schema(schema_of(character, motion, cuts, "clip"), Path(scratch, "clip.json"))
        schema = read_schema(Path(scratch, "clip.json"))
    base, first = cut(motion, np.arange(-LEAD, len(motion)).clip(0)), min(own[0] for own in cuts.values())
    for side, own in cuts.items():
        arm = joints.MOVED_BY[:, joints.INDEX[f"clavicle_{side}"]]
        after = np.arange(len(base)) > LEAD + (own[1] + own[-2]) / 2
        base.rotations[:, arm] = motion.rotations[np.where(after, own[-1], own[0])][:, arm]
    played = layered(replace(schema, start=(LEAD + first) / FPS), character, base, Setting()).motion
    errors = played.joints(character.skeleton)[0][LEAD : LEAD + len(motion)] - motion.joints(character.skeleton)[0]
    return {side: rms(errors[own[0] : own[-1] + 1, joints.INDEX[f"hand_{side}"]]) for side, own in cuts.items()}


def stand_in(character: Character, motion: Motion, side: str, source: Piece, wanted: Piece) -> tuple[float, float]:
    """The errors of the edited snippet, and of a straight path with the same ends and duration."""
    own, truth = schema_of(character, motion, {side: source}, "one"), trail(body_of(character, motion), side)
    start, end = (Place(at=tuple(truth[frame])) for frame in wanted)
    path = replace(own.segments[0].path, start=start, end=end, duration=(wanted[1] - wanted[0]) / FPS, hold=0.0)
    base, errors = cut(motion, np.arange(wanted[0] - LEAD, wanted[1] + 1).clip(wanted[0])), []
    for each in (path, replace(path, data="", type="straight")):
        played = layered(replace(own, segments=(Segment(each),), start=LEAD / FPS), character, base, Setting()).motion
        errors.append(rms(trail(body_of(character, played), side)[LEAD : len(base)] - truth[wanted[0] : wanted[1] + 1]))
    return errors[0], errors[1]


def alike(points: Floats, pieces: list[Piece]) -> Iterator[tuple[Piece, Piece]]:
    outs = {
        (a, b): points[a + np.linalg.norm(points[a : b + 1] - points[a], axis=1).argmax()] - points[a]
        for a, b in pieces
    }
    for one, other in permutations(pieces, 2):
        sizes = np.linalg.norm([outs[one], outs[other]], axis=1)
        if unit(outs[one]) @ unit(outs[other]) > ALIKE and sizes.max() < SIZES * sizes.min():
            yield one, other


def pairs_of(points: Floats) -> dict[str, list[tuple[Piece, Piece]]]:
    raised = points[:, 2] > points[:, 2].min() + RAISED
    swing = max(points.T, key=lambda column: np.abs(np.diff(column))[raised[1:] & raised[:-1]].sum())
    turns = np.sort(np.concatenate([find_peaks(sign * swing, prominence=SWING)[0] for sign in (1, -1)])).tolist()
    found = {}
    for kind, step in (("repetitions", 2), ("single strokes", 1)):
        pieces = [
            (a, b) for a, b in zip(turns, turns[step:], strict=False) if 2 < b - a < step * FPS and raised[a:b].all()
        ]
        apart = ((one, other) for one, other in alike(points, pieces) if one[1] <= other[0] or other[1] <= one[0])
        found[kind] = [(one, other) for one, other in apart if abs(one[0] - other[0]) < 3 * FPS]
    return found


def main() -> None:
    for name in CLIPS:
        person = capture(max(read_tracks(outside_folder("PIGRAPH_TEST_DATA") / name), key=lambda each: len(each.times)))
        character, motion = person.character, resampled(person.motion, FPS)
        cuts = boundaries_of(character, motion)
        print(f"{name}: {len(motion) / FPS:.1f} s")
        for side, error in replayed(character, motion, cuts).items():
            print(f"  {side}: {len(cuts[side]) - 1} segments replay within {error:.2f} cm RMS")
            for kind, pairs in pairs_of(trail(body_of(character, motion), side)).items():
                if pairs:
                    errors = np.array([stand_in(character, motion, side, *pair) for pair in pairs])
                    won, (edited, line) = (errors[:, 0] < errors[:, 1]).sum(), errors.mean(axis=0)
                    print(f"     {kind}: edited {edited:.1f} cm, a line {line:.1f}; nearer in {won} of {len(pairs)}")


if __name__ == "__main__":
    main()
