"""What a body must keep out of: the room, in which one seat may be on the move."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..body.goals.collision import threaded
from ..body.probes import Balls, Probes
from ..geometry.rays import cast
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.scenery import UP, Scenery
from .bulk import FAR


def carried(room: Room) -> list[Placed]:
    """What someone holds."""
    names = {FLOOR, *(thing.part.name for thing in room.things)}
    return [thing for thing in room.things if thing.support not in names]


@dataclass(frozen=True, eq=False)
class Obstacles:
    room: Room
    moving: str | None = None  # the name of the part that `shifts` (T, 3) move from where the room has it

    @cached_property
    def fixed(self) -> Scenery:
        gone = {self.moving, *(thing.part.name for thing in carried(self.room))}
        return Scenery(replace(self.room, things=tuple(t for t in self.room.things if t.part.name not in gone)))

    @cached_property
    def seat(self) -> Scenery:
        return Scenery(replace(self.room, things=tuple(t for t in self.room.things if t.part.name == self.moving)))

    def gaps(self, probes: Probes, balls: Balls, shifts: Floats | None = None) -> tuple[Floats, Floats]:
        """(T, P): how far each ball may still go, with what cushions give; and the way out (T, P, 3)."""
        gaps, normals = _gaps(self.fixed, probes, balls)
        if self.moving is not None:
            centres = balls.centres if shifts is None else balls.centres - shifts[:, None]
            own, ways = _gaps(self.seat, probes, balls._replace(centres=centres))
            gaps, normals = np.minimum(own, gaps), np.where((own < gaps)[..., None], ways, normals)
        return gaps, normals

    def threaded(self, positions: Floats, ends: Bools, shifts: Floats) -> Bools:
        """(T,): whether a bone that ends at one of these joints passes through something."""
        through = threaded(self.fixed, positions, ends)
        return through | threaded(self.seat, positions - shifts[:, None], ends) if self.moving else through

    def heights(self, places: Floats, top: Floats | float, shift: Floats | None = None) -> Floats:
        """(N,): of what lies under places (N, 2), looking down from a height."""
        origins = np.column_stack([places, np.full(len(places), top)])
        down, reach = np.tile(-UP, (len(places), 1)), float(np.max(top)) - self.room.floor + 1
        drops = cast(self.fixed, origins, down, reach).distance
        if self.moving is not None:
            drops = np.minimum(drops, cast(self.seat, origins - (0 if shift is None else shift), down, reach).distance)
        heights: Floats = np.maximum(top - drops, self.room.floor)
        return heights


def _gaps(scenery: Scenery, probes: Probes, balls: Balls) -> tuple[Floats, Floats]:
    shape = balls.radii.shape
    touch = scenery.touch(balls.centres.reshape(-1, 3), float(probes.radii.max(initial=0)) + FAR / 4)
    gaps = touch.distance.reshape(shape) - balls.radii + touch.give.reshape(shape) * probes.loads
    return np.minimum(gaps, FAR), touch.normal.reshape(*shape, 3)
