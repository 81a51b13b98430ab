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
from ..geometry.room import PERSON, Placed
from ..geometry.scenery import UP, give_of, world_bounds
from ..geometry.transforms import about_z, to_world, wrapped
from .clearance import crowding, limb_changes, limb_costs, overhang
from .contours import off_the_pillow, wrong_depth
from .place_prior import learned_heading, looking_away, off_level, out_of_reach, unlikeness
from .posture import Posture
from .recliners import off_the_hollow
from .rests import hanging_legs, is_seated
from .search import PATCH, Search
from .setting import Setting
from .spots import middle_of
from .tops import bearing_points
from .wishes import place_along, turn_to_near, turned, width

GRID = 0.035  # m between the places tried
AROUND = 2.0  # m of floor that are searched round an object
LIKELY, CLEAR = 160, 22  # places kept for their position, and then for room at the hips
NARROWING = 6.0  # how much more a miss to the side counts when choosing those
MOVED_ALONG = 0.9  # of the cost of a miss to the side that is waived for making room for someone
WHIM = 1.6  # standard deviations: the furthest that a take strays from the mean spot
SQUEEZED = 38.0  # the cost of a place that is none, when someone else is on the support too
PERSONAL_SPACE, ELBOWED = 0.68, 25.0  # m between the middles of two people side by side, and the cost of none
SAME_DEPTH = 3.0  # the cost of each better place at one depth, in choosing those
FAR = 30.0  # the cost of each metre from the point that the person is to be near, in choosing a side
ONE_PERSON = 0.85  # m; a support that is wider both ways can be sat on from any side
OBLONG = 1.3  # a support's length over its width, past which no one lies across it
BENCH, ALIKE = 2.0, 0.08  # likewise for sitting on its end, if its ends are within these metres in height
PLUMB = np.cos(np.radians(10))  # of a support that stands upright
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
    heading += 0 if noun == support else turn_to_near(setting, noun, heading)
    whim = rng.normal(size=3)  # this take's own spot, in standard deviations
    shared, found = setting.is_shared(support), []
    for quarter, cost in _sides(Search(character, posture, setting, heading), wide and not shared).items():
        own = turned(posture, support, quarter)
        search = Search(character, own, setting, float(wrapped(heading + quarter * np.pi / 2)))
        if (best := _best(search, noun, whim, wide, shared)) and (not shared or best.cost < SQUEEZED):
            found.append(best._replace(cost=best.cost + cost))
    return min(found, key=lambda each: each.cost + _far(each, setting), default=None)


def _sides(search: Search, wide: bool) -> dict[int, float]:
    """The quarter turns from the learned heading that are tried, each with its cost."""
    if (support := search.support) is None:
        return {quarter: TURNED * bool(quarter) for quarter in range(4 if wide else 1)}
    across, along = (width(support, search.heading + turn) for turn in (0, np.pi / 2))
    if search.posture.lying:
        x, y, _ = np.abs(search.posed.positions[joints.INDEX["head"]] @ about_z(search.heading))
        lengthwise, crosswise = (across, along) if x > y else (along, across)
        if crosswise > OBLONG * lengthwise and lengthwise < 2 * search.character.skeleton.leg_length:
            return {1: 0.0, 3: 0.0} | ({0: TURNED, 2: TURNED} if wide else {})  # a day bed's front is its long side
    bench = hanging_legs(search.posture) and across < ONE_PERSON and along > BENCH * across
    if bench and abs(_rise(support, search.heading)) < ALIKE:  # it would be sat on at its end, and is no lounger
        sides = {quarter: 0.0 for quarter in (1, 3) if _rise(support, search.heading + quarter * np.pi / 2) < ALIKE}
        return sides | ({0: TURNED, 2: TURNED} if wide else {})
    roomy = search.setting.near is not None and min(across, along) > ONE_PERSON and hanging_legs(search.posture)
    return {quarter: TURNED * bool(quarter) for quarter in range(4 if wide or roomy else 1)}


def _rise(support: Placed, heading: float) -> float:
    """By how much it is higher before someone with this heading than behind them, as a backrest that they face is."""
    _, along, heights = (to_world(support.transform, support.part.mesh.vertices) @ about_z(heading)).T
    low, high = along.min() + np.ptp(along) * np.array([0.25, 0.75])
    return float(heights[along <= low].max() - heights[along >= high].max())


def _far(placement: Placement, setting: Setting) -> float:
    return 0.0 if setting.near is None else FAR * float(np.linalg.norm((placement.pose.root - setting.near)[:2]))


