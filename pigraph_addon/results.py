"""What the public functions return. `report` is always a few sentences for the user."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bpy.types import Object, Scene

    from ..learning.action_plots.plot import Plot


@dataclass(frozen=True)
class Imported:
    objects: tuple[Object, ...]  # a scan's mesh, or an armature for each body of a track
    report: tuple[str, ...]


@dataclass(frozen=True)
class Learned:
    path: Path
    actions: tuple[str, ...]  # the specs that the model knows
    report: tuple[str, ...]
    gaits: tuple[str, ...] = ()  # the ways of travelling of a motion graph that was learned
    gestures: tuple[str, ...] = ()  # the names of those that the file has


@dataclass(frozen=True)
class Staged:
    people: tuple[Object, ...]  # armatures, in the order of the text
    objects: tuple[Object, ...]  # the furniture and props that were added
    scores: tuple[dict[str, float], ...]  # for each person, how well the take fits
    report: tuple[str, ...]


@dataclass(frozen=True)
class Animated:
    people: tuple[Object, ...]  # the armature
    objects: tuple[Object, ...]  # the furniture and props that were added
    plot: Plot  # as it was played, with nothing left open
    starts: tuple[int, ...]  # the frame at which each of its steps begins
    scores: dict[str, float]
    report: tuple[str, ...]


@dataclass(frozen=True)
class Watched:
    plots: tuple[Plot, ...]  # of each video that could be used
    likely: tuple[tuple[str, float], ...]  # what may follow a single one, with its probability, the likeliest first
    files: tuple[Path, ...]
    report: tuple[str, ...]


@dataclass(frozen=True)
class Acted:
    people: tuple[Object, ...]  # armatures, in the order of the text
    objects: tuple[Object, ...]  # the furniture and props that were added
    deeds: tuple[tuple[tuple[str, int], ...], ...]  # for each person, each deed as a spec, and its first frame
    scores: tuple[dict[str, float], ...]
    report: tuple[str, ...]


class Met(NamedTuple):
    """How a touch or an aim came out."""

    field: str  # its path in the schema
    hand: str
    frame: int
    miss: float  # metres, or radians


@dataclass(frozen=True)
class Gestured:
    person: Object  # an armature
    frames: range  # with the preparation and the retraction
    segments: tuple[tuple[int, int, int], ...]  # as they are played: the index in the schema, first and last frame
    touches: tuple[Met, ...]
    aims: tuple[Met, ...]
    report: tuple[str, ...]


@dataclass(frozen=True)
class StagedBeat:
    person: Object  # an armature
    source: str  # the words that it was read from
    actions: tuple[str, ...]  # as `verb-noun`
    body: str | None  # None for an artist's rig
    left_handed: bool
    locked: bool
    take: int  # the one that is shown, from one
    takes: int
    pins: dict[str, Object]  # by part, the empty that it is pinned to
    moved: tuple[str, ...]  # the names of the furniture and the pins that have moved since the take was made


@dataclass(frozen=True)
class Shown:
    objects: tuple[Object, ...]
    report: tuple[str, ...]


@dataclass(frozen=True)
class Exported:
    path: Path
    report: tuple[str, ...]


@dataclass(frozen=True)
class Graphed:
    path: Path | None  # of the model that was written
    clips: dict[str, float]  # their seconds
    gaits: dict[str, float]  # the behaviours that travel and are connected, and their seconds with mirror images
    report: tuple[str, ...]


@dataclass(frozen=True)
class BoardBeat:
    scene: str  # its number in the script
    number: int  # in its scene, from 1
    character: str
    action: str
    object: str
    text: str  # its sentence or its speech
    line: int
    first: int
    frame: int  # at which it is at its height, and is drawn
    last: int
    seconds: float | None  # that were asked for
    take: int
    locked: bool
    shot: str
    shot_locked: bool
    subject: str  # whom its panel shows: for a voice from outside, someone who hears it
    implied: tuple[str, ...]  # the steps that it needed first
    doubts: tuple[str, ...]


@dataclass(frozen=True)
class Boarded:
    scenes: tuple[Scene, ...]
    beats: tuple[BoardBeat, ...]
    skipped: tuple[str, ...]  # each line that is not acted out, with the reason
    files: tuple[Path, ...]
    report: tuple[str, ...]


@dataclass(frozen=True)
class Batched:
    """Numbers of samples."""

    path: Path
    made: int
    kept: int  # that an earlier run made
    failed: int  # now, or in an earlier run and not tried again
    left: int
    report: tuple[str, ...]
