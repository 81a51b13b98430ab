"""Where on, or at, an object a posture fits.

The solver only moves a limb a little, and never through a surface. So this search also tries the trunk and each leg
in a few ways at each place, and hands the solver the best.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, dot
from ..body import joints, regions
from ..body.character import Character
from ..body.goals.collision import depths
from ..body.pose import Pose, Posed
from ..body.probes import Balls, Probes, probes_of
from ..geometry.field import field_of
from ..geometry.free_space import free_place
from ..geometry.room import FLOOR, Placed
from ..geometry.scenery import UP, facing, give_of, world_bounds
from ..geometry.transforms import about_z, to_world, wrapped
from .posture import Contact, Posture
from .spots import at_spots, middle_of, nearest_piece
from .rests import patch, wanted
from .setting import Setting, direction_of

GRID = 0.035  # m between the places tried
LIKELY, CLEAR = 160, 28  # places kept for their position, and then for room at the hips
SQUARE = np.radians(28)  # a heading this near to square with the object is made square
SPOT_SPREAD, HEIGHT_SPREAD = 0.09, 0.07  # m, the least that a learned place is allowed to differ
DOUBT = 6.0  # times the tracking noise: how much more a place may differ
DEPTH_SPREAD = 0.025  # m of penetration that count as one standard deviation; the solver removes that much easily
GAP_SPREAD, LOST = 0.035, 0.11  # m of a contact's gap likewise, and the gap at which it counts as lost
# Metres round the point of support, which must be borne too. The last is under the thighs, and counts if they rest.
FOOTING = np.array([(0.055, 0.055, 0), (0.055, -0.055, 0), (-0.055, 0.055, 0), (-0.055, -0.055, 0), (0, -0.2, 0)])
OVERHANG, PERCHED = 5.0, 3.0  # the cost of each corner that is not, and of the last
TURNED = 4.0  # the cost of not facing the learned way
SMALL_PIECE = 0.6  # of the object's width or depth; a larger piece says no more than the object does
WORTH = {"waist": 0.5, "chest": 0.8, "head": 0.5, "thigh": 0.25, "calf": 0.3, "heel": 0.2, "toes": 0.5}

# Degrees added to the sampled pose: to the pelvis's tilt, and to the bend of a hip and its knee.
TILTS = (0, -10, 10, 24, 40)
BENDS = ((0, 0), (0, -16), (0, -38), (-6, -70), (0, 18), (13, -13), (13, -32), (26, -26), (-13, 13), (-10, -12), (-20, 0))


class Placement(NamedTuple):
    pose: Pose
    cost: float  # squared standard deviations


@dataclass(frozen=True, eq=False)
class Search:
    character: Character
    posture: Posture
    setting: Setting
    heading: float

    def posed(self) -> Posed:
        """The posture with its pelvis at the origin."""
        return Posed(self.character, Pose(np.zeros(3), self.heading, self.posture.angles))


def place(
    character: Character, posture: Posture, setting: Setting, rng: np.random.Generator, wide: bool = False
) -> Placement | None:
    """The best place, or None if the support has no upper side. A wide search tries every side and more places."""
    support = posture.supports[0].target if posture.supports else FLOOR
    noun = support if support in setting.things else next(iter(setting.things), None)
    if noun is None:
        return _on_open_floor(Search(character, posture, setting, 0.0))
    heading = setting.things[noun].heading + _learned_heading(posture, noun, rng)
    whim = np.clip(rng.normal(size=3), -1.6, 1.6)  # this take's own spot, in standard deviations
    found = []
    for quarter in range(4 if wide else 1):
        search = Search(character, posture, setting, float(wrapped(heading + quarter * np.pi / 2)))
        if best := _best(search, noun, whim, wide):
            found.append(best._replace(cost=best.cost + TURNED * bool(quarter)))
    return min(found, key=lambda placement: placement.cost, default=None)


def _learned_heading(posture: Posture, noun: str, rng: np.random.Generator) -> float:
    bearing = posture.bearing(noun)
    if bearing is None:
        return 0.0
    square = round(bearing.heading / (np.pi / 2)) * np.pi / 2
    mean = square if abs(bearing.heading - square) < SQUARE * (1.6 if posture.noisy else 1) else bearing.heading
    return float(rng.vonmises(mean, max(bearing.concentration, np.radians(2.5) ** -2)))


def _on_open_floor(search: Search) -> Placement:
    centres = search.posed().balls(probes_of(search.character)).centres - _footing(search)
    spot = free_place(search.setting.room, np.array([centres.min(axis=0) - 0.1, centres.max(axis=0) + 0.1]))
    heading = float(np.arctan2(spot[1, 0], spot[0, 0]))
    return Placement(Pose(to_world(spot, -_footing(search)), heading, search.posture.angles), 0.0)


def _footing(search: Search) -> Floats:
    """The point under the body, from the pelvis, that goes on the supporting surface."""
    posed, probes = search.posed(), probes_of(search.character)
    bearing = [regions.INDEX[contact.region] for contact in search.posture.supports]
    centres, radii, _ = posed.balls(probes.where(np.isin(probes.regions, bearing)) if bearing else probes)
    bottoms = centres[:, 2] - radii
    return np.append(centres[bottoms < bottoms.min() + 0.035, :2].mean(axis=0), bottoms.min())


def _best(search: Search, noun: str, whim: Floats, wide: bool) -> Placement | None:
    footing = _footing(search)
    grounds = _grounds(search, noun)
    if not len(grounds):
        return None
    prior, sideways = _prior(search, noun, grounds - footing, grounds[:, 2], whim)
    # Sideways is a matter of taste, but how far back one can sit is a matter of one's legs: keep many depths.
    likely = _least(prior + (0 if wide else 6) * sideways, LIKELY * (8 if wide else 1))
    grounds, roots = grounds[likely], grounds[likely] - footing
    cost = prior[likely] + _overhang(search, grounds) + _crowding(search, roots)
    clear = _least(cost + (0 if wide else 6) * sideways[likely], CLEAR * (2 if wide else 1))
    roots, cost = roots[clear], cost[clear] + _away(search, roots[clear])
    angles = np.tile(search.posture.angles, (len(roots), 1, 1))
    for side in ("", *joints.SIDES):
        changes = _changes(side)
        costs = _limb_costs(search, roots, changes, side)
        cost, angles = cost + costs.min(axis=1), angles + changes[costs.argmin(axis=1)]
    best = int(cost.argmin())
    return Placement(Pose(roots[best], search.heading, angles[best]), float(cost[best]))


def _least(costs: Floats, count: int) -> Ints:
    return np.argsort(costs, kind="stable")[:count]


def _support(search: Search) -> Placed | None:
    supports = search.posture.supports
    return search.setting.things.get(supports[0].target) if supports else None


def _grounds(search: Search, noun: str) -> Floats:
    """Points (N, 3) on the support's upper side, sunk as far as it gives; or on the floor round the object."""
    if (support := _support(search)) is None:
        low, high = world_bounds(search.setting.things[noun])
        x, y = (np.arange(low[axis] - 2, high[axis] + 2, 2 * GRID) for axis in (0, 1))
        return np.stack(np.meshgrid(x, y, [search.setting.room.floor]), axis=-1).reshape(-1, 3)
    points = field_of(support.part).facing(UP @ support.transform[:3, :3]).points
    cells = np.round(points / (GRID, GRID, 2 * GRID))
    order = np.argsort(np.linalg.norm(points[:, :2] / GRID - cells[:, :2], axis=1) - points[:, 2] / GRID)
    points = points[order[np.unique(cells[order] @ (1, 2**12, 2**24), return_index=True)[1]]]
    sink = give_of(support) * regions.REGIONS[search.posture.supports[0].region].load
    return to_world(support.transform, points) - sink * UP