def _on_open_floor(search: Search, others: Floats) -> Placement:
    centres = search.posed.balls(probes_of(search.character)).centres - _footing(search)
    outlines = [(np.vstack([centres, others]), 0.3)] * bool(others.any()) + [(centres, 0.3), (centres, 0)]
    boxes = [np.array([points.min(axis=0) - gap, points.max(axis=0) + gap]) for points, gap in outlines]
    spot = free_place(search.setting.room, boxes, search.setting.near)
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
    wish = place_along(search, noun, grounds, whim[0])
    prior, sideways = unlikeness(search, noun, grounds - footing, np.clip(whim, -WHIM, WHIM), wish)
    prior = prior + out_of_reach(search, grounds - footing)
    if (sliding := off_the_hollow(search.posture, search.setting, grounds)) is not None:
        prior = sideways + sliding
    elif search.support:
        prior += off_level(grounds[:, 2] + give_of(search.support), search.posture, search.setting.room.floor)
        prior += off_the_pillow(search, grounds - footing, grounds[:, 2])
    hints = wrong_depth(search, grounds - footing, grounds[:, 2])
    if shared:  # whoever came first has the learned spot
        prior, sideways = prior - MOVED_ALONG * sideways + _too_close(search, grounds), (1 - MOVED_ALONG) * sideways
    # Sideways is a matter of taste, but how far back one can sit is a matter of one's legs: keep many depths.
    hints = hints + (0 if wide else NARROWING) * sideways
    likely = _least(prior + hints, LIKELY * (8 if wide else 1))
    grounds, roots = grounds[likely], grounds[likely] - footing
    cost = prior[likely] + overhang(search, grounds) + crowding(search, roots)
    clear = _least(cost + hints[likely] + _repeated(search, roots, cost + hints[likely]), CLEAR * (2 if wide else 1))
    roots, cost = roots[clear], cost[clear] + looking_away(search, roots[clear])
    angles = np.tile(search.posture.angles, (len(roots), 1, 1))
    for side in ("", *joints.SIDES):
        changes = limb_changes(search.posture, side)
        costs = limb_costs(search, roots, changes, side)
        cost, angles = cost + costs.min(axis=1), angles + changes[costs.argmin(axis=1)]
    best = int(cost.argmin())
    return Placement(Pose(roots[best], search.heading, angles[best]), float(cost[best]))


def _repeated(search: Search, roots: Floats, costs: Floats) -> Floats:
    """For a seated person, a cost for each better place that is as far back on the seat."""
    depths = np.round(roots @ about_z(search.heading)[:, 1] / GRID)
    better: Floats = ((depths[:, None] == depths) & (costs[:, None] > costs)).sum(axis=1)
    return SAME_DEPTH * better * is_seated(search.posture)


def _too_close(search: Search, grounds: Floats) -> Floats:
    people = [middle_of(thing) for thing in search.setting.room.things if thing.part.category == PERSON]
    sideways = np.abs((grounds[:, None] - people) @ about_z(search.heading)[:, 0]).min(axis=1)
    cost: Floats = ELBOWED * np.clip(1 - sideways / PERSONAL_SPACE, 0, 1)
    return cost


def _least(costs: Floats, count: int) -> Ints:
    return np.argsort(costs, kind="stable")[:count]


def _upper_side(search: Search, support: Placed) -> Floats:
    """Points (N, 3) of its frame. Feet need no surface that is large enough for the hips."""
    up = UP @ support.transform[:3, :3]
    if search.posture.standing or search.setting.is_made_for(support) or up[2] < PLUMB:
        return field_of(support.part).facing(up).points
    bearing = search.posture.bearing(search.posture.carrier)
    return bearing_points(support.part, float(bearing.size[:2].min()) / 4 if bearing else 0.0)


def _grounds(search: Search, noun: str) -> Floats:
    """Points (N, 3) on the support's upper side, sunk as far as it gives; or on the floor round the object."""
    if (support := search.support) is None:
        low, high = world_bounds(search.setting.things[noun])
        x, y = (np.arange(low[axis] - AROUND, high[axis] + AROUND, 2 * GRID) for axis in (0, 1))
        return np.column_stack(
            [np.repeat(x, len(y)), np.tile(y, len(x)), np.full(len(x) * len(y), search.setting.room.floor)]
        )
    points = _upper_side(search, support)
    cells = np.round(points / (GRID, GRID, 2 * GRID))
    order = np.argsort(np.linalg.norm(points[:, :2] / GRID - cells[:, :2], axis=1) - points[:, 2] / GRID)
    points = points[order[np.unique(cells[order] @ (1, 2**12, 2**24), return_index=True)[1]]]
    sink = give_of(support) * regions.REGIONS[search.posture.supports[0].region].load
    grounds: Floats = to_world(support.transform, points) - sink * UP
    return grounds
