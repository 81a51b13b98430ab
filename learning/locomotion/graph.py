"""The motion graph: clips and their mirror images, and the transitions between their frames."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..body.limits import RELAXED
from ..body.motion import Motion
from ..body.rotations import from_angles, to_quaternions
from ..errors import PiGraphError, unknown
from .behaviours import IN_PLACE, OTHER, STAND
from .clip import FPS
from .feet import with_planted

BODY = int(joints.named(*joints.FINGERS).argmax())  # the joints that are kept; the fingers come after them
ACROSS = np.array([-1.0, 1, 1]), np.array([1.0, 1, -1, -1])  # what a place and a quaternion are times in a mirror
SPEEDS = (0.25, 3.0)
LEAST = 15  # frames of a behaviour that can be played
SUMMARY, CLIP = "Motion graph:", "clip "


class Entry(NamedTuple):
    name: str
    frames: int


@dataclass(frozen=True, eq=False)
class MotionGraph:
    """The N frames of its clips lie end to end, on the reference body at FPS. Frame N + n is the mirror image of n."""

    clips: tuple[Entry, ...]
    behaviours: tuple[str, ...]
    root: Floats  # (N, 3)
    rotations: Floats  # (N, BODY, 4)
    bearing: Bools  # (N, 2): the feet
    labels: Floats  # (2 N,): into `behaviours`
    transitions: Floats  # (K, 3): a frame, one that is like it and whose successor may follow, and m between the two
    speed: float = 1.0  # how many times as fast it is played
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Only a damaged file fails this."""
        count, ends = sum(clip.frames for clip in self.clips), self.transitions[..., :2]
        shapes = (
            self.root.shape,
            self.rotations.shape,
            self.bearing.shape,
            self.labels.shape,
            self.transitions.shape[1:],
        )
        if (
            shapes != ((count, 3), (count, BODY, 4), (count, 2), (2 * count,), (3,))
            or min(c.frames for c in self.clips) < 2
        ):
            raise ValueError("the frames of its motion graph are not those of its clips")
        if not (_among(self.labels, len(self.behaviours)) and _among(ends + np.arange(2), 2 * count)):
            raise ValueError("its motion graph refers to frames or behaviours that it lacks")
        numbers = self.root.sum() + self.rotations.sum() + self.transitions.sum()
        if not (np.isfinite(numbers) and self.rotations.any(axis=2).all() and self.speed > 0):
            raise ValueError("its motion graph has impossible numbers")

    @cached_property
    def owners(self) -> Ints:
        """(2 N,): the clip of each frame. Those of mirror images count on from the last."""
        return np.repeat(np.arange(2 * len(self.clips)), [clip.frames for clip in self.clips] * 2)

    @cached_property
    def links(self) -> sparse.csr_matrix:
        """(2 N, 2 N): from each frame to those that may follow it."""
        onwards, jumps = np.flatnonzero(np.diff(self.owners) == 0), self.transitions[:, :2].astype(int)
        ends = np.append(onwards, jumps[:, 0]), np.append(onwards, jumps[:, 1]) + 1
        return sparse.csr_matrix((np.ones(len(ends[0])), ends), (len(self.owners),) * 2)

    @cached_property
    def core(self) -> Bools:
        """(2 N,): the largest strongly connected part. Only there can one go on for ever, so only it is played."""
        parts = connected_components(self.links, connection="strong")[1]
        sizes = np.bincount(parts, ~self.showing(*IN_PLACE) + 1e-3)
        core: Bools = (parts == sizes.argmax()) & (np.bincount(parts).max() > 1)
        return core

    @cached_property
    def gaits(self) -> dict[str, float]:
        """The behaviours that travel, with the seconds of each in the core; the longest first."""
        counts = Counter(self.behaviours[int(label)] for label in self.labels[self.core])
        return {name: n / FPS for name, n in counts.most_common() if n >= LEAST and name not in IN_PLACE}

    @property
    def summary(self) -> str:
        gaits = ", ".join(f"{name} {seconds:.0f} s" for name, seconds in self.gaits.items())
        speed = "" if self.speed == 1 else f", played {self.speed:g} times as fast"
        return (
            f"{SUMMARY} {len(self.clips)} clip(s), {len(self.transitions):,} transitions, {self.core.mean():.0%} of the"
            f" frames connected{speed}. With mirror images: {gaits}."
        )

    def showing(self, *behaviours: str) -> Bools:
        """(2 N,)."""
        shows: Bools = np.isin(self.behaviours, behaviours)[self.labels.astype(int)]
        return shows

    def played(self, frames: Ints) -> Motion:
        """These frames, each where it was recorded."""
        own, mirrored = frames % len(self.root), frames >= len(self.root)
        root, bearing = self.root[own], self.bearing[own]
        rotations = np.tile(to_quaternions(from_angles(RELAXED)), (len(frames), 1, 1))
        rotations[:, :BODY] = self.rotations[own]
        root[mirrored], bearing[mirrored] = root[mirrored] * ACROSS[0], bearing[mirrored, ::-1]
        rotations[mirrored] = rotations[mirrored][:, joints.MIRRORED] * ACROSS[1]
        return with_planted(Motion(root, rotations, FPS), bearing)

    def edited(
        self,
        clips: Collection[str] = (),
        transitions: Collection[int] = (),
        speed: float | None = None,
        behaviours: Collection[str] = (),
    ) -> MotionGraph:
        """An agent of other abilities: without these clips, rows of `transitions` and behaviours, or at another speed.

        A behaviour's frames lose its name and their transitions. They stay, since other gaits may start through them.
        """
        names = [clip.name for clip in self.clips]
        for name in (name for name in clips if name not in names):
            raise unknown("clip", name, names)
        for name in (name for name in behaviours if name not in self.behaviours):
            raise unknown("behaviour", name, self.behaviours)
        for row in (row for row in transitions if not 0 <= row < len(self.transitions)):
            raise PiGraphError(f"There is no transition {row}: the graph has {len(self.transitions):,}.")
        if speed is not None and not SPEEDS[0] <= speed <= SPEEDS[1]:
            raise PiGraphError(f"The speed {speed:g} is not between {SPEEDS[0]:g} and {SPEEDS[1]:g}.")
        if set(names) <= set(clips):
            raise PiGraphError("No clip would be left.")
        kept = ~np.isin(names * 2, list(clips))[self.owners]
        own, rows = kept[: len(self.root)], np.delete(self.transitions, list(transitions), axis=0)
        unlearned = self.showing(*behaviours)
        rows = rows[(kept & ~unlearned)[rows[:, :2].astype(int)].all(axis=1)]
        shown, labels = np.unique(
            np.where(unlearned, OTHER, np.array(self.behaviours)[self.labels.astype(int)])[kept], return_inverse=True
        )
        left = replace(
            self,
            clips=tuple(clip for clip in self.clips if clip.name not in clips),
            behaviours=tuple(map(str, shown)),
            root=self.root[own],
            rotations=self.rotations[own],
            bearing=self.bearing[own],
            labels=labels.astype(float),
            transitions=np.c_[(np.cumsum(kept) - 1)[rows[:, :2].astype(int)], rows[:, 2]],
            speed=self.speed if speed is None else speed,
        )
        if not left.gaits or not left.showing(STAND)[left.core].any():
            lack = "could start from standing and stop again" if left.gaits else "would be left"
            raise PiGraphError(f"No gait {lack}. Keep more clips, behaviours or transitions.")
        return replace(left, notes=(left.summary, *(note for note in self.notes if not note.startswith(SUMMARY))))

    def between(self, one: str, other: str) -> Ints:
        """The rows of `transitions` that join two behaviours or clips, either way. Of both kinds, a behaviour is meant.

        `clip NAME` always means the clip.
        """
        ends = self.transitions[:, :2].astype(int)
        first, second = self._called(one)[ends], self._called(other)[ends]
        return np.flatnonzero((first & second[:, ::-1]).any(axis=1))

    def _called(self, name: str) -> Bools:
        if name in self.behaviours:
            return self.showing(name)
        names = [clip.name for clip in self.clips]
        if (clip := name if name in names else name.removeprefix(CLIP)) not in names:
            raise unknown("behaviour or clip", name, [*self.behaviours, *names])
        frames: Bools = (np.array(names * 2) == clip)[self.owners]
        return frames


def _among(numbers: Floats, count: int) -> bool:
    return bool(((numbers >= 0) & (numbers < count)).all())
