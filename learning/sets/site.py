"""A room while it is being dressed: what is in it so far, and which of its floor must stay free."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from ..arrays import Bools, Floats
from ..body.builtin import builtin
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.scenery import FLAT, world_bounds
from ..geometry.transforms import to_local, to_world
from ..locomotion.floor_plan import FloorPlan, plan_of
from ..locomotion.stance import Stance

WALKER = "man"  # the broadest of the built-in bodies
OVERHEAD = 1.9  # m, over which nothing is in a walker's way
FELT = 1.0  # m round a thing within which distances to it are kept
SLACK = 0.015  # m of clearance that the final plan may have less


@dataclass
class Site:
    """Arrays are over the plan's grid."""

    room: Room
    plan: FloorPlan  # as the room was found
    indoors: Bools  # things may be put there
    origin: Floats  # (2,): everything is reached from here
    middle: Floats  # (2,): of the acting area
    given: bool  # it is the artist's. A generated room is seen from -Y
    gaps: Floats  # to the nearest thing
    clearances: Floats  # as a FloorPlan's
    kept: Bools  # nothing may stand there
    aisles: Bools  # nothing should
    low_only: Bools  # nothing tall may, since it would cover what is on the wall
    stands: list[Floats] = field(default_factory=list)  # places that must stay within reach
    added: list[Placed] = field(default_factory=list)
    stances: dict[str, Stance] = field(default_factory=dict)  # by part, from where it is reached

    def __getitem__(self, name: str) -> Placed:
        return next(thing for thing in self.room.things if thing.part.name == name)

    def add(self, thing: Placed) -> Placed:
        """Under a name that nothing in the room has."""
        taken, name = {other.part.name for other in self.room.things}, thing.part.name
        names = (name, *(f"{name}.{number:03}" for number in range(1, len(taken) + 2)))
        thing = replace(thing, part=replace(thing.part, name=next(each for each in names if each not in taken)))
        self.room = self.room.having(thing)
        self.added.append(thing)
        if thing.support == FLOOR:
            distances = self.distances_to(thing)
            self.gaps, self.clearances = np.minimum(self.gaps, distances), np.minimum(self.clearances, distances)
        return thing

    def distances_to(self, thing: Placed) -> Floats:
        """From each cell to the convex outline of what a walker would hit; a little less, off its corners."""
        distances, points = np.full(self.gaps.shape, np.inf), to_world(thing.transform, thing.part.mesh.vertices)
        if world_bounds(thing)[1, 2] > self.room.floor + FLAT:
            outline = points[points[:, 2] < self.room.floor + OVERHEAD, :2]
            hull = ConvexHull(outline, qhull_options="QJ")
            window = self._window(outline, FELT)
            distances[window] = (self.plan.grid.places[window] @ hull.equations[:, :2].T + hull.equations[:, 2]).max(-1)
        return distances.clip(0)

    def cells_in(self, transform: Floats, box: Floats) -> Bools:
        """Those under a rectangle (2, 2) of another frame."""
        corners = to_world(transform, np.array([(x, y, 0) for x in box[:, 0] for y in box[:, 1]]))[:, :2]
        cells, window = np.zeros(self.gaps.shape, bool), self._window(corners, 0.0)
        local = to_local(transform, np.insert(self.plan.grid.places[window], 2, 0, axis=-1))[..., :2]
        cells[window] = ((local >= box[0]) & (local <= box[1])).all(axis=-1)
        return cells

    def _window(self, points: Floats, margin: float) -> tuple[slice, slice]:
        xs, ys = self.plan.grid.cells_of(np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]))
        return slice(xs[0], xs[1] + 1), slice(ys[0], ys[1] + 1)

    def walkable(self, clearances: Floats | None = None, spare: float = 0.0) -> Bools:
        """The cells that are reached from the origin, by ways that have `spare` metres more than a walker needs."""
        clearances = self.clearances if clearances is None else clearances
        pieces, _ = ndimage.label(clearances > self.plan.least + SLACK + spare)
        own = pieces[self.plan.grid.cells_of(self.origin)]
        cells: Bools = (pieces == own) & (pieces > 0)
        return cells

    def among(self, cells: Bools, places: Floats) -> Bools:
        """(...): whether each of the places (..., 2) is in one of these cells."""
        found: Bools = cells[self.plan.grid.cells_of(places)]
        return found

    def keep(self, place: Floats, radius: float = 0.4) -> None:
        """The floor round a place stays free, and within reach."""
        self.stands.append(place)
        self.kept |= np.linalg.norm(self.plan.grid.places - place, axis=-1) < radius

    def reserve(self, name: str, stance: Stance) -> None:
        """Keeps the floor from which a part is reached: the middle of the cell, which is what was found free."""
        self.stances[name] = stance._replace(place=self.plan.grid.places[self.plan.grid.cells_of(stance.place)])
        self.keep(stance.place)

    def saved(self) -> Site:
        """As it is now, to `restore`."""
        return replace(
            self,
            kept=self.kept.copy(),
            aisles=self.aisles.copy(),
            low_only=self.low_only.copy(),
            stands=[*self.stands],
            added=[*self.added],
            stances={**self.stances},
        )

    def restore(self, saved: Site) -> None:
        vars(self).update(vars(saved.saved()))

    def ground(self, place: Floats) -> Floats:
        """(3,): the point of the floor there."""
        return np.append(place, self.plan.ground(place) if self.given else self.room.floor)


def plan_for(room: Room) -> FloorPlan:
    return plan_of(room, builtin(WALKER))


def site_of(room: Room, indoors: Bools, origin: Floats, given: bool) -> Site:
    plan = plan_for(room)
    free = np.zeros(plan.grid.shape, bool)
    middle = plan.grid.places[indoors].mean(axis=0)
    return Site(
        room,
        plan,
        indoors,
        origin,
        middle,
        given,
        np.minimum(plan.low, plan.high),
        plan.clearances,
        free,
        free.copy(),
        free.copy(),
    )