def _prior(search: Search, noun: str, roots: Floats, heights: Floats, whim: Floats) -> tuple[Floats, Floats]:
    """How unlike the learned places each is; and how much of that is to the person's side."""
    posture, thing, posed = search.posture, search.setting.things[noun], search.posed()
    size = np.ptp(thing.part.mesh.bounds, axis=0)
    kinds = (*regions.TRUNK, "heel", "toes") if _support(search) else (*regions.TRUNK, *regions.LEG, *regions.ARM)
    marks = [c for c in wanted(posture, search.setting, *kinds) if c.target == noun and np.isfinite(c.spot).all()]
    least = SPOT_SPREAD + DOUBT * posture.noise
    targets = [
        (at_spots(thing, c.spot[0] + whim * c.spot[1]) - _middle(posed, c), np.hypot(c.spot[1] * size, least))
        for c in marks
    ]
    if not targets:
        bearing = None if _support(search) else posture.bearing(noun)
        offset = about_z(search.heading) @ bearing.origin if bearing else np.zeros(3)
        targets = [(middle_of(thing) - offset, np.hypot(size / 4, SPOT_SPREAD))]
    roots = roots - _to_piece(search, noun, whim, np.mean([root for root, _ in targets], axis=0))
    misses = np.stack([(roots - root) @ thing.transform[:3, :3] / spread * (1, 1, 0) for root, spread in targets])
    cost = dot(misses, misses).mean(axis=0)
    sideways = np.mean(dot(misses, about_z(search.heading - thing.heading)[:, 0]), axis=0) ** 2
    if _support(search):
        mean, spread = posture.supports[0].height
        cost += ((heights - search.setting.room.floor - mean) / np.hypot(spread, HEIGHT_SPREAD)) ** 2
    return cost, sideways


