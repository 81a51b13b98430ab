"""The floor as one walk finds it: its clearance with other people counted in, and the cheapest ways to its goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..errors import PiGraphError
from .clip import FPS
from .floor_plan import MOST_CELLS, FloorPlan
from .grid import Grid, grid_over
from .wayfinding import Ways, ways_to

NEARBY, QUICK = 2.0, 25_000  # m round the two ends, and the cells, in which a way is looked for first
TIGHT, SQUEEZE = 1.0, 0.75  # m from an end within which a walker may edge through; with this share of their clearance
INSIDE = 0.05  # m of clearance below which a place is in something
CRAMPED, BRUSHING, OFF_FLOOR = 1.5, 100.0, 2.0  # tolls: at the least clearance, for each metre less, and off the set
WHIM, PATCH = 0.08, 1.5  # the share by which noise changes the toll, in patches of this many metres
BODY = 0.3  # m round another person's place
LAGS, DRIFT = (0.3, 1.1), 0.08  # s behind a steady walk that someone who starts from rest is; and a share of its time
PASSING = 1.5  # m that a second earlier or later is worth
GLANCE = 4  # frames between the places of others that are looked at


@dataclass(frozen=True, eq=False)
class Leeway:
    """Arrays are (X, Y), over the grid."""

    plan: FloorPlan
    grid: Grid
    ends: Floats  # (2, 2): the start and the goal
    clearances: Floats
    whims: Floats | float = 1.0
    squeeze: float = 1.0

    def clearance(self, places: Floats) -> Floats:
        return self.grid.read(self.clearances, places)

    def needed(self, places: Floats) -> Floats:
        """The least clearance, or near an end that has less, about as much as that."""
        needed = np.full(places.shape[:-1], self.plan.least)
        for end, own in zip(self.ends, self.clearance(self.ends), strict=True):
            if own < self.plan.least + self.grid.cell or self.squeeze < 1:
                near = (
                    np.linalg.norm(places - end, axis=-1) < (TIGHT if own < self.plan.least else 0) + 2 * self.grid.cell
                )
                near |= (self.squeeze < 1) & (np.linalg.norm(places - end, axis=-1) < TIGHT)
                less = max(min(own - 0.75 * self.grid.cell, self.squeeze * self.plan.least), INSIDE / 2)
                needed[near] = np.minimum(needed[near], less)
        return needed

    @cached_property
    def open(self) -> Bools:
        cells: Bools = self.clearances >= self.needed(self.grid.places)
        return cells

    @cached_property
    def tolls(self) -> Floats:
        plan = self.plan
        cramped = ((plan.comfortable - self.clearances) / (plan.comfortable - plan.least)).clip(0, 1)
        tolls: Floats = self.whims + CRAMPED * cramped**2 + BRUSHING * (plan.least - self.clearances).clip(0)
        floored = plan.floored[plan.grid.cells_of(self.grid.places)]
        return tolls + OFF_FLOOR * ~floored if floored[self.grid.cells_of(self.ends)].all() else tolls

    @cached_property
    def ways(self) -> Ways:
        return ways_to(self.grid, np.where(self.open, self.tolls, np.inf), self.ends[1])

    @property
    def passable(self) -> bool:
        return bool(np.isfinite(self.ways.cost(self.ends[0])))

    def narrowest(self) -> Floats:
        """The worst place on the way that is least blocked."""
        way = ways_to(self.grid, self.tolls + BRUSHING * ~self.open, self.ends[1]).onwards(self.ends[0])
        place: Floats = way[(self.clearance(way) - self.needed(way)).argmin()]
        return place


def leeway_of(
    plan: FloorPlan, ends: Floats, speed: float, rng: np.random.Generator, noise: float, others: Sequence[Floats]
) -> Leeway:
    """One in which there is a way."""
    for name, end in zip(("start", "goal"), ends, strict=True):
        check_free(plan, end, name)
    near = grid_over(ends, NEARBY, plan.grid.cell, QUICK)
    whole = grid_over(np.vstack([ends - NEARBY, ends + NEARBY, plan.grid.bounds]), 0.0, plan.grid.cell, MOST_CELLS)
    alone = None
    for grid, squeeze in ((near, 1.0), (whole, 1.0), (whole, SQUEEZE)):
        leeway = Leeway(plan, grid, ends, plan.clearance(grid.places), _whims(grid, rng, noise), squeeze)
        if len(others) and (times := _times(leeway, speed)) is not None:
            alone = leeway
            leeway = replace(leeway, clearances=np.minimum(leeway.clearances, _from_others(grid, times, others)))
        if leeway.clearance(ends).min() >= INSIDE and leeway.passable and (grid is whole or not _cut_short(leeway)):
            return leeway
    place = leeway.narrowest()
    blocker = plan.blocker(place) if alone is None else "someone else"
    raise PiGraphError(
        f"There is no way to walk from {_said(ends[0])} to {_said(ends[1])}: {blocker} blocks it at {_said(place)}."
    )


def check_free(plan: FloorPlan, place: Floats, name: str) -> None:
    if not np.isfinite(place).all():
        raise PiGraphError(f"The {name} is not a finite place.")
    if plan.clearance(place) < INSIDE:
        off = plan.bounded and not plan.floored[plan.grid.cells_of(place)]
        where = "off the scanned floor" if off else f"in {plan.blocker(place)}"
        raise PiGraphError(f"There is no way to walk: the {name}, at {_said(place)}, is {where}.")


def _cut_short(leeway: Leeway) -> bool:
    """Whether a way beyond the grid might be much cheaper."""
    straight = np.linalg.norm(leeway.ends[1] - leeway.ends[0])
    return bool(leeway.ways.cost(leeway.ends[0]) > 1.5 * np.hypot(straight, 2 * NEARBY))


def _whims(grid: Grid, rng: np.random.Generator, noise: float) -> Floats:
    """So that between two ways that are about as long, chance decides."""
    patches = rng.normal(size=(np.multiply(grid.shape, grid.cell / PATCH)).astype(int) + 2)
    coarse = Grid(grid.origin, PATCH, (len(patches), len(patches.T)))
    whims: Floats = np.exp(noise * WHIM * coarse.read(patches, grid.places))
    return whims


def _times(leeway: Leeway, speed: float) -> Floats | None:
    """(X, Y): when a steady walk would get to each cell, or None if not to the goal."""
    ways = ways_to(leeway.grid, np.where(leeway.open, 1 / speed, np.inf), leeway.ends[0])
    return ways.costs if np.isfinite(ways.cost(leeway.ends[1])) else None


def _from_others(grid: Grid, times: Floats, others: Sequence[Floats]) -> Floats:
    """(X, Y): the clearance from wherever the others are at about the time at which the walker would be there."""
    known = ndimage.distance_transform_edt(np.isinf(times), return_distances=False, return_indices=True)
    times, nearest = times[tuple(known)], np.full(grid.shape, np.inf)
    early, late, reach = (1 - DRIFT) * times + LAGS[0], (1 + DRIFT) * times + LAGS[1], round(1.2 / grid.cell)
    early[times < LAGS[0]] = 0  # until then they stand at the start
    for track in others:
        frames = np.append(np.arange(0, len(track) - 1, GLANCE), len(track) - 1)
        for frame, x, y in zip(frames, *grid.cells_of(track[frames]), strict=True):
            near = np.s_[max(x - reach, 0) : x + reach, max(y - reach, 0) : y + reach]
            ways = grid.places[near] - track[frame]
            off = np.maximum(frame / FPS - late[near], (early[near] - frame / FPS) * (frame < len(track) - 1)).clip(0)
            nearest[near] = np.minimum(
                nearest[near], np.sqrt(ways[..., 0] ** 2 + ways[..., 1] ** 2 + (PASSING * off) ** 2)
            )
    clearances: Floats = np.maximum(nearest - BODY, 0.0)
    return clearances


def _said(place: Floats) -> str:
    return f"({place[0]:.1f}, {place[1]:.1f})"
