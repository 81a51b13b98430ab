"""A room as a walker meets it: the height of the floor, and how far each place is from what they would hit."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..body.character import Character
from ..errors import PiGraphError
from ..geometry.cache import by_content
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, PERSON, Part, Placed, Room
from ..geometry.scenery import world_bounds
from ..geometry.splats import splats
from ..geometry.surfels import cover
from ..geometry.transforms import to_world
from .grid import Grid, grid_over
from .underfoot import RUG, TRIPPING, UNEVEN, may_be_floor, underfoot

CELL, MOST_CELLS = 0.04, 500_000  # m; a larger place gets larger cells
FINER = 2  # times as fine are the cells in which distances are measured
MARGIN, FAR = 1.0, 10.0  # m of plan round everything, and the clearance where there is nothing
WIDEST, AROUND = 40.0, 4.0  # m from the middle of a set, and from its things over a wide floor, that the plan reaches
MOST_POINTS = 2_000_000  # on the faces of one thing
LEGS, ARMS = 0.95, 1.6  # how far a walker's legs and arms reach sideways, in half widths between the shoulder joints
HANDS, HEADROOM = 0.36, 1.04  # of their height: the lowest that a hand swings, and the highest that the head bobs
EASE = 0.1  # of their height: the further room that people leave where they can
OPEN, INDOORS = 3.0, 3.0  # m round the things on an endless floor that count as the place; square metres of a room
NOISY = 12.0  # times the floor's roughness, up to which a speck over it is noise
KEPT = 8  # plans
EDGE = "the edge of the floor"


class Girth(NamedTuple):
    """What a walker takes up, in metres."""

    legs: float  # to each side of the path
    arms: float
    height: float


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """Arrays are (X, Y), over the grid. Distances are level, from the middle of a cell."""

    grid: Grid
    girth: Girth
    heights: Floats
    low: Floats  # to what only the legs must clear, holes included
    high: Floats  # to what is between the hands and the crown
    floored: Bools  # the room's own floor is there
    bounded: bool  # there is no other
    nearest: Ints  # into `names`: what limits the clearance
    names: tuple[str, ...]

    @property
    def least(self) -> float:
        """The clearance with which a walker just touches nothing."""
        return self.girth.arms

    @property
    def comfortable(self) -> float:
        return self.least + EASE * self.girth.height

    @property
    def overhang(self) -> float:
        """How much nearer a low thing may be, since the arms pass over it."""
        return self.girth.arms - self.girth.legs

    @cached_property
    def clearances(self) -> Floats:
        """A low thing counts as `overhang` further off, but for its last centimetres, so that all is zero in it."""
        clearances: Floats = np.minimum(self.high, self.low + np.minimum(self.low, self.overhang))
        return clearances

    @cached_property
    def standing(self) -> Floats:
        """(N, 2): the cells that something stands on."""
        places: Floats = self.grid.places[self.clearances < self.grid.cell]
        return places

    def ground(self, places: Floats) -> Floats:
        """A Ground."""
        return self.grid.read(self.heights, places)

    def clearance(self, places: Floats) -> Floats:
        """(...): of places (..., 2), to be compared with `least` and `comfortable`."""
        inside = self.grid.read(self.clearances, places)
        return inside if self.bounded else inside + self.grid.beyond(places)

    def blocker(self, place: Floats) -> str:
        """What is most in the way there, in words."""
        return self.names[int(self.nearest[self.grid.cells_of(place)])]

    def reachable(self, near: Floats | None = None) -> Bools:
        """The cells that can be walked between: those round a place, or else the room's main floor."""
        pieces, count = ndimage.label(self.clearances > self.least + self.grid.cell / 4)
        if not count:
            raise PiGraphError("There is no free floor that is wide enough to walk on.")
        if near is not None:
            chosen = pieces[pieces > 0][np.linalg.norm(self.grid.places[pieces > 0] - near[:2], axis=1).argmin()]
        else:
            areas = np.bincount(pieces.ravel()) * self.grid.cell**2
            areas[0] = 0
            walled = np.where(np.arange(count + 1) == pieces[0, 0], 0, areas)
            chosen = (walled if walled.max() > INDOORS else areas).argmax()
        cells: Bools = pieces == chosen
        return cells

    def free_places(
        self, count: int, rng: np.random.Generator, near: Floats | None = None, clearance: float | None = None
    ) -> Floats:
        """(count, 2): random places among `reachable(near)`, on the room's own floor if it has one.

        They have this clearance, or the comfortable one; failing that, as much as there is.
        """
        cells = self.reachable(near)
        if (cells & self.floored).sum() * self.grid.cell**2 > INDOORS:
            cells = cells & self.floored
        wanted = min(self.comfortable if clearance is None else clearance, self.clearances[cells].max())
        places: Floats = rng.choice(self.grid.places[cells & (self.clearances >= wanted)], count)
        return places


_plans: OrderedDict[tuple[object, ...], FloorPlan] = OrderedDict()


def girth_of(character: Character) -> Girth:
    half = float(np.ptp(character.skeleton.heads[joints.named("upperarm"), 0])) / 2
    return Girth(LEGS * half, ARMS * half, character.height)


