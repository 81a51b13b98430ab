"""The physical capability model of Sukthankar et al. (2004): how long it takes an agent to get to each place."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..errors import PiGraphError
from ..geometry.transforms import wrapped
from ..progress import Progress, Steps
from .floor_plan import FloorPlan
from .grid import Grid
from .kriging import kriged
from .leeway import check_free
from .outlook import Outlook, grid_for, outlook_from
from .routes import LEAVING
from .scouting import scattered, scouted
from .stance import Stance
from .stepping import seconds_to
from .strides import strides_of
from .synthesis import SHUFFLE, Walker

EXEMPLARS, FEWEST, MOST = 32, 8, 400
NEARBY, STEP, ASKEW = 1.5, 1.0, 0.5  # within which ways are alike: m between their ends, m of length, and radians
UNLIKE = 3.0  # times that, is a way that begins with a turn on the spot from one that does not
PATCH = 0.1  # m; for places that are stepped to, one is planned in each such square


@dataclass(frozen=True, eq=False)
class CostMap:
    """From standing at the start to standing at each cell. Arrays are (X, Y), and infinite where there is no way."""

    grid: Grid
    start: Stance
    behaviour: str
    seconds: Floats
    distances: Floats  # m of the shortest way round the obstacles: the plain distance map
    error: float  # the mean share by which it would miss an exemplar that it had not seen
    shown: float  # the share of the exemplars that had room to get into the behaviour

    def seconds_to(self, places: Floats) -> Floats:
        """(...): for places (..., 2). It is infinite off the map too."""
        return self._at(self.seconds, places)

    def distance_to(self, places: Floats) -> Floats:
        return self._at(self.distances, places)

    def _at(self, values: Floats, places: Floats) -> Floats:
        return np.where(self.grid.beyond(places) < self.grid.cell, values[self.grid.cells_of(places)], np.inf)


def cost_map(
    walker: Walker,
    behaviour: str,
    plan: FloorPlan,
    start: Stance,
    rng: np.random.Generator,
    grid: Grid | None = None,
    exemplars: int = EXEMPLARS,
) -> Steps[CostMap]:
    """From exemplars that end at random places. With no grid, it covers a scan's floor or else that round the start."""
    check_free(plan, start.place, "start")
    if not np.isfinite(start.heading):
        raise PiGraphError("A cost map needs a finite heading to start from.")
    if not FEWEST <= exemplars <= MOST:
        raise PiGraphError(f"A cost map takes {FEWEST} to {MOST} exemplars, and not {exemplars}.")
    bearing = strides_of(walker.graph, behaviour).bearing
    outlook = outlook_from(plan, grid or grid_for(plan, start.place[None]), start.place)
    near = outlook.reached & (outlook.lengths < SHUFFLE * walker.character.skeleton.leg_length)
    far, seconds = outlook.reached & ~near, np.full(near.shape, np.inf)
    trends, spaces = _likenesses(outlook, far, start.heading + bearing)
    roomy, found = np.flatnonzero(outlook.roomy[far]), {}
    for number, row in enumerate(roomy[scattered(np.hstack(spaces[:2])[roomy], exemplars, rng)]):
        yield Progress(number / exemplars, f"exemplar {number + 1} of {exemplars}")
        with contextlib.suppress(PiGraphError):  # a gap that is open in this grid may be shut in a route's finer one
            found[row] = scouted(walker, behaviour, plan, start, outlook.grid.places[far][row], rng)
    if len(found) < FEWEST / 2:
        raise PiGraphError(f"There is no room to {behaviour} from there: {plan.blocker(start.place)} is in the way.")
    true = np.array([each.seconds for each in found.values()])
    spread, unseen = kriged(trends, spaces, np.array(list(found)), true)
    seconds[near] = _stepping(walker, start, outlook, near, bearing)
    seconds[far] = np.maximum(spread, true.min() / 2)
    distances = np.where(outlook.reached, outlook.distances, np.inf)
    error, shown = np.abs(unseen / true - 1).mean(), np.mean([each.shows for each in found.values()])
    return CostMap(outlook.grid, start, behaviour, seconds, distances, float(error), float(shown))


def _likenesses(outlook: Outlook, cells: Bools, heading: float) -> tuple[Floats, list[Floats]]:
    """For `kriged`: what the time grows with; and ways that are as long, that end as near, and that have one shape."""
    lengths, bends = outlook.lengths[cells], outlook.bends[cells]
    askew = np.abs(wrapped(outlook.leaving[cells] - heading))
    # A route curves away from a heading that is near its way. From any other, they first turn on the spot.
    turned = askew > LEAVING
    curved, kinds = askew * ~turned, UNLIKE * turned
    return np.c_[np.ones(len(lengths)), lengths, turned, askew * turned, curved**2, bends], [
        np.c_[lengths / STEP, kinds],
        np.c_[outlook.grid.places[cells] / NEARBY, kinds],
        np.c_[lengths / (2 * STEP), curved / ASKEW, bends / ASKEW, kinds],
    ]


def _stepping(walker: Walker, start: Stance, outlook: Outlook, cells: Bools, bearing: float) -> Floats:
    """So near, the synthesis takes single steps, which need no search."""
    places = outlook.grid.places[cells]
    headings = np.where(outlook.lengths > SHUFFLE / 2, outlook.leaving - bearing, start.heading)[cells]
    _, firsts, which = np.unique(np.round(places / PATCH), axis=0, return_index=True, return_inverse=True)
    seconds = np.array([seconds_to(walker.character, start, Stance(places[n], headings[n])) for n in firsts])
    stepped: Floats = seconds[which.ravel()] / (walker.speed * walker.graph.speed)
    return stepped
