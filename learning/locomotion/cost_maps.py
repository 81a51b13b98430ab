"""The physical capability model of Sukthankar et al. (2004): how long it takes an agent to get to each place."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..body.character import Character
from ..errors import PiGraphError
from ..geometry.transforms import wrapped
from .floor_plan import FloorPlan
from .grid import Grid, grid_over
from .leeway import INSIDE, TIGHT, Leeway, check_free
from .routes import LEAVING
from .scouting import PATCH, Stops, Terrain, scouted
from .stance import Stance, heading_along
from .stepping import seconds_to
from .strides import scales_of, strides_of
from .synthesis import LEANING, SHUFFLE, Walker
from .wayfinding import ways_to

REACH, MARGIN, MOST_CELLS = 6.0, 2.0, 60_000  # m round the start on open floor, and round places that are asked for
SQUEEZING = 200.0  # the toll where there is less than the least clearance, which only the end of a way pays
SETTING_OFF = 1.0  # m over which the direction in which a way leaves is taken
WARY = 2.0  # the cost to a scout of a metre at a toll of one more
GRAZING = 0.06  # m of clearance that a scout may lack, since a route is faired and a scout's path is not
BLENDING = 0.25  # m over which the times of neighbouring patches are averaged
ANGLES = np.radians(np.arange(-180, 181, 15))


@dataclass(frozen=True, eq=False)
class CostMap:
    """From standing at the start to standing at each cell. Arrays are (X, Y), and infinite where there is no way."""

    plan: FloorPlan
    grid: Grid
    start: Stance
    behaviour: str
    seconds: Floats
    distances: Floats  # m of the shortest way round the obstacles: the plain distance map
    headings: Floats  # with which they arrive

    def seconds_to(self, places: Floats) -> Floats:
        """(...): for places (..., 2). It is infinite off the map too."""
        return self._at(self.seconds, places)

    def distance_to(self, places: Floats) -> Floats:
        return self._at(self.distances, places)

    def arrival(self, place: Floats) -> Stance:
        return Stance(place, float(self.headings[self.grid.cells_of(place)]))

    def _at(self, values: Floats, places: Floats) -> Floats:
        return np.where(self.grid.beyond(places) < self.grid.cell, values[self.grid.cells_of(places)], np.inf)


def cost_map(
    walker: Walker, behaviour: str, plan: FloorPlan, start: Stance, rng: np.random.Generator, over: Floats | None = None
) -> CostMap:
    """It covers the places `over` (N, 2), or else a scanned floor, or else REACH round the start."""
    check_free(plan, start.place, "start")
    if not np.isfinite(start.heading) or (over is not None and not np.isfinite(over).all()):
        raise PiGraphError("A cost map needs a finite heading and finite places.")
    strides, (size, slowness) = (
        strides_of(walker.graph, behaviour),
        scales_of(walker.graph, walker.character, walker.speed),
    )
    grid = _grid_for(plan, start.place, over)
    leeway = Leeway(plan, grid, np.array([start.place] * 2), plan.clearance(grid.places))
    squeezes = np.where(leeway.open, 0, np.where(leeway.clearances < plan.least / 2 + INSIDE, np.inf, SQUEEZING))
    ways, shortest = (ways_to(grid, tolls + squeezes, start.place) for tolls in (leeway.tolls, 1.0))
    reached, lengths = ways.summed(1.0 * ~leeway.open) < TIGHT, ways.summed()
    leaving = heading_along(ways.first_among(lengths <= SETTING_OFF) - start.place)
    outwards = _outwards(np.where(reached, lengths, np.inf))
    askew = wrapped(leaving - strides.bearing - start.heading)
    allowed = reached & (leeway.clearances >= leeway.needed(grid.places) - GRAZING)
    tolls = np.pad(np.where(allowed, WARY * (leeway.tolls - 1), np.inf)[1:-1, 1:-1], 1, constant_values=np.inf)
    turns = _turns(walker.character) / (walker.speed * walker.graph.speed)
    terrain = Terrain(
        lambda places: tolls[grid.cells_of(start.place + size * places)],
        lambda places: outwards[grid.cells_of(start.place + size * places)],
        lambda angles: np.where(np.abs(angles) > LEANING, np.interp(angles, ANGLES, turns), 0) / slowness,
    )
    # As a route does, they curve away from their heading where that is near the way, and else first turn on the spot.
    turned = np.abs(askew) > LEAVING
    angles = askew[reached & turned & (lengths > SETTING_OFF / 2) & (lengths < 1.5 * SETTING_OFF)]
    starts = np.c_[angles, terrain.turning(angles - np.sign(angles) * LEANING / 2), np.ones(len(angles))]
    starts = np.vstack([starts, np.zeros((len(starts) // 2 + 1, 3))]) + np.array(
        [start.heading + strides.bearing, 0, 0]
    )
    stops = scouted(strides, terrain, starts, rng)
    stops = stops._replace(places=start.place + size * stops.places, seconds=slowness * stops.seconds)
    steady = np.where(reached, lengths, 0) * slowness / (size * strides.pace)
    seconds = steady + np.where(
        turned, *(_delays(grid, stops, team, steady, reached & (turned == team)) for team in (1, 0))
    )
    near = lengths < SHUFFLE * walker.character.skeleton.leg_length
    facings = np.where(lengths > SHUFFLE / 2, outwards - strides.bearing, start.heading)
    seconds[near] = _stepping(walker, start, grid.places[near], facings[near])
    distances = np.where(reached, shortest.summed(), np.inf)
    return CostMap(plan, grid, start, behaviour, np.where(reached, seconds, np.inf), distances, facings)


def _grid_for(plan: FloorPlan, start: Floats, over: Floats | None) -> Grid:
    if plan.bounded:
        return grid_over(plan.grid.places[plan.floored], 2 * plan.grid.cell, plan.grid.cell, MOST_CELLS)
    if over is None:
        return grid_over(start[None], REACH, plan.grid.cell, MOST_CELLS)
    return grid_over(np.vstack([start, over, plan.standing]), MARGIN, plan.grid.cell, MOST_CELLS)


def _outwards(lengths: Floats) -> Floats:
    """(X, Y): the heading in which the lengths grow."""
    known = np.where(np.isfinite(lengths), lengths, np.nan)
    slopes = [ndimage.gaussian_filter(np.nan_to_num(slope), 2.0) for slope in np.gradient(known)]
    return heading_along(np.stack(slopes, axis=-1))


@lru_cache(maxsize=8)
def _turns(character: Character) -> Floats:
    """The seconds of a turn on the spot by each of ANGLES."""
    here = Stance(np.zeros(2), 0.0)
    return np.array([seconds_to(character, here, here._replace(heading=angle)) for angle in ANGLES])


def _stepping(walker: Walker, start: Stance, places: Floats, headings: Floats) -> Floats:
    """So near, the synthesis takes single steps. One place is planned for each half patch."""
    _, firsts, which = np.unique(np.round(2 * places / PATCH), axis=0, return_index=True, return_inverse=True)
    seconds = np.array([seconds_to(walker.character, start, Stance(places[n], headings[n])) for n in firsts])
    stepped: Floats = seconds[which.ravel()] / (walker.speed * walker.graph.speed)
    return stepped


def _delays(grid: Grid, stops: Stops, team: int, steady: Floats, cells: Bools) -> Floats:
    """(X, Y): by how much the cheapest stop of each patch is later than a steady pace; smoothed, and spread to all."""
    at = grid.cells_of(stops.places)
    own = np.flatnonzero((stops.teams == team) & cells[at])
    if not len(own):
        return (
            np.zeros(grid.shape)
            if not len(stops.places)
            else np.full(grid.shape, np.median(stops.seconds - steady[at]))
        )
    own = own[np.argsort(stops.costs[own], kind="stable")]
    own = own[np.unique(np.floor(stops.places[own] / PATCH) @ (2**20, 1), return_index=True)[1]]
    sums, counts, at = np.zeros(grid.shape), np.zeros(grid.shape), (at[0][own], at[1][own])
    sums[at], counts[at] = stops.seconds[own] - steady[at], 1
    sums, counts = (ndimage.gaussian_filter(each, BLENDING / grid.cell, truncate=2.5) for each in (sums, counts))
    nearest = tuple(ndimage.distance_transform_edt(counts == 0, return_distances=False, return_indices=True))
    delays: Floats = sums[nearest] / counts[nearest]
    return delays