def plan_of(room: Room, character: Character) -> FloorPlan:
    """The same content gives the same object, so leave its arrays as they are."""
    things, girth = [thing for thing in room.things if len(thing.part.mesh.vertices)], girth_of(character)
    key = (girth, room.floor, *((t.part.key, t.part.name, t.part.scanned, t.transform.tobytes()) for t in things))
    if key not in _plans:
        near = [t for t in things if world_bounds(t)[0, 2] < room.floor + UNEVEN + HEADROOM * girth.height]
        faced = [t if len(t.part.mesh.faces) else replace(t, part=_with_faces(t.part)) for t in near]
        _plans[key] = _drawn(Room(tuple(t for t in faced if len(t.part.mesh.faces)), room.floor), girth)
        if len(_plans) > KEPT:
            _plans.popitem(last=False)
    _plans.move_to_end(key)
    return _plans[key]


def _with_faces(cloud: Part) -> Part:
    return replace(cloud, mesh=_splats(cloud), labels=None, scanned=True)


@by_content(maxsize=8)
def _splats(cloud: Part) -> Mesh:
    return splats(cloud.mesh.vertices)


def _drawn(room: Room, girth: Girth) -> FloorPlan:
    grid = _grid_for(room)
    floor = underfoot(room, grid)
    fine = Grid(grid.origin, grid.cell / FINER, (grid.shape[0] * FINER, grid.shape[1] * FINER))
    owners = np.zeros((2, *fine.shape), np.int32)  # of what is low and what is high: into the names, from 1
    owners[0, ::FINER, ::FINER] = floor.ledges | (floor.bounded & ~floor.floored)
    for number, thing in enumerate(room.things):
        lowest = RUG if may_be_floor(thing, room.floor) or thing.part.scanned or floor.bounded else TRIPPING
        lowest += NOISY * floor.noise
        points = _points(thing, grid, floor.heights.min() + lowest, floor.heights.max() + HEADROOM * girth.height)
        rises = points[:, 2] - floor.heights[grid.cells_of(points[:, :2])]
        hit = (rises > lowest) & (rises < HEADROOM * girth.height)
        owners[(rises[hit] > HANDS * girth.height).astype(int), *fine.cells_of(points[hit, :2])] = number + 2
    (low, by_low), (high, by_high) = (_distances(each, fine.cell) for each in owners)
    nearest = np.where(high < low + girth.arms - girth.legs, by_high, by_low)
    names = ("nothing", EDGE, *(_named(thing.part) for thing in room.things))
    return FloorPlan(grid, girth, floor.heights, low, high, floor.floored, floor.bounded, nearest, names)


def _grid_for(room: Room) -> Grid:
    boxes = np.reshape([world_bounds(thing) for thing in room.things], (-1, 2, 3))
    rising = boxes[boxes[:, 1, 2] > room.floor + TRIPPING, :, :2]
    middle = np.median(rising.mean(axis=1), axis=0) if len(rising) else np.zeros(2)
    corners = np.vstack([middle, *rising]).clip(middle - WIDEST, middle + WIDEST)
    floors = boxes[..., :2].reshape(-1, 2).clip(corners.min(axis=0) - AROUND, corners.max(axis=0) + AROUND)
    return grid_over(np.vstack([corners, floors, middle - OPEN, middle + OPEN]), MARGIN, CELL, MOST_CELLS)


def _points(thing: Placed, grid: Grid, bottom: float, top: float) -> Floats:
    """(N, 3): less than a cell apart, on those of its faces that reach between two heights over the grid."""
    vertices, faces = to_world(thing.transform, thing.part.mesh.vertices), thing.part.mesh.faces
    low, high = np.append(grid.bounds[0], bottom), np.append(grid.bounds[1], top)
    sides = np.packbits(np.c_[vertices < low, vertices > high], axis=1)[:, 0]
    within = (sides[faces[:, 0]] & sides[faces[:, 1]] & sides[faces[:, 2]]) == 0
    corners = vertices[faces[within]]
    area = np.linalg.norm(thing.part.mesh.face_vectors[within], axis=1).sum()
    step = max(0.7 * grid.cell, float(np.sqrt(area / MOST_POINTS)))
    large = corners[np.abs(corners - corners[:, (1, 2, 0)]).reshape(-1, 9).max(axis=1, initial=0) > step]
    points = np.vstack([corners.reshape(-1, 3), cover(large, step)[0]])
    inside: Floats = points[grid.beyond(points[:, :2]) == 0] if sides.any() else points
    return inside


def _distances(owners: Ints, cell: float) -> tuple[Floats, Ints]:
    """From each cell of the plan to the nearest fine one that has an owner, and that owner."""
    if not owners.any():
        return np.full(owners[::FINER, ::FINER].shape, FAR), owners[::FINER, ::FINER]
    x, y = ndimage.distance_transform_edt(owners == 0, return_distances=False, return_indices=True)[:, ::FINER, ::FINER]
    own_x, own_y = FINER * np.indices(x.shape)
    return np.minimum(np.hypot(x - own_x, y - own_y) * cell, FAR), owners[x, y]


def _named(part: Part) -> str:
    if part.category in (None, PERSON):
        return repr(part.name)
    return EDGE if part.category == FLOOR else f"the {part.category}"