def _to_piece(search: Search, noun: str, whim: Floats, root: Floats) -> Floats:
    """The shift that brings the body to the smallest labelled piece that it seeks: a head to one of the pillows."""
    thing, shifts = search.setting.things[noun], []
    for contact in [] if search.posture.noisy else wanted(search.posture, search.setting, *regions.TRUNK, "forearm"):
        point = root + _middle(search.posed(), contact)
        if contact.target == noun and contact.bears and (box := nearest_piece(thing, contact.piece, point + 1e-3 * whim)) is not None:
            shares = np.ptp(box, axis=0) / np.ptp(thing.part.mesh.bounds, axis=0)
            turn = thing.transform[:3, :3]
            shift = (at_spots(thing, contact.piece_spot, box) - point) @ turn * (shares < SMALL_PIECE) * (1, 1, 0)
            shifts.append((float(np.minimum(shares[:2], SMALL_PIECE).prod()), turn @ shift))
    return min(shifts, key=lambda each: each[0])[1] if shifts else np.zeros(3)


def _middle(posed: Posed, contact: Contact) -> Floats:
    """Where the body makes a contact, from the pelvis."""
    normal = direction_of(contact, posed.pose.heading)
    centres, radii, _ = posed.balls(patch(posed, contact.region, normal))
    heights = centres @ normal - radii
    middle: Floats = (centres - radii[:, None] * normal)[heights < heights.min() + 0.03].mean(axis=0)
    return middle


def _overhang(search: Search, grounds: Floats) -> Floats:
    if (support := _support(search)) is None:
        return np.zeros(len(grounds))
    thighs = wanted(search.posture, search.setting, "thigh")
    corners = grounds[:, None] + FOOTING @ about_z(search.heading).T + give_of(support) * UP
    gaps = facing(support, UP).nearest(corners.reshape(-1, 3), 0.06).distance.reshape(-1, len(FOOTING))
    costs = [*[OVERHANG] * (len(FOOTING) - 1), PERCHED * bool(thighs)]
    overhang: Floats = np.clip((gaps - 0.02) / 0.03, 0, 1) @ costs
    return overhang


