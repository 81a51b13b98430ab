"""Finding floor for a group of furniture, where it blocks no way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.room import FLOOR, Placed
from ..geometry.scenery import FLAT, world_bounds
from ..geometry.transforms import about_z, to_world, upright
from ..geometry.walls import WALL
from ..locomotion.stance import ahead_of
from .groups import Group
from .site import OVERHEAD, Site
from .walls import Faces, squareness

PITCH, GAP = 0.08, 0.055  # m between the points of a footprint, and from each to anything else
BACK = 0.13  # m from a wall within which a footprint is not tested, since a sill or a skirting is no obstacle
SILL = 1.0  # m; what is higher covers a window or a picture
ROOMY = 0.1  # m that the ways keep beyond a walker's need, unless the room is tight
CUT_OFF = 0.5  # square metres of floor that a group may put out of reach
STAND_OFFS = (0.0, 0.08, 0.2)  # m from an artist's wall, which may have a radiator or be uneven
EVERY = 0.12  # m between the places that are tried on open floor
BATCH, MOST_WALKED = 256, 24  # places that are tested at once; and whose ways are, one by one

Cost = Callable[[Floats, Floats], Floats]  # (N,), of places (N, 2) and headings (N,)


class Fit(Enum):
    EASY = auto()
    TIGHT = auto()  # its own aisles need only be reached
    SQUEEZED = auto()  # and it may stand in those of others


class Sites(NamedTuple):
    places: Floats  # (N, 2)
    headings: Floats
    walls: list[str]  # behind each, or none at all


def along_walls(site: Site, faces: Faces) -> Sites:
    offsets = STAND_OFFS if site.given else STAND_OFFS[:1]
    places = np.vstack([faces.places + offset * ahead_of(faces.headings) for offset in offsets])
    names = [site.room.things[number].part.name for number in faces.walls]
    return Sites(places, np.tile(faces.headings, len(offsets)), names * len(offsets))


def open_floor(site: Site, turns: Floats | None = None) -> Sites:
    """Square to the walls, unless other turns from that are given."""
    step = max(round(EVERY / site.plan.grid.cell), 1)
    places = site.plan.grid.places[::step, ::step][(site.indoors & (site.gaps > GAP))[::step, ::step]]
    headings = squareness(site.room) + (np.arange(4) * np.pi / 2 if turns is None else turns)
    return Sites(np.tile(places, (len(headings), 1)), np.repeat(headings, len(places)), [])


def put(site: Site, group: Group, sites: Sites, cost: Cost, fit: Fit = Fit.EASY) -> list[Placed]:
    """At the cheapest site that will do, if any."""
    spare = ROOMY if fit is Fit.EASY else 0.0
    before = site.walkable(spare=spare)
    wide = [place for place in site.stands if site.among(before, place)]
    walkable = site.walkable()
    stands = np.reshape([place for place in site.stands if site.among(walkable, place)], (-1, 2))
    for n in islice(_fitting(site, group, sites, cost(sites.places, sites.headings), fit), MOST_WALKED):
        frame = upright(site.ground(sites.places[n]), sites.headings[n])
        things = [replace(thing, transform=frame @ thing.transform) for thing in group.things]
        distances = np.min([site.distances_to(thing) for thing in things if thing.support == FLOOR], axis=0)
        clearances = np.minimum(site.clearances, distances)
        own = to_world(frame, np.insert(_middles(group), 2, 0, axis=1))[:, :2]
        after = site.walkable(clearances)
        lost = walkable & site.indoors & ~after & (distances > site.plan.comfortable)
        if lost.sum() * site.plan.grid.cell**2 > CUT_OFF or not site.among(after, np.vstack([stands, own])).all():
            continue
        if spare and not site.among(site.walkable(clearances, spare), np.reshape(wide, (-1, 2))).all():
            continue
        for place in own:
            site.keep(place)
        for aisle in group.aisles:
            site.aisles |= site.cells_in(frame, aisle)
        return _added(site, things, sites.walls[n] if sites.walls else FLOOR)
    return []


def _added(site: Site, things: list[Placed], wall: str) -> list[Placed]:
    names, added = {WALL: wall}, []
    for thing in things:
        added.append(site.add(replace(thing, support=names.get(thing.support, thing.support))))
        names[thing.part.name] = added[-1].part.name
    return added


def _middles(group: Group) -> Floats:
    return np.reshape([aisle.mean(axis=0) for aisle in group.aisles], (-1, 2))


def _points(boxes: list[Floats], pitch: float) -> Floats:
    grids = (np.meshgrid(*(np.linspace(a, b, int((b - a) / pitch) + 2) for a, b in box.T)) for box in boxes)
    return np.vstack([np.zeros((0, 2)), *(np.stack(grid, axis=-1).reshape(-1, 2) for grid in grids)])


def _footprint(thing: Placed) -> Floats:
    """(2, 2), without what is overhead."""
    points = to_world(thing.transform, thing.part.mesh.vertices)
    points = points[points[:, 2] < OVERHEAD, :2]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _fitting(site: Site, group: Group, sites: Sites, costs: Floats, fit: Fit) -> Iterator[int]:
    """The sites where it meets nothing and its aisles are free, cheapest first, and none close to one before."""
    solid = [t for t in group.things if t.support in (FLOOR, WALL) and world_bounds(t)[1, 2] > FLAT] or group.things
    feet = _points([_footprint(thing) for thing in solid], PITCH)
    tall = _points(
        [_footprint(t) for t in group.things if world_bounds(t)[1, 2] > SILL and t.part.category != "sink"], 2 * PITCH
    )
    if sites.walls:
        feet[:, 1] = np.minimum(feet[:, 1], -BACK)
    aisles = _points([aisle + np.array([[PITCH], [-PITCH]]) for aisle in group.aisles if fit is Fit.EASY], 2 * PITCH)
    free = site.indoors & (site.gaps > GAP) & ~site.kept & ~(site.aisles & (fit is not Fit.SQUEEZED))
    tests = [(site.walkable(), _middles(group)), (free, feet[::7]), (free, feet), (~site.low_only, tall)]
    tests.append((site.gaps > GAP / 2, aisles))
    order, tried = np.argsort(costs.round(6), kind="stable")[: np.isfinite(costs).sum()], list[int]()
    for start in range(0, len(order), BATCH):
        batch = order[start : start + BATCH]
        for cells, points in tests:
            batch = batch[_all_among(site, cells, points, sites.places[batch], sites.headings[batch])]
        for n in batch.tolist():
            near = np.linalg.norm(sites.places[tried] - sites.places[n], axis=1) < 2 * EVERY
            if not (near & (sites.headings[tried] == sites.headings[n])).any():
                tried.append(n)
                yield n


def _all_among(site: Site, cells: Bools, points: Floats, places: Floats, headings: Floats) -> Bools:
    world = points @ about_z(headings)[:, :2, :2].swapaxes(1, 2) + places[:, None]
    return np.asarray(site.among(cells, world).all(axis=1))
