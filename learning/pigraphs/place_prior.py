"""How like the learned places a place is. Costs are squared standard deviations, one for each of N places."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import maximum_filter1d

from ..arrays import Floats, dot
from ..body import regions
from ..body.pose import Posed
from ..body.rotations import from_angles
from ..geometry.cache import by_content
from ..geometry.field import field_of
from ..geometry.room import Part, Placed
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_local, to_world, wrapped
from .bearings import ONE_SEAT, standpoint
from .hand_place import ease, learned_point
from .posture import Bearing, Contact, Posture
from .rests import is_seated, patch, wanted
from .search import PATCH, Search
from .setting import direction_of
from .spots import at_spots, middle_of, nearest_pieces

SQUARE = np.radians(28)  # a heading this near to square with the object is made square, as is any noisy one
SKEW = np.radians(2.5)  # the most that a take's heading deviates
SPOT_SPREAD, HEIGHT_SPREAD = 0.09, 0.07  # m, the least that a learned place is allowed to differ
ANY_DEPTH = 2.5  # times that, from the front of a seat to its back
ASIDE_SPREAD = 0.3  # m, the most from a place that is wished for
REACH_SPREAD = 0.05  # m, likewise, from where a hand is at ease
LEVEL_STEP, LEVEL_SPREAD = 0.01, 0.05  # m between the heights tried, and within which a surface is one level
BROAD = 0.45  # of the largest level's area
OTHER_LEVEL = 8.0  # the most that a support of another height costs
GAZE_SPREAD = np.radians(25)
LYING = np.cos(np.radians(65))  # of the pelvis from the vertical
OFF_CENTRE = 0.16  # m
DOUBT = 6.0  # times the tracking noise: how much more a place may differ
SMALL_PIECE = 0.6  # of the object's width or depth; a larger piece says no more than the object does


def learned_heading(posture: Posture, noun: str, rng: np.random.Generator) -> float:
    bearing = posture.bearing(noun)
    if bearing is None:  # face its front; or, lying, have the head at its back, as on a bed
        x, y, z = from_angles(posture.angles[0]) @ UP
        return round(np.arctan2(x, y) / (np.pi / 2)) * np.pi / 2 if z < LYING else 0.0
    square = round(bearing.heading / (np.pi / 2)) * np.pi / 2
    mean = square if abs(bearing.heading - square) < SQUARE or posture.noisy else bearing.heading
    return float(rng.vonmises(mean, max(bearing.concentration, SKEW**-2)))


def unlikeness(search: Search, noun: str, roots: Floats, whim: Floats, wish: float | None) -> tuple[Floats, Floats]:
    """How unlike the learned places each is; and how much of that is to the side, where a `wish` goes before them."""
    posture, thing, posed = search.posture, search.setting.things[noun], search.posed
    size = np.ptp(thing.part.mesh.bounds, axis=0)
    kinds = (*regions.TRUNK, "heel", "toes") if search.support else (*regions.TRUNK, *regions.LEG, *regions.ARM)
    marks = [c for c in wanted(posture, search.setting, *kinds) if c.target == noun and np.isfinite(c.spot).all()]
    least = SPOT_SPREAD + DOUBT * posture.noise
    targets = [
        (at_spots(thing, c.spot[0] + whim * c.spot[1]) - contact_point(posed, c), np.hypot(c.spot[1] * size, least))
        for c in marks
    ]
    targets += [
        (
            to_world(thing.transform, learned_point(thing.part, grip)[0]) - ease(posed, grip),
            np.hypot(size / 8, REACH_SPREAD),
        )
        for grip in posture.grips
        if grip.noun == noun and not search.support
    ]
    if not targets and not search.support and (bearing := posture.bearing(noun)):
        stand = standpoint(bearing, thing.part, search.character.skeleton.leg_length / posture.leg_length)
        targets = [(to_world(thing.transform, stand), np.hypot(size * (0.25, 0, 0), SPOT_SPREAD))]
    targets = targets or [(middle_of(thing), np.hypot(size / 4, SPOT_SPREAD))]
    left = about_z(search.heading)[:, 0]
    targets = _moved_to(targets, left, wish)
    shift = _to_piece(search, noun, whim, np.mean([root for root, _ in targets], axis=0))
    targets = [(root + shift, spread) for root, spread in targets]
    targets = targets if search.setting.near is None else _moved_to(targets, left, wish)
    if is_seated(posture):  # how far back one sits is for the knees and the backrest to say
        ahead = np.abs(about_z(search.heading - thing.heading)[:, 1])
        targets = [(root, spread * (1 + (ANY_DEPTH - 1) * ahead)) for root, spread in targets]
    if search.support and (bearing := posture.bearing(noun)) and _is_central(bearing, size):
        across, middle = thing.transform[:3, 0], middle_of(thing)
        targets = [(root - across * ((root - middle) @ across), spread * (0.5, 1, 1)) for root, spread in targets]
    misses = np.stack([(roots - root) @ thing.transform[:3, :3] / spread * (1, 1, 0) for root, spread in targets])
    cost = dot(misses, misses).mean(axis=0)
    sideways = np.mean(dot(misses, about_z(search.heading - thing.heading)[:, 0]), axis=0) ** 2
    return cost, sideways


def _moved_to(targets: list[tuple[Floats, Floats]], left: Floats, wish: float | None) -> list[tuple[Floats, Floats]]:
    if wish is None:
        return targets
    return [(root + (wish - root @ left) * left, np.minimum(spread, ASIDE_SPREAD)) for root, spread in targets]


def _is_central(bearing: Bearing, size: Floats) -> bool:
    """Whether the person was about in the middle of a seat for one. Which hip touched it is a matter of chance."""
    square = abs(np.sin(bearing.heading)) < np.sin(SQUARE)
    return bool(bearing.size.any() and size[:2].max() < ONE_SEAT and square and abs(bearing.origin[0]) < OFF_CENTRE)


def nearest_level(thing: Placed, posture: Posture, floor: float) -> tuple[float, float]:
    """The height of the thing's broad upper side that is most like the posture's support, and the cost of the miss.

    A rung or an armrest may be nearer to the learned height than the seat is, but it is not broad.
    """
    return _nearest(_levels(thing.part) + thing.transform[2, 3], posture, floor)


def off_level(heights: Floats, posture: Posture, floor: float) -> Floats:
    """How far each of the evenly spread points of a support is from its level that is most like the posture's."""
    level, miss = _nearest(_broad(heights), posture, floor)
    cost: Floats = ((heights - level) / LEVEL_SPREAD) ** 2 + min(miss, OTHER_LEVEL)
    return cost


