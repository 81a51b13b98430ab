"""A schema's places on a body that moves, in a room."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from ..body import joints
from ..body.character import Character
from ..body.joints import INDEX
from ..body.motion import Motion
from ..errors import unknown
from ..geometry.mesh import Mesh
from ..geometry.room import Room
from ..geometry.surfels import sample
from .landmarks import GAP, landmark
from .schema import REST, Place, Schema, Zone

CHEST, HEAD, WORLD = INDEX["spine_03"], INDEX["head"], -1
AXES = np.diag([-1.0, -1.0, 1.0])  # right, forwards and up, in a joint's frame
ACROSS, BEHIND = np.radians(50), np.radians(112)  # from straight ahead: the furthest that an arm is held out
GRAIN = 0.015  # m between the points of a surface, of which the nearest is touched


@dataclass(frozen=True, eq=False)
class Thing:
    """What a Place may name as its object."""

    middle: Floats  # (3,), or (T, 3) at the frames of the motion: what is pointed and looked at
    mesh: Mesh | None = None  # in the world: what is touched


@dataclass(frozen=True, eq=False)
class Setting:
    room: Room | None = None  # which the arms keep out of
    things: Mapping[str, Thing] = field(default_factory=dict)
    holding: frozenset[str] = frozenset()  # the sides, `l` and `r`, whose hands are not free
    left_handed: bool = False


def outwards(side: str) -> int:
    """The sign of the chest's first axis on that side."""
    return 1 if side == "r" else -1


def arm_length(character: Character) -> float:
    """Shoulder to elbow to wrist."""
    return float(np.linalg.norm(character.skeleton.offsets[joints.named("lowerarm", "hand")], axis=1).sum() / 2)


def chest_origin(character: Character) -> Floats:
    """Midway between the shoulders at rest, in the frame of the top of the spine."""
    return np.asarray(character.skeleton.offsets[joints.named("clavicle", "upperarm")].sum(axis=0) / 2)


@dataclass(frozen=True, eq=False)
class Body:
    """Some frames of a motion."""

    character: Character
    motion: Motion
    frames: Ints

    @cached_property
    def _joints(self) -> tuple[Floats, Floats]:
        return self.motion.joints(self.character.skeleton)

    @property
    def positions(self) -> Floats:
        return self._joints[0]

    @property
    def turns(self) -> Floats:
        return self._joints[1]

    @property
    def times(self) -> Floats:
        return self.frames / self.motion.fps

    @cached_property
    def axes(self) -> Floats:
        """(T, 3, 3): the chest's."""
        return np.asarray(self.turns[:, CHEST] @ AXES)

    @cached_property
    def origin(self) -> Floats:
        return np.asarray(self.positions[:, CHEST] + self.turns[:, CHEST] @ chest_origin(self.character))

    def local(self, points: Floats) -> Floats:
        """(T, 3) of the world, in the chest's frame."""
        return dot(self.axes.swapaxes(1, 2), (points - self.origin)[:, None])

    def world(self, points: Floats) -> Floats:
        return np.asarray(self.origin + dot(self.axes, points[..., None, :]))

    def posed(self, rotations: Floats) -> Body:
        return Body(self.character, replace(self.motion, rotations=rotations), self.frames)


@dataclass(frozen=True, eq=False)
class Spot:
    """A point that goes with a joint, or is of the world."""

    joint: int
    point: Floats  # (3,) in that joint's frame. One of the world may have a row for each frame
    side: str
    axes: int = CHEST  # the joint by whose axes a zone round it lies
    shift: Floats = field(default_factory=lambda: np.zeros(3))  # in those axes
    reach: float | None = None
    normal: Floats | None = None  # of the skin there, in that frame too

    @property
    def rests(self) -> bool:
        return self.joint == INDEX[f"hand_{self.side}"] and not self.shift.any()

    def itself(self, body: Body) -> Floats:
        """(T, 3) in the world, however far."""
        if self.joint != WORLD:
            points = body.positions[:, self.joint] + body.turns[:, self.joint] @ self.point
        else:
            rows = self.point.reshape(-1, 3)
            points = rows[body.frames.clip(0, len(rows) - 1)]
        return np.asarray(points + self.axes_on(body) @ self.shift)

    def axes_on(self, body: Body) -> Floats:
        return np.tile(np.eye(3), (len(body.frames), 1, 1)) if self.axes == WORLD else body.turns[:, self.axes] @ AXES

    def on(self, body: Body) -> Floats:
        """(T, 3) in the chest's frame: where the hand goes for it."""
        points = body.local(self.itself(body))
        if self.reach is None:
            return points
        shoulders = body.local(body.positions[:, INDEX[f"upperarm_{self.side}"]])
        line, sign, length = points - shoulders, outwards(self.side), arm_length(body.character)
        bearings, level = bearings_of(line, self.side).clip(-ACROSS, BEHIND), np.hypot(line[:, 0], line[:, 1])
        ways = unit(np.c_[sign * level * np.sin(bearings), level * np.cos(bearings), line[:, 2]])
        # The hand stops short of what is near, and people point from a little under the line of sight.
        far = np.clip(np.linalg.norm(line, axis=1) - 0.55 * length, 0.45 * length, self.reach * length)
        return np.asarray(shoulders + far[:, None] * unit(ways - (0, 0, 0.14)))


