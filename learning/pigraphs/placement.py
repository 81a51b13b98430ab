"""Where on, or at, an object a posture fits.

The solver only moves a limb a little, and never through a surface. So this search also tries the trunk and each leg
in a few ways at each place, and hands the solver the best.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..body import joints, regions
from ..body.character import Character
from ..body.pose import Pose
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.free_space import free_place
from ..geometry.room import PERSON
from ..geometry.scenery import UP, give_of, world_bounds
from ..geometry.transforms import about_z, to_world, wrapped
from .clearance import crowding, limb_changes, limb_costs, overhang
from .place_prior import learned_heading, looking_away, out_of_reach, unlikeness
from .posture import Posture
from .search import PATCH, Search
from .setting import Setting
from .spots import middle_of

GRID = 0.035  # m between the places tried
AROUND = 2.0  # m of floor that are searched round an object
LIKELY, CLEAR = 160, 22  # places kept for their position, and then for room at the hips
NARROWING = 6.0  # how much more a miss to the side counts when choosing those
MOVED_ALONG = 0.9  # of the cost of a miss to the side that is waived for making room for someone
WHIM = 1.6  # standard deviations: the furthest that a take strays from the mean spot
SQUEEZED = 38.0  # the cost of a place that is none, when someone else is on the support too
PERSONAL_SPACE, ELBOWED = 0.68, 25.0  # m between the middles of two people side by side, and the cost of none
TURNED = 4.0  # the cost of not facing the learned way


class Placement(NamedTuple):
    pose: Pose
    cost: float  # squared standard deviations


def place(
    character: Character,
    posture: Posture,
    setting: Setting,
    rng: np.random.Generator,
    wide: bool = False,
    others: Floats | None = None,
) -> Placement | None:
    """The best place, or None if the support has no upper side. A wide search tries every side and more places.

    `others` (2, 3) is a box in the body's frame for which someone on the open floor leaves room.
    """
    support = posture.carrier
    noun = support if support in setting.things else next(iter(setting.things), None)
    if noun is None:
        return _on_open_floor(Search(character, posture, setting, 0.0), np.zeros((2, 3)) if others is None else others)
    heading = setting.things[noun].heading + learned_heading(posture, noun, rng)
    whim = np.clip(rng.normal(size=3), -WHIM, WHIM)  # this take's own spot, in standard deviations
    shared, found = setting.is_shared(support), []
    for quarter in range(4 if wide and not shared else 1):
        search = Search(character, posture, setting, float(wrapped(heading + quarter * np.pi / 2)))
        if best := _best(search, noun, whim, wide, shared):
            found.append(best._replace(cost=best.cost + TURNED * bool(quarter)))
    return min((each for each in found if not shared or each.cost < SQUEEZED), key=lambda each: each.cost, default=None)


def _on_open_floor(search: Search, others: Floats) -> Placement:
    centres = search.posed.balls(probes_of(search.character)).centres - _footing(search)
    outlines = [(np.vstack([centres, others]), 0.3)] * bool(others.any()) + [(centres, 0.3), (centres, 0)]
    boxes = [np.array([points.min(axis=0) - gap, points.max(axis=0) + gap]) for points, gap in outlines]
    spot = free_place(search.setting.room, boxes)
    heading = float(np.arctan2(spot[1, 0], spot[0, 0]))
    return Placement(Pose(to_world(spot, -_footing(search)), heading, search.posture.angles), 0.0)


def _footing(search: Search) -> Floats:
    """The point under the body, from the pelvis, that goes on the supporting surface."""
    posed, probes = search.posed, probes_of(search.character)
    bearing = [regions.INDEX[contact.region] for contact in search.posture.supports]
    centres, radii, _ = posed.balls(probes.where(np.isin(probes.regions, bearing)) if bearing else probes)
    bottoms = centres[:, 2] - radii
    return np.append(centres[bottoms < bottoms.min() + PATCH, :2].mean(axis=0), bottoms.min())


def _best(search: Search, noun: str, whim: Floats, wide: bool, shared: bool) -> Placement | None:
    footing = _footing(search)
    grounds = _grounds(search, noun)
    if not len(grounds):
        return None
    prior, sideways = unlikeness(search, noun, grounds - footing, grounds[:, 2], whim)
    prior = prior + out_of_reach(search, grounds - footing)
    if shared:  # whoever came first has the learned spot
        prior, sideways = prior - MOVED_ALONG * sideways + _too_close(search, grounds), (1 - MOVED_ALONG) * sideways
    # Sideways is a matter of taste, but how far back one can sit is a matter of one's legs: keep many depths.
    likely = _least(prior + (0 if wide else NARROWING) * sideways, LIKELY * (8 if wide else 1))
    grounds, roots = grounds[likely], grounds[likely] - footing
    cost = prior[likely] + overhang(search, grounds) + crowding(search, roots)
    clear = _least(cost + (0 if wide else NARROWING) * sideways[likely], CLEAR * (2 if wide else 1))
    roots, cost = roots[clear], cost[clear] + looking_away(search, roots[clear])
    angles = np.tile(search.posture.angles, (len(roots), 1, 1))
    for side in ("", *joints.SIDES):
        changes = limb_changes(side)
        costs = limb_costs(search, roots, changes, side)
        cost, angles = cost + costs.min(axis=1), angles + changes[costs.argmin(axis=1)]
    best = int(cost.argmin())
    return Placement(Pose(roots[best], search.heading, angles[best]), float(cost[best]))


def _too_close(search: Search, grounds: Floats) -> Floats:
    people = [middle_of(thing) for thing in search.setting.room.things if thing.part.category == PERSON]
    sideways = np.abs((grounds[:, None] - people) @ about_z(search.heading)[:, 0]).min(axis=1)
    cost: Floats = ELBOWED * np.clip(1 - sideways / PERSONAL_SPACE, 0, 1)
    return cost


def _least(costs: Floats, count: int) -> Ints:
    return np.argsort(costs, kind="stable")[:count]


def _grounds(search: Search, noun: str) -> Floats:
    """Points (N, 3) on the support's upper side, sunk as far as it gives; or on the floor round the object."""
    if (support := search.support) is None:
        low, high = world_bounds(search.setting.things[noun])
        x, y = (np.arange(low[axis] - AROUND, high[axis] + AROUND, 2 * GRID) for axis in (0, 1))
        return np.column_stack(
            [np.repeat(x, len(y)), np.tile(y, len(x)), np.full(len(x) * len(y), search.setting.room.floor)]
        )
    points = field_of(support.part).facing(UP @ support.transform[:3, :3]).points
    cells = np.round(points / (GRID, GRID, 2 * GRID))
    order = np.argsort(np.linalg.norm(points[:, :2] / GRID - cells[:, :2], axis=1) - points[:, 2] / GRID)
    points = points[order[np.unique(cells[order] @ (1, 2**12, 2**24), return_index=True)[1]]]
    sink = give_of(support) * regions.REGIONS[search.posture.supports[0].region].load
    grounds: Floats = to_world(support.transform, points) - sink * UP
    return grounds
