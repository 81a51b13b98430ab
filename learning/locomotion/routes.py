"""The route of one walk: steered as people steer, towards what they can see of the planner's way, and then faired."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from ..geometry.transforms import wrapped
from .clip import FPS
from .fairing import Berth, curvatures, faired, lengths_along, spaced
from .floor_plan import FloorPlan
from .leeway import BODY, LAGS, Leeway, leeway_of
from .stance import Stance, ahead_of, heading_along
from .steering import Pilot, Steering, steering_of

SPACING = 0.04  # m between the points of a route
SPEEDS, RADII = (1.4, 2.8), (0.5, 1.25)  # m/s of a walk and of a run, and m of their tightest bends
LEAVING, ARRIVING = np.radians(60), np.radians(100)  # off the way, within which a heading is curved from, or into
DETOUR = 0.6  # radii that curving into the last heading may add
STRIDE, LONGEST_TICK = 0.08, 0.06  # m and s of one step of the steering
LOOKS, SIGHTS = 3, 14  # steps between looks for the furthest visible point of the way, and the points tried
FAN, RANGE = np.radians(np.linspace(-50, 50, 21)), np.arange(0.1, 3.0, 0.08)  # where obstacles are looked for
HOMING = 0.6  # m from the goal, from where on the planner's way is taken
ASTRAY, GUIDED = 4, 8  # steps that lead no nearer, after which the planner leads for so many cells
SLACK = 0.004  # m of clearance that reading between cells may lose


def route(
    plan: FloorPlan,
    start: Stance,
    goal: Stance,
    speed: float,
    rng: np.random.Generator,
    steering: str = "human",
    noise: float = 1.0,
    others: Sequence[Floats] = (),
) -> Floats:
    """(N, 2), from the one place exactly to the other. A heading is kept to where that is easy; NaN is any.

    `speed` is in m/s. Each of `others` is someone's places (T, 2) at FPS from now on; they stay at the last.
    """
    parameters, ends = steering_of(steering), np.array([start.place, goal.place], float)
    if not (np.isfinite(ends).all() and 0 < speed < np.inf and 0 <= noise < np.inf):
        raise PiGraphError("A route needs finite places, a speed above zero, and noise that is not negative.")
    if np.linalg.norm(ends[1] - ends[0]) < 2 * SPACING:
        return ends
    leeway = leeway_of(plan, ends, speed, rng, noise, [track for track in others if len(track)])
    way = np.vstack([ends[0], leeway.ways.onwards(ends[0])[1:-1], ends[1]])
    leaving = _if_within(start.heading, _sighted(leeway, ends[0]) - ends[0], LEAVING)
    berth = Berth(leeway.clearance, plan.least, plan.comfortable, float(np.interp(speed, SPEEDS, RADII)))
    found = []
    for rough in (_steered(leeway, parameters, leaving, speed, rng, noise), way):
        for points in _fairings(rough, berth, leaving, goal.heading):
            fine = spaced(points, SPACING, curved=True)
            known = not leeway.grid.beyond(fine).any()  # past its rim, the leeway sees no walls
            if known and (leeway.clearance(fine) >= leeway.needed(fine) - SLACK).all():
                found.append((float(np.abs(curvatures(points)).max()) * berth.radius, fine))
                if found[-1][0] < 1.1:
                    return fine
    # No bend is as wide as wished here: the first that is nearly as good as the best.
    gentlest = min((bend for bend, _ in found), default=0.0)
    return next((fine for bend, fine in found if bend <= 1.15 * gentlest), spaced(way, SPACING))


def wait_for(plan: FloorPlan, points: Floats, speed: float, others: Sequence[Floats]) -> float:
    """To give way: the least seconds to wait at the start of a route, after which it meets none of the others.

    It is infinite if no wait helps, as when one of them stays on the route. Then ask `route` for a way round them.
    """
    lengths, tracks = lengths_along(points), [track for track in others if len(track)]
    settled = max((len(track) for track in tracks), default=0) / FPS  # from then on, nothing changes
    times = np.arange(0, settled + lengths[-1] / speed + LAGS[1] + 0.2, 0.1)
    theirs = [track[np.minimum(times * FPS, len(track) - 1).astype(int)] for track in tracks]
    # People who stand close together at either end have to be that close.
    gaps = [
        min(plan.least + BODY, *np.linalg.norm(track[[0, -1]] - points[[0, -1]], axis=1) - SPACING) for track in tracks
    ]
    for wait in np.arange(0, settled + 0.2, 0.2):
        gone = speed * (times - wait - np.linspace(*LAGS, 3)[:, None])
        own = np.stack([np.interp(gone, lengths, column) for column in points.T], axis=-1)
        if all(np.linalg.norm(own - track, axis=-1).min() >= gap for track, gap in zip(theirs, gaps, strict=True)):
            return float(wait)
    return np.inf


def _if_within(heading: float, way: Floats, angle: float) -> float:
    return heading if abs(wrapped(heading - heading_along(way))) <= angle else np.nan


def _fairings(rough: Floats, berth: Berth, leaving: float, heading: float) -> Iterator[Floats]:
    """With both headings, with the first, and with none."""
    plain = faired(rough, berth, leaving)
    if not np.isnan(_if_within(heading, plain[-1] - plain[-4], ARRIVING)):
        curved = faired(plain, berth, leaving, heading)
        if lengths_along(curved)[-1] < lengths_along(plain)[-1] + DETOUR * berth.radius:
            yield curved
    yield plain
    if not np.isnan(leaving):
        yield faired(rough, berth)


def _sighted(leeway: Leeway, place: Floats) -> Floats:
    """The furthest point of the way from here to which the straight line is about as roomy as the way itself."""
    way = np.vstack([leeway.ways.onwards(place), leeway.ends[1]])
    tried = np.unique(np.geomspace(min(4, len(way) - 1), len(way) - 1, SIGHTS).round().astype(int))
    wanted = np.minimum.accumulate(leeway.clearances[leeway.grid.cells_of(way)].clip(0, leeway.plan.comfortable))[tried]
    lines = place + np.linspace(0, 1, len(way) + 1)[1:, None, None] * (way[tried] - place)
    clear = leeway.clearances[leeway.grid.cells_of(lines)].min(axis=0) > wanted - leeway.grid.cell
    point: Floats = way[tried[np.flatnonzero(clear).max(initial=0)]]
    return point


def _push(leeway: Leeway, pilot: Pilot, aim: Floats) -> float:
    """What stands on each side of the line to the aim acts as one point obstacle: the one of it that repels most."""
    rays = pilot.place + RANGE[:, None] * ahead_of(pilot.heading + FAN)[:, None]
    hits = ~leeway.open[leeway.grid.cells_of(rays)] & (np.linalg.norm(aim - pilot.place) > RANGE)
    points = rays[np.arange(len(FAN)), hits.argmax(axis=1)][hits.any(axis=1)]
    pushes, (x, y) = pilot.pushes(points), aim - pilot.place
    on_the_left = (points - pilot.place) @ (-y, x) > 0
    return float(pushes[on_the_left].min(initial=0) + pushes[~on_the_left].max(initial=0))


def _steered(
    leeway: Leeway, steering: Steering, heading: float, speed: float, rng: np.random.Generator, noise: float
) -> Floats:
    """Where steering would hit something or lead no nearer, the planner leads for a little, so it always arrives."""
    start, goal = leeway.ends
    aim, places = _sighted(leeway, start), [start]
    pilot = Pilot(
        steering, start, float(heading_along(aim - start)) if np.isnan(heading) else heading, speed, rng, noise
    )
    tick, best, kept = min(STRIDE / speed, LONGEST_TICK), leeway.ways.cost(start), 1
    patience = ASTRAY * STRIDE / (speed * tick)
    while len(leeway.ways.onwards(pilot.place, near := round(HOMING / leeway.grid.cell) + 2)) == near:
        if len(places) % LOOKS == 0:
            aim = _sighted(leeway, pilot.place)
        pilot.advance(pilot.pull(aim) + _push(leeway, pilot, aim), tick)
        places.append(pilot.place)
        if (cost := leeway.ways.cost(pilot.place)) < best:
            best, kept = cost, len(places)
        elif np.isinf(cost) or len(places) > kept + patience:
            places[kept:] = leeway.ways.onwards(places[kept - 1], GUIDED)[1:]
            aim, pilot.place, pilot.turning = _sighted(leeway, places[-1]), places[-1], 0.0
            pilot.heading, best, kept = (
                float(heading_along(aim - pilot.place)),
                leeway.ways.cost(places[-1]),
                len(places),
            )
    return np.vstack([*places, *leeway.ways.onwards(pilot.place)[2:-2], goal])
