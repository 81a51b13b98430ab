"""Writes a track as a Biovision hierarchy, with Y up and the person facing +Z at rest."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ..arrays import Floats
from ..body.track import Rig, Track
from ..errors import unknown
from .bvh import END_SITE
from .drafts import draft_of

UNITS = {"m": 1.0, "cm": 0.01}  # metres in each
ORDERS = ("ZXY", "ZYX", "YZX")  # the usual one first, and one with each other axis in the middle
SAFE = np.radians(70)  # about the middle axis. Nearer to a right angle, the other two jump between frames
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
RIGID = 1e-4  # m that a joint may stray from its offset before it gets position channels


def write_bvh(path: Path, track: Track, units: str = "m") -> None:
    """The track is in metres with Z up, and has a rig with one root. Its end sites are named as the reader's are."""
    if units not in UNITS:
        raise unknown("unit", units, UNITS)
    assert track.rig is not None
    columns: list[Floats] = []
    hierarchy = "\n".join(_nodes(track, track.rig, 0, Y_UP / UNITS[units], columns))
    header = f"HIERARCHY\n{hierarchy}\nMOTION\nFrames: {len(track.times)}\nFrame Time: {1 / track.fps:.8f}"
    with draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        np.savetxt(file, np.hstack(columns), "%.5f", header=header, comments="")


def _nodes(track: Track, rig: Rig, joint: int, linear: Floats, columns: list[Floats]) -> Iterator[str]:
    """The lines of a joint and of all that it carries. Their channels' values are added to `columns`."""
    name, parent = track.names[joint], rig.parents[joint]
    # Some programs add a root's offset to its position and others replace it, so it is zero.
    offset = np.zeros(3) if parent < 0 else rig.rest[joint] - rig.rest[parent]
    kind = "ROOT" if parent < 0 else "JOINT"
    yield "End Site" if name.endswith(END_SITE) else kind + " " + re.sub(r"[\s{}\x00-\x1f]", "_", name)
    yield "{"
    yield "\tOFFSET {:.6f} {:.6f} {:.6f}".format(*linear @ offset)
    if not name.endswith(END_SITE):
        places, turns = track.positions[:, joint], rig.turns[:, joint]
        if parent >= 0:
            back = rig.turns[:, parent].swapaxes(1, 2)
            places, turns = np.einsum("tab,tb->ta", back, places - track.positions[:, parent]), back @ turns
        moves = parent < 0 or bool(np.abs(places - offset).max() > RIGID)
        order, angles = _angles(Y_UP @ turns @ Y_UP.T)
        channels = [f"{axis}position" for axis in "XYZ" * moves] + [f"{axis}rotation" for axis in order]
        columns += [*[places @ linear.T] * moves, np.degrees(angles)]
        yield f"\tCHANNELS {len(channels)} {' '.join(channels)}"
    for child in (child for child, above in enumerate(rig.parents) if above == joint):
        yield from (f"\t{line}" for line in _nodes(track, rig, child, linear, columns))
    yield "}"


def _angles(turns: Floats) -> tuple[str, Floats]:
    """An order of axes and the radians (T, 3) about them: the usual order, unless that comes near to gimbal lock."""
    with warnings.catch_warnings(action="ignore"):  # in gimbal lock the angles are not unique, but still right
        rotations = Rotation.from_matrix(turns)
        angles = {order: rotations.as_euler(order) for order in ORDERS}
    best = min(angles, key=lambda order: max(np.abs(angles[order][:, 1]).max(), SAFE))
    return best, np.unwrap(angles[best], axis=0)
