"""Where everyone and everything is at the moments of a scene, and what stands in the way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, unit
from ..body.character import Character, Skin
from ..body.joints import INDEX
from ..body.motion import Motion
from ..geometry.mesh import Mesh
from ..geometry.room import Placed, Room
from ..geometry.sightlines import Blockers, coarse, thinned
from ..geometry.transforms import to_world
from ..take import Performance, Take
from .shots import Moment

SAMPLES = 7  # frames of each moment at which its subject is looked for
USUAL_HEAD, USUAL_HEIGHT = 0.24, 1.72  # m from chin to crown, and from sole to crown
EYES = np.array([0.0, -0.7, 0.05])  # from the middle of a head, in its half sizes
AXES = np.vstack([np.eye(3), -np.eye(3)])
FRONTED = frozenset(
    ("whiteboard", "tv", "microwave", "fridge", "cabinet", "cupboard", "stove", "bookcase", "lightswitch", "poster")
)
HEAD, PELVIS = INDEX["head"], INDEX["pelvis"]
HANDS = [[INDEX[f"{joint}_{side}"] for joint in ("hand", "index_03")] for side in "lr"]
FEET = [INDEX["ball_l"], INDEX["ball_r"]]


@dataclass(frozen=True, eq=False)
class Figure:
    """Someone at one frame."""

    head: Floats  # (8, 3): its middle, its joint, and its six outermost points
    eyes: Floats
    gaze: Floats
    hips: Floats
    hands: Floats  # (2, 2, 3): each wrist and forefinger
    feet: Floats  # (2, 3)
    scale: float  # beside an adult of the usual build

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.head - self.head[0], axis=1).max())


class Met(NamedTuple):
    reach: Floats  # may be infinite
    names: np.ndarray[tuple[int, ...], np.dtype[np.str_]]  # of the actor or part; empty for nothing


class Obstacles:
    def __init__(self, meshes: Mapping[str, Mesh], behind: Obstacles | None = None) -> None:
        self._blockers = Blockers(list(meshes.values())) if any(len(m.faces) for m in meshes.values()) else None
        self._names, self._behind = np.array([*meshes, ""]), behind

    def first(self, starts: Floats, directions: Floats) -> Met:
        """What each ray (..., 3) meets. Directions have length one."""
        shape = np.broadcast_shapes(starts.shape, directions.shape)[:-1]
        own = Met(np.full(shape, np.inf), np.full(shape, ""))
        if self._blockers and own.reach.size:
            reach, numbers = self._blockers.first(starts, directions)
            own = Met(reach, self._names[numbers])
        if self._behind is None:
            return own
        other = self._behind.first(starts, directions)
        return Met(np.minimum(own.reach, other.reach), np.where(own.reach < other.reach, own.names, other.names))

    def hide(self, places: Floats, points: Floats, owner: str, depth: float) -> Bools:
        """(P, n): whether points (n, 3) of the owner are hidden from each place. Its own skin is `depth` thick."""
        lines = points - places[:, None]
        reach, names = self.first(places[:, None], unit(lines))
        return np.asarray(reach < np.linalg.norm(lines, axis=2) - np.where(names == owner, depth, 0.02))


class _Actor:
    def __init__(self, performance: Performance, frames: Sequence[int]) -> None:
        character, motion = performance.character, performance.motion
        self._rows, at = {frame: row for row, frame in enumerate(frames)}, np.minimum(frames, len(motion) - 1)
        self._positions, self._turns = Motion(motion.root[at], motion.rotations[at]).joints(character.skeleton)
        self._character, (self._middle, self._half) = _thinned(character), _head_box(character)
        self._scale = float(np.sqrt(character.height / USUAL_HEIGHT * 2 * self._half[2] / USUAL_HEAD))

    def figure(self, frame: int) -> Figure:
        positions, turn = self._positions[self._rows[frame]], self._turns[self._rows[frame], HEAD]
        own = np.array(
            [self._middle, np.zeros(3), *(self._middle + AXES * self._half), self._middle + EYES * self._half]
        )
        *head, eyes = positions[HEAD] + own @ turn.T
        return Figure(
            np.array(head), eyes, -turn[:, 1], positions[PELVIS], positions[HANDS], positions[FEET], self._scale
        )

    def surface(self, frame: int) -> Mesh:
        return self._character.surface(self._positions[self._rows[frame]], self._turns[self._rows[frame]])

    def joint(self, name: str, frame: int) -> Floats:
        transform, row = np.eye(4), self._rows[frame]
        transform[:3, :3], transform[:3, 3] = self._turns[row, INDEX[name]], self._positions[row, INDEX[name]]
        return transform


class Stage:
    """It answers for the frames that `frames_of` gives for its moments."""

    def __init__(self, moments: Sequence[Moment], take: Take, room: Room, hidden: Mapping[str, Bools]) -> None:
        frames = sorted({0, *(frame for moment in moments for frame in (moment.height, *frames_of(moment)))})
        self.floor, self._hidden = room.floor, hidden
        self._actors = {each.beat.actor: _Actor(each, frames) for each in take.performances}
        added = (thing for each in take.performances for thing in each.added)
        self._placed: dict[str, Placed] = {t.part.name: t for t in (*room.things, *added) if len(t.part.mesh.vertices)}
        self._meshes = {name: coarse(thing.part.mesh) for name, thing in self._placed.items()}
        self._tracks = {track.name: track for track in take.tracks}
        self._held = {name: (p.beat.actor, joint) for p in take.performances for name, joint in p.held.items()}
        self._moving = [
            name for name in self._placed if any(name in each for each in (self._tracks, self._held, hidden))
        ]
        self.still = Obstacles({name: self._posed(name, 0) for name in self._placed if name not in self._moving})
        self._figures: dict[tuple[str, int], Figure] = {}

    def is_actor(self, name: str) -> bool:
        return name in self._actors

    def is_shown(self, name: str, frame: int) -> bool:
        return name not in self._hidden or not self._hidden[name][min(frame, len(self._hidden[name]) - 1)]

    def figure(self, name: str, frame: int) -> Figure:
        if (name, frame) not in self._figures:
            self._figures[name, frame] = self._actors[name].figure(frame)
        return self._figures[name, frame]

    def cast(self, frame: int) -> Iterator[str]:
        return (name for name in self._actors if self.is_shown(name, frame))

    def points(self, name: str, frame: int) -> Floats | None:
        """The corners (8, 3) of a box round a part, if there is such a part to be seen."""
        if name not in self._placed or not self.is_shown(name, frame):
            return None
        box = self._meshes[name].bounds[np.indices((2, 2, 2)).reshape(3, -1).T, (0, 1, 2)]
        return to_world(self._transform(name, frame), box)

    def front(self, name: str, frame: int) -> Floats | None:
        return -unit(self._transform(name, frame)[:3, 1]) if self._placed[name].part.category in FRONTED else None

    def middle(self) -> Floats:
        """Of the set, at the height of someone's eyes."""
        places = [thing.transform[:2, 3] for thing in self._placed.values()] or [np.zeros(2)]
        return np.append(np.median(places, axis=0), self.floor + USUAL_HEIGHT - USUAL_HEAD / 2)

    def obstacles(self, frame: int) -> Obstacles:
        things = {name: self._posed(name, frame) for name in self._moving if self.is_shown(name, frame)}
        return Obstacles(things | {name: self._actors[name].surface(frame) for name in self.cast(frame)}, self.still)

    def _posed(self, name: str, frame: int) -> Mesh:
        return Mesh(to_world(self._transform(name, frame), self._meshes[name].vertices), self._meshes[name].faces)

    def _transform(self, name: str, frame: int) -> Floats:
        if track := self._tracks.get(name):
            own: Floats = track.transforms[min(frame, len(track.transforms) - 1)]
            return self._transform(track.parent, frame) @ own if track.parent in self._placed else own
        if name in self._held:
            actor, joint = self._actors[self._held[name][0]], self._held[name][1]
            return actor.joint(joint, frame) @ np.linalg.inv(actor.joint(joint, 0)) @ self._placed[name].transform
        return self._placed[name].transform


def frames_of(moment: Moment) -> list[int]:
    return [round(frame) for frame in np.linspace(moment.first, moment.last, SAMPLES).tolist()]


def _thinned(character: Character) -> Character:
    skin = character.skin
    kept, faces = thinned(skin.mesh)
    return replace(character, skin=Skin(Mesh(skin.mesh.vertices[kept], faces), skin.joints[kept], skin.weights[kept]))


def _head_box(character: Character) -> tuple[Floats, Floats]:
    """Its middle from its joint, and half its size, with hair and hat."""
    points = character.skin.mesh.vertices[character.skin.joints[:, 0] == HEAD] - character.skeleton.heads[HEAD]
    if len(points) < len(AXES):
        size = USUAL_HEAD * character.height / USUAL_HEIGHT
        return size * np.array([0, -0.05, 0.25]), size * np.array([0.35, 0.42, 0.5])
    low, high = points.min(axis=0), points.max(axis=0)
    low[2] = max(low[2], -0.5 * high[2])  # long hair hangs lower than a chin
    high[1] = min(high[1], -low[1])
    return (low + high) / 2, np.maximum((high - low) / 2, 0.01)
