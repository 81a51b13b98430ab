"""One person's joints as a file holds them, before they are retargeted."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .joint_names import landmarks

MAX_FRAMES = 2_000_000
MAX_JOINTS = 2_000
DEFAULT_FPS = 30.0  # of depth sensors, and of a track with a single frame


class Space(Enum):
    """What is known of a track's coordinates. Only the first two are in metres with Z up."""

    SCAN = "scan"  # those of its room: the track stays exactly in place
    FLOOR = "floor"  # tied to no room, with the floor near z = 0
    SENSOR = "sensor"  # a camera's: not level, and the floor is unknown
    STAGE = "stage"  # an animation's: level, in any unit, with any axis up
    UNKNOWN = "unknown"  # a room's or a camera's, in any unit, with any axis up


@dataclass(frozen=True, eq=False)
class Rig:
    """The hierarchy of a track that has rotations."""

    parents: tuple[int, ...]  # -1 for a root; parents come first
    rest: Floats  # (N, 3): the joints when every rotation is the identity, which need not be a human pose
    turns: Floats  # (T, N, 3, 3): world rotations


@dataclass(frozen=True, eq=False)
class Track:
    source: str  # the file, for messages
    names: tuple[str, ...]  # (N,), as in the file
    times: Floats  # (T,): increasing seconds from the file's first frame
    positions: Floats  # (T, N, 3); NaN where a joint was lost
    fps: float  # of the whole file
    duration: float  # seconds from the file's first frame to its last, whoever is in them
    space: Space = Space.UNKNOWN
    confidence: Floats | None = None  # (T, N): 1 tracked, 0.5 inferred
    rig: Rig | None = None

    @cached_property
    def landmarks(self) -> dict[str, int]:
        """Which of its joints is each standard joint or other known point."""
        return landmarks(self.names, self.rig.parents if self.rig else None)

    def points(self) -> dict[str, Floats]:
        """(T, 3) by landmark, for those that were ever seen."""
        points = {name: self.positions[:, joint] for name, joint in self.landmarks.items()}
        return {name: point for name, point in points.items() if np.isfinite(point).any()}


def frame_rate(times: Floats) -> float:
    """Frames a second from increasing times, unmoved by jitter and by dropped frames."""
    steps = np.diff(times)
    if not len(steps):
        return DEFAULT_FPS
    counts = np.round(steps / np.sort(steps)[(len(steps) - 1) // 2])
    short = counts <= 3  # how many frames a longer gap spans depends on the answer
    return round(float(counts[short].sum() / steps[short].sum()), 6)
