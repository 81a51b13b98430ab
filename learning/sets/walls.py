"""The walls of a room, as rays find them, and hanging things on them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import Scenery, world_bounds
from ..geometry.transforms import upright
from ..geometry.walls import WALL
from ..locomotion.stance import Stance, ahead_of
from .site import Site

SOUGHT, SIGHT = 1.45, 1.6  # m above the floor at which walls are looked for, and from how far
UNDER_A_SILL = 0.5  # m, likewise, where a window is met
EVERY = 0.08  # m along a wall between the places that are tried
TALL, LONG = 1.8, 1.2  # m that something unnamed must measure, to have a wall in it
FLAT = {False: 0.006, True: 0.08}  # m by which a modelled wall and a scanned one may stray behind a thing
MARGIN, PITCH = 0.1, 0.06  # m of bare wall round a thing, and between the rays that feel it
FELT_FROM, STANDING = 0.65, 0.55  # m before a wall
SKIRTING = 0.25  # m above the floor, under which a wall need not be flat
MOST_FELT = 400  # places


class Faces(NamedTuple):
    """Places along the foot of the walls."""

    places: Floats  # (N, 2)
    headings: Floats  # (N,): of something with its back to the wall
    walls: Ints  # (N,): into the room's things


def walls_of(room: Room) -> Bools:
    """(T + 1,): for each thing, whether it is or holds a wall. The last is for a ray that hits none."""

    def is_wall(thing: Placed) -> bool:
        if thing.part.category is not None or not len(thing.part.mesh.faces):
            return thing.part.category == WALL and bool(len(thing.part.mesh.faces))
        size = np.ptp(world_bounds(thing), axis=0)
        return bool(size[2] > TALL and size[:2].max() > LONG)

    return np.array([*map(is_wall, room.things), False])


def squareness(room: Room) -> float:
    """The heading, within an eighth of a turn of zero, to which most of the walls are square."""
    total = 0j
    for thing, is_wall in zip(room.things, walls_of(room), strict=False):
        if is_wall:
            x, y, _ = (thing.part.mesh.face_vectors @ thing.transform[:3, :3].T).T
            total += (np.hypot(x, y) * np.exp(4j * np.arctan2(y, x))).sum()
    return round(float(np.angle(total)) / 4, 6)


def faces_of(site: Site) -> Faces:
    grid, walls, scenery = site.plan.grid, walls_of(site.room), Scenery(site.room)
    windows = np.array([*(thing.part.category in ("window", "curtain") for thing in site.room.things), False])
    step = max(round(EVERY / grid.cell), 1)
    cells = site.indoors & (site.plan.high > 0.2) & (site.plan.high < SIGHT)
    starts = grid.places[::step, ::step][cells[::step, ::step]]
    origins, found = np.insert(starts, 2, site.room.floor + SOUGHT, axis=1), []
    for heading in squareness(site.room) + np.arange(4) * np.pi / 2:
        back = -ahead_of(heading)
        hits = cast(scenery, origins, np.tile(np.append(back, 0), (len(origins), 1)), SIGHT)
        if (glazed := windows[hits.thing]).any():
            below = origins[glazed] * (1, 1, 0) + (0, 0, site.room.floor + UNDER_A_SILL)
            under = cast(scenery, below, np.tile(np.append(back, 0), (len(below), 1)), SIGHT)
            hits.distance[glazed], hits.thing[glazed] = under.distance, under.thing
        seen = np.isfinite(hits.distance) & walls[hits.thing]
        places = starts[seen] + hits.distance[seen, None] * back
        cells = np.column_stack([places @ (back[1], -back[0]) / (step * grid.cell), places @ back / 0.3]) + 0.25
        first = np.unique(cells.round().astype(int), axis=0, return_index=True)[1]
        found.append((places[first], np.full(len(first), heading), hits.thing[seen][first]))
    return Faces(*map(np.concatenate, zip(*found, strict=True)))


def hang(site: Site, faces: Faces, part: Part, height: float, costs: Floats, reached: bool = True) -> Placed | None:
    """At the cheapest of the faces where bare wall is behind it, and, if it is `reached`, free floor before it."""
    (width, _, tall), outwards = np.ptp(part.mesh.bounds, axis=0), ahead_of(faces.headings)
    along, usable = ahead_of(faces.headings + np.pi / 2), np.isfinite(costs)
    if reached:
        stands = faces.places + STANDING * outwards + np.multiply.outer([-0.3, 0, 0.3], width * along)
        usable &= site.among(site.walkable(), stands).all(axis=0)
    order = np.flatnonzero(usable)[np.argsort(costs[usable].round(6), kind="stable")][:MOST_FELT]
    scenery, walls = Scenery(site.room), walls_of(site.room)
    xs, zs = (_felt(size / 2) for size in (width, tall))
    x, z = (each.ravel() for each in np.meshgrid(xs, zs[zs + height > SKIRTING]))
    for n in order:
        origins = np.column_stack([faces.places[n] + FELT_FROM * outwards[n] + np.outer(x, along[n]), z + height])
        origins[:, 2] += site.room.floor
        hits = cast(scenery, origins, np.tile(np.append(-outwards[n], 0), (len(x), 1)), FELT_FROM + 0.3)
        if not (np.isfinite(hits.distance) & walls[hits.thing]).all():
            continue
        wall, slope = site.room.things[faces.walls[n]], float(np.polyfit(x, hits.distance, 1)[0])
        depths = hits.distance - slope * x
        if np.ptp(depths) > FLAT[wall.part.scanned or wall.part.category is None]:
            continue
        behind = (np.abs(x) <= width / 2 + 1e-6) & (np.abs(z) <= tall / 2 + 1e-6)
        foot = faces.places[n] + (FELT_FROM - depths[behind].min()) * outwards[n]
        return hung_at(site, part, Stance(foot, float(faces.headings[n] + np.arctan(slope))), height, wall, reached)
    return None


def _felt(half: float) -> Floats:
    """Across a thing from its middle, and a margin beyond."""
    return np.hstack([-half - MARGIN, np.linspace(-half, half, int(2 * half / PITCH) + 2), half + MARGIN])


def hung_at(site: Site, part: Part, foot: Stance, height: float, wall: Placed, reached: bool = True) -> Placed:
    """With its back over this place at the foot of a wall, and its middle at this height."""
    (low, high), out = part.mesh.bounds, ahead_of(foot.heading)
    position = np.append(foot.place + high[1] * out, site.room.floor + height - (low[2] + high[2]) / 2)
    thing = site.add(Placed(part, upright(position, foot.heading), wall.part.name))
    before = site.cells_in(thing.transform, np.array([(low[0] - MARGIN, -0.9), (high[0] + MARGIN, 0)]))
    site.low_only |= before
    if reached:
        site.kept |= before
        site.reserve(thing.part.name, Stance(foot.place + STANDING * out, foot.heading + np.pi))
    return thing