def _nearest(broad: Floats, posture: Posture, floor: float) -> tuple[float, float]:
    mean, spread = posture.supports[0].height
    if not len(broad):
        return floor + mean, 0.0
    level = float(broad[np.abs(broad - floor - mean).argmin()])
    return level, float(((level - floor - mean) / np.hypot(spread, HEIGHT_SPREAD)) ** 2)


@by_content(maxsize=64)
def _levels(part: Part) -> Floats:
    return _broad(field_of(part).facing(UP).points[:, 2])


def _broad(heights: Floats) -> Floats:
    if not len(heights := np.sort(heights)):
        return heights
    levels = np.arange(heights[0], heights[-1] + LEVEL_STEP, LEVEL_STEP)
    areas = np.searchsorted(heights, levels + LEVEL_SPREAD / 2) - np.searchsorted(heights, levels - LEVEL_SPREAD / 2)
    broad: Floats = levels[(areas == maximum_filter1d(areas, 9)) & (areas >= BROAD * areas.max())]
    return broad


def looking_away(search: Search, roots: Floats) -> Floats:
    """How far the head would have to turn from its learned direction to the thing that is watched."""
    watched = search.setting.things.get(search.posture.watched)
    if watched is None:
        return np.zeros(len(roots))
    x, y, _ = ((middle_of(watched) - roots) @ about_z(search.heading)).T
    learned = np.arctan2(search.posture.gaze[0], -search.posture.gaze[1])
    cost: Floats = (wrapped(np.arctan2(x, -y) - learned) / GAZE_SPREAD) ** 2
    return cost


def out_of_reach(search: Search, roots: Floats) -> Floats:
    """How much further than was seen each hand would have to go, to the things that are there."""
    cost = np.zeros(len(roots))
    for grip in search.posture.grips if search.support else ():
        if (thing := search.setting.things.get(grip.noun)) is not None:
            hands = to_local(thing.transform, roots + ease(search.posed, grip))
            misses = (hands - np.clip(hands, *learned_point(thing.part, grip)[1]))[:, :2]
            cost += np.minimum(dot(misses, misses) / (3 * REACH_SPREAD) ** 2, OTHER_LEVEL * 4)
    return cost


def _to_piece(search: Search, noun: str, whim: Floats, root: Floats) -> Floats:
    """The shift that brings the body to a labelled piece: the head's, such as a pillow, or else the smallest."""
    thing, shifts = search.setting.things[noun], []
    for contact in [] if search.posture.noisy else wanted(search.posture, search.setting, *regions.TRUNK, "forearm"):
        point = root + contact_point(search.posed, contact)
        boxes = nearest_pieces(thing, contact.piece, point[None] + 1e-3 * whim)  # the whim settles a tie
        if contact.target == noun and contact.bears and boxes is not None:
            shares, turn = np.ptp(boxes[:, 0], axis=0) / np.ptp(thing.part.mesh.bounds, axis=0), thing.transform[:3, :3]
            shift = (at_spots(thing, contact.piece_spot, boxes[:, 0]) - point) @ turn * (shares < SMALL_PIECE)
            size = float(np.minimum(shares[:2], SMALL_PIECE).prod())
            shifts.append((size - (contact.region == "head"), turn @ (shift * (1, 1, 0))))
    return min(shifts, key=lambda each: each[0])[1] if shifts else np.zeros(3)


def contact_point(posed: Posed, contact: Contact) -> Floats:
    """Where the body makes a contact, from the pelvis."""
    normal = direction_of(contact, posed.pose.heading)
    centres, radii, _ = posed.balls(patch(posed, contact.region, normal))
    heights = centres @ normal - radii
    middle: Floats = (centres - radii[:, None] * normal)[heights < heights.min() + PATCH].mean(axis=0)
    return middle
