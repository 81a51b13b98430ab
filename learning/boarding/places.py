"""Where to stand to reach something, where to set it down, and which of several places is soonest got to."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Bools, Floats, unit
from ..errors import PiGraphError
from ..geometry.rays import cast
from ..geometry.room import Placed
from ..geometry.scenery import UP, Scenery, world_bounds
from ..geometry.transforms import wrapped
from ..gestures.places import arm_length
from ..locomotion.behaviours import WALK
from ..locomotion.cost_maps import FEWEST, cost_map
from ..locomotion.floor_plan import FloorPlan
from ..locomotion.stance import Stance, ahead_of, heading_along
from ..locomotion.synthesis import Walker
from ..manipulation.things import box_of
from ..progress import finish
from ..recognition.shapes import is_seat
from ..starter import starter_gaits
from .company import Company, Player
from .items import Item

RANGES, BEARINGS = np.arange(0.7, 1.75, 0.05), np.radians(np.arange(0, 360, 7.5))  # arm lengths to what is reached
NEAREST, FURTHEST, SEATED = 0.5, 1.5, 2.0  # arm lengths, level, from the hips: standing, and leaning from a seat
BOXED_IN, BOXED_ASIDE = (
    0.25,
    np.radians(12),
)  # arm lengths and radians further, for someone who stands between their chair and the table
ASIDE, BEFORE = np.radians([50, 12])  # to which one reaches without turning; and where a thing is best
TOES, OFF_THE_FLOOR = 0.125, 0.3  # of their height from the hips to furniture; and m from where one can walk
HAND_ROOM = 0.14  # m round a hand that hangs
TURNING = 0.29  # of their height from a wall, to turn away from it again
ELBOW_ROOM, CROWDED = 0.62, 0.95  # m from someone else, that are needed and that are liked
PER_ARM, PER_METRE, ASKEW = 3.0, 0.25, np.radians(14)  # costs; and off a fixture's front, at most
# Shares of their height: of a point for which one begins to bend, and bends fully; of the head over it, and ahead.
LOW, BOWED, CROWN, PER_BUMP = (0.62, 0.4), (0.16, 0.24, 0.32), 0.43, 20.0  # and the cost of a metre too few
SWINGING = 0.32  # arm lengths further off, for a door to pass
HEIGHTS, GRAIN, MARGIN, ROOMY = (0.3, 1.2), 0.04, 0.02, 0.06  # m: of tops, between the places tried, and round a thing
ABOVE, FINE, GOLDEN = 0.45, 0.03, 2.39996  # m from which a top is looked at, and between rays; radians of their spiral


def in_reach(player: Player, points: Floats) -> Bools:
    """(N,): from where they are."""
    here, length = player.reel.stance, arm_length(player.character)
    ranges = np.linalg.norm(points[:, :2] - here.place, axis=1) / length
    ahead = np.abs(wrapped(heading_along(points[:, :2] - here.place) - here.heading)) < ASIDE + BOXED_ASIDE * bool(
        player.rest
    )
    near: Bools = (
        ahead & (ranges > NEAREST) & (ranges < (FURTHEST + BOXED_IN * bool(player.rest) if player.upright else SEATED))
    )
    return near


def stances_for(company: Company, player: Player, points: Floats, item: Item | None = None) -> list[Stance]:
    """From which the first point is reached, and the others too if they can be; the best first."""
    plan, length, front = company.plan(player), arm_length(player.character), front_of(item)
    ranges, bearings = (each.ravel() for each in np.meshgrid(RANGES, BEARINGS + (front or 0)))
    places = points[0, :2] - length * ranges[:, None] * ahead_of(bearings)
    near = points[np.linalg.norm((points - points[0])[:, :2], axis=1) < 1.2 * length]
    spans = np.linalg.norm(near[:, :2] - places[:, None], axis=2).max(axis=1) / length
    ways = unit(near[:, :2] - places[:, None]).mean(axis=1)
    headings = heading_along(ways) + BEFORE * (1 if player.free[:1] == ["r"] else -1) * (len(near) == 1)
    gaps = np.minimum(plan.grid.read(plan.low, places), plan.grid.read(plan.high, places))
    floor = KDTree(plan.grid.places[plan.reachable(company.setting.entrance.inside.place)])
    swings = bool(item and item.prop.hinge and item.prop.button is None and not item.can_be())
    fine = (gaps > TOES * player.character.height + SWINGING * length * swings) & _open(
        company, player, places, points[0]
    )
    pressed = item is not None and item.handled.part.category == "lightswitch"
    walled = pressed & (plan.grid.read(plan.high, places) < TURNING * player.character.height)
    fine &= floor.query(places)[0] < OFF_THE_FLOOR if plan.bounded or company.room.things else True
    costs = PER_ARM * (spans.clip(0.85) + 3 * (spans - FURTHEST).clip(0) + walled)
    if front is not None:
        off = wrapped(bearings - front + BEFORE * (1 if swings else -1) * (1 if player.free[:1] == ["l"] else -1))
        costs, headings = costs + (off / ASKEW) ** 2, np.full(len(places), front)
    hands = places + np.multiply.outer((-1, 1), plan.girth.arms * ahead_of(headings + np.pi / 2))
    costs += 2 * PER_ARM * (1 - plan.grid.read(plan.high, hands).min(axis=0) / HAND_ROOM).clip(0)
    if not pressed:  # what is carried goes ahead of them
        origins = np.insert(hands.reshape(-1, 2), 2, company.room.floor + 0.7 * player.character.height, axis=1)
        ahead = np.tile(np.insert(ahead_of(headings), 2, 0, axis=1), (2, 1))
        walls = cast(company.scenery, origins, ahead, 1.15 * length).distance.reshape(2, -1)
        costs += 2 * PER_ARM * np.isfinite(walls).any(axis=0)
    costs += PER_BUMP * _bumps(company, player, places, points[0], item)
    if item and item.prop.leaf and swings:
        fine &= length * ranges > np.ptp(item.prop.leaf.mesh.bounds[:, 0]) + TOES * player.character.height
    if player.reel.pieces:
        costs += PER_METRE * np.linalg.norm(places - player.reel.stance.place, axis=1)
    people = np.linalg.norm(places[:, None] - company.taken(player), axis=2).min(axis=1, initial=np.inf)
    costs = np.where(fine, costs + PER_ARM * (CROWDED - people).clip(0) + 10 * (people < ELBOW_ROOM), np.inf)
    stances = list[Stance]()
    while np.isfinite(costs).any() and len(stances) < 3:
        stances.append(Stance(places[best := int(costs.argmin())], float(headings[best])))
        costs[np.linalg.norm(places - places[best], axis=1) < 0.3] = np.inf
    if not stances:
        raise PiGraphError(f"There is no place to stand from which to reach {f'the {item.noun}' if item else 'it'}.")
    return stances


def _bumps(company: Company, player: Player, places: Floats, point: Floats, item: Item | None) -> Floats:
    """(N,): m by which the head of someone who bends for a low point would go into what stands over it."""
    height, fixed = player.character.height, [item.placed] if item and not item.can_be() else []
    low = np.clip((LOW[0] - (point[2] - company.room.floor) / height) / (LOW[0] - LOW[1]), 0, 1)
    ways = np.tile(np.insert(unit(point[:2] - places), 2, 0, axis=1), (len(BOWED), 1))
    origins = np.vstack([np.insert(places, 2, point[2] + rise * height, axis=1) for rise in BOWED])
    spans = cast(Scenery(company.room.having(*fixed)), origins, ways, CROWN * height).distance
    return np.asarray((low * CROWN * height - spans.reshape(len(BOWED), -1).min(axis=0)).clip(0))


def front_of(item: Item | None) -> float | None:
    """The heading of someone who faces it, if it has a side to be worked from."""
    if item is None or not (item.prop.hinge or item.handled.part.category in ("lightswitch", "book")):
        return None
    return item.placed.heading + np.pi


def _open(company: Company, player: Player, places: Floats, point: Floats) -> Bools:
    """Whether nothing stands between the chest and the air over the point, as a wall would."""
    chests = np.column_stack([places, np.full(len(places), company.room.floor + 0.75 * player.character.height)])
    lines = point + 0.1 * UP - chests
    clear: Bools = cast(company.scenery, chests, unit(lines), 2.0).distance > np.linalg.norm(lines, axis=1) - 0.15
    return clear


def resting_places(company: Company, item: Item, on: Placed | None) -> Floats:
    """(N, 3): level, free and large enough for it, on that thing or else on any top that is no seat."""
    room = company.room.having(*(other.placed for other in company.resting if other is not item))
    scenery, floor = Scenery(room), company.room.floor
    tops = (
        [on] if on else [t for t in company.room.things if not is_seat(t.part.category) and t.part.category != "wall"]
    )
    grids = [np.zeros((0, 3))]
    for low, high in (box for box in map(world_bounds, tops) if on or box[1, 2] > floor + HEIGHTS[0]):
        step = max(GRAIN, float(np.sqrt(np.prod((high - low)[:2]) / 4000)))
        grid = np.mgrid[low[0] : high[0] : step, low[1] : high[1] : step].reshape(2, -1).T
        grids.append(np.column_stack([grid, np.full(len(grid), min(high[2] + ABOVE, floor + HEIGHTS[1] + 0.1))]))
    points = np.vstack(grids)
    hits = cast(scenery, points, np.tile(-UP, (len(points), 1)), 3.0)
    points[:, 2] -= hits.distance.clip(max=3.0)
    numbers = [room.things.index(top) for top in tops if top in room.things]
    points = points[np.isin(hits.thing, numbers) & (bool(on) | (points[:, 2] > floor + HEIGHTS[0]))]
    radius = 0.9 * float(np.linalg.norm(np.ptp(box_of(item.prop, item.state)[:, :2], axis=0))) / 2
    give = 0.02 if (on and is_seat(on.part.category)) or any(top.part.scanned for top in tops) else 0.004
    ring = ahead_of(BEARINGS[::4])
    turns = np.arange(count := round(np.pi * ((radius + MARGIN) / FINE) ** 2)) + 0.5
    disc = (radius + MARGIN) * np.sqrt(turns / count)[:, None] * ahead_of(GOLDEN * turns)
    for around, lower in ((ring * (radius + MARGIN), give), (ring * (radius + ROOMY), np.inf), (disc, give)):
        origins = (points[:, None] + np.insert(around, 2, ABOVE, axis=1)).reshape(-1, 3)
        drops = cast(scenery, origins, np.tile(-UP, (len(origins), 1)), 3.0).distance.reshape(-1, len(around)) - ABOVE
        points = points[((drops > -give) & (drops <= lower)).all(axis=1)]
    return points


def handiest(company: Company, player: Player, points: Floats, side: str) -> Floats:
    """Of these places to set something down: before that hand if any is, and else the one that is soonest got to."""
    here, length, plan = player.reel.stance, arm_length(player.character), company.plan(player)
    if (near := in_reach(player, points)).any():
        wanted = here.place + 0.95 * length * ahead_of(here.heading + 2 * BEFORE * (1 if side == "l" else -1))
        return np.asarray(points[near][np.linalg.norm(points[near, :2] - wanted, axis=1).argmin()])
    floor = plan.grid.places[plan.reachable(here.place)]
    gaps, nearest = KDTree(floor).query(points[:, :2])
    if not (fine := gaps < FURTHEST * length).any():
        raise PiGraphError("There is no free top within reach of the floor to set it on.")
    seconds = seconds_to(plan, player.reel.stance, player, floor[nearest[fine]], company.rng("costs"))
    return np.asarray(points[fine][(seconds + 2 * PER_ARM * np.abs(gaps[fine] - 0.75 * length)).argmin()])


def seconds_to(plan: FloorPlan, start: Stance, player: Player, places: Floats, rng: np.random.Generator) -> Floats:
    """(N,): by a cost map, to the free floor nearest to each place (N, 2)."""
    floor = plan.grid.places[plan.reachable(start.place)]
    tree = KDTree(floor)
    start, walker = Stance(floor[tree.query(start.place)[1]], start.heading), Walker(starter_gaits(), player.character)
    try:
        costs = finish(cost_map(walker, WALK, plan, start, rng, exemplars=FEWEST))
    except PiGraphError:  # the floor is too small to walk on, and so all of it is near
        return np.asarray(np.linalg.norm(places - start.place, axis=1))
    mapped = costs.grid.places[np.isfinite(costs.seconds)]
    gaps, nearest = KDTree(mapped).query(places)
    return np.asarray(costs.seconds_to(mapped[nearest]) + gaps)