def _crowding(search: Search, roots: Floats) -> Floats:
    """Of the hips, the feet if they carry, and the shoulders; and of the arms' rests that would be lost."""
    probes = probes_of(search.character)
    core = probes.of("hips", "upperarm", *(["heel", "toes"] if search.posture.standing else []))
    core, still = core.where(slice(None, None, 3)), np.zeros((1, joints.COUNT, 3))
    sunk = _sunk(search, core, _balls(search, core, roots, still))[:, 0]
    cost = np.minimum(sunk[:, core.regions == regions.INDEX["hips"]].max(axis=1) + sunk.max(axis=1) / 2, 60)
    for contact in wanted(search.posture, search.setting, "forearm", "hand"):
        if not contact.own:
            cost += (0.15 if search.posture.noisy else 0.6) * _lost(search, contact, roots, still)[:, 0]
    return cost


def _away(search: Search, roots: Floats) -> Floats:
    """How far the head would have to turn from its learned direction to the thing that is watched."""
    watched = search.setting.things.get(search.setting.watched or "")
    if watched is None:
        return np.zeros(len(roots))
    x, y, _ = ((middle_of(watched) - roots) @ about_z(search.heading)).T
    learned = np.arctan2(search.posture.gaze[0], -search.posture.gaze[1])
    return (wrapped(np.arctan2(x, -y) - learned) / np.radians(25)) ** 2


def _changes(side: str) -> Floats:
    """(V, J, 3): ways to change a leg, or with no side the trunk, which tilts while the thighs stay."""
    changes = np.zeros((len(BENDS if side else TILTS), joints.COUNT, 3))
    if side:
        changes[:, joints.named("thigh", "calf", side=side), 0] = BENDS
    else:
        changes[:, joints.named("pelvis", "thigh"), 0] = np.outer(TILTS, (1, -1, -1))
    return np.radians(changes)


def _limb_costs(search: Search, roots: Floats, changes: Floats, side: str) -> Floats:
    """(N, V): for each place and each way to change the limb."""
    kinds = regions.LEG if side else regions.TRUNK[1:]
    probes = probes_of(search.character).of(*kinds, side=side).where(slice(None, None, 2 if side else 4))
    sunk = np.sort(_sunk(search, probes, _balls(search, probes, roots, changes)), axis=-1)
    limits = search.character.limits
    beyond = ((search.posture.angles + changes < limits[..., 0] - 0.1) & (changes < 0)).any(axis=(1, 2))
    cost = sunk[..., -3:].mean(axis=-1) + ((changes / search.posture.spreads) ** 2).sum(axis=(1, 2)) / 2 + 100 * beyond
    for contact in wanted(search.posture, search.setting, *kinds):
        if contact.region.endswith(side) and not contact.own:
            cost += WORTH[regions.kind(contact.region)] * _lost(search, contact, roots, changes)
    summed: Floats = cost
    return summed


def _balls(search: Search, probes: Probes, roots: Floats, changes: Floats) -> Balls:
    """(N, V, P): the probes at each place, with each change."""
    rotations = Pose(np.zeros(3), search.heading, search.posture.angles + changes).rotations()
    balls = probes.placed(*search.character.skeleton.forward(np.zeros(3), rotations))
    return balls._replace(centres=balls.centres + roots[:, None, None])


def _sunk(search: Search, probes: Probes, balls: Balls) -> Floats:
    return (depths(search.setting.scenery, probes, balls)[0] / DEPTH_SPREAD) ** 2


def _lost(search: Search, contact: Contact, roots: Floats, changes: Floats) -> Floats:
    """(N, V): the cost of a contact's gap."""
    posed, normal = search.posed(), direction_of(contact, search.heading)
    probes = patch(posed, contact.region, normal)
    centres, radii, _ = posed.balls(probes)
    balls = _balls(search, probes.where(_least(centres @ normal - radii, 6)[::2]), roots, changes)
    distance = (
        search.setting.surface(contact, search.heading).nearest(balls.centres.reshape(-1, 3), LOST + 0.05).distance
    )
    gaps = (distance.reshape(balls.centres.shape[:-1]) - balls.radii).min(axis=-1)
    lost: Floats = (np.clip(gaps, 0, LOST) / GAP_SPREAD) ** 2
    return lost