def bearings_of(lines: Floats, side: str) -> Floats:
    """(T,): of lines (T, 3) in the chest's frame, from straight ahead and outwards. They never jump."""
    bearings = np.unwrap(np.arctan2(outwards(side) * lines[:, 0], lines[:, 1]))
    return np.asarray(bearings - 2 * np.pi * np.round(np.median(bearings) / (2 * np.pi)))


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads places for one hand."""

    schema: Schema
    setting: Setting
    character: Character
    side: str
    mirrored: bool

    @property
    def flip(self) -> Floats:
        return np.array([-1.0 if self.mirrored else 1.0, 1, 1])

    @property
    def scale(self) -> float:
        return arm_length(self.character) / self.schema.arm if self.schema.arm else 1.0

    def spot(self, place: Place, near: Floats | None = None) -> Spot:
        """With a point of the world that it is `near`, an object is its surface there."""
        offset = np.multiply(place.at, 1 if place.frame == "world" else self.flip * self.scale)
        axes = {"world": WORLD, "chest": CHEST, "head": HEAD}[place.frame]
        if place.name and place.name != REST:
            own = self.schema.locations[place.name]
            named = replace(self, mirrored=False).spot(own, None if place.reach else near)
            return replace(named, shift=named.shift + offset, reach=place.reach or named.reach)
        normal = None
        if place.name:
            joint, point = INDEX[f"hand_{self.side}"], np.zeros(3)
        elif place.body:
            joint, point, normal = landmark(self.character, place.body, self.side)
            axes = HEAD if joint == HEAD and axes == CHEST else axes
        elif place.object:
            joint, point = WORLD, self._object(place.object, None if place.reach else near)
        else:
            joint, point = axes, chest_origin(self.character) * (axes == CHEST)
        return Spot(joint, point, self.side, axes, offset, place.reach, normal)

    def _object(self, name: str, near: Floats | None) -> Floats:
        if (thing := self.setting.things.get(name)) is None:
            raise unknown("object", name, self.setting.things)
        if near is None or thing.mesh is None:
            return thing.middle
        size = float(np.ptp(thing.mesh.bounds, axis=0).max())
        points = sample(thing.mesh, max(GRAIN, size / 200)).points if len(thing.mesh.faces) else thing.mesh.vertices
        nearest = points[np.linalg.norm(points - near, axis=1).argmin()]
        return np.asarray(nearest + GAP * unit(near - nearest) + thing.middle - thing.middle.reshape(-1, 3)[0])

    def into(self, zone: Zone | None, spot: Spot, offsets: Floats) -> Floats:
        """The nearest points of a zone to some (T, 3), both from its spot and in that one's axes."""
        scale = 1.0 if spot.axes == WORLD else self.scale
        if zone and zone.cube:
            return offsets.clip(-scale * zone.cube / 2, scale * zone.cube / 2)
        if zone and zone.sphere:
            return np.asarray(
                unit(offsets) * np.linalg.norm(offsets, axis=1, keepdims=True).clip(max=scale * zone.sphere)
            )
        if not (zone and zone.line):
            return np.zeros_like(offsets)
        corners = np.multiply(zone.line, 1 if spot.axes == WORLD else self.flip * scale)
        spans, lines = np.diff(corners, axis=0), offsets[:, None] - corners[:-1]
        feet = corners[:-1] + (dot(lines, spans) / np.maximum(dot(spans, spans), 1e-12)).clip(0, 1)[..., None] * spans
        return np.asarray(feet[np.arange(len(feet)), np.linalg.norm(feet - offsets[:, None], axis=2).argmin(axis=1)])
