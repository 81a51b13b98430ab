"""Finds a rung, a foot ring or a swivel base for a foot that does not reach the floor."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints, regions
from ..body.goals.collision import KeepApart, KeepOutOfRoom, depths, threaded
from ..body.goals.contact import Reach, Rest, Rests
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.pose import Pose, Posed
from ..body.probes import probes_of
from ..body.skeleton import DOWN, FORWARD
from ..body.solver import freedom_of, solve
from ..geometry.field import field_of
from ..geometry.room import Placed
from ..geometry.scenery import UP
from ..geometry.transforms import to_world
from .limbs import Degrees, balls_with, gaps_to, unlike, ways_of
from .posture import Contact, Posture
from .rests import is_asked, rest_on_object
from .setting import Setting
from .tops import ledges_of_support

PATH = 1.3  # leg lengths over the furniture's surface, which leads round the seat and a foot beyond the ankle
BELOW_THE_HIP, ABOVE_THE_FLOOR = 0.38, 0.035  # leg lengths, and metres
NEAR_THE_KNEE = 0.85  # leg lengths
GAP_SPREAD, DEPTH_SPREAD = 0.016, 0.014  # m
COMPARED = 40  # ways that are tried against the furniture
AWKWARD = 14.0  # the cost past which the foot hangs instead
STRAINED, TOUCHING = 16.0, 0.008  # likewise for the solver's cost, and for the metres of gap that it leaves
IN_PLACE, PRESS = 30.0, 170.0  # per metre that the foot slides, and of that gap

# Degrees: the thigh's slope and the way that it points, the knee's bend and the ankle's; then their usual values.
SLOPES, SPREADS, KNEES, ANKLES = (
    np.arange(-116, -68, 5),
    np.array([-20, -12, -5, 1]),
    np.arange(50, 123, 6),
    (-18, 0, 18),
)
USUAL, USUAL_SPREAD = np.array([(-86, -7, 6), (92, 0, 0), (0, 0, 3)]), np.array([(14, 10, 9), (22, 9, 9), (20, 9, 9)])
TIPPED = (np.radians(8), np.radians(18))  # a sole's usual slope towards the toes, and its spread


class Foothold(NamedTuple):
    posed: Posed
    cost: float
    contact: Contact
    rest: Rest
    leg: Bools  # (J,)


def on_foothold(
    posed: Posed, posture: Posture, setting: Setting, side: str, made: Collection[Contact], seat: Sequence[Rest]
) -> Foothold | None:
    """The pose with a hanging leg put up, if nothing bears it yet and that is easy. `seat` keeps the hips down."""
    own = [contact for contact in made if contact.region.endswith(f"_{side}")]
    if any(regions.kind(c.region) in ("heel", "toes") or is_asked(c, posture, setting) for c in own):
        return None
    ledges = _ledges(posed, setting, setting.things[posture.carrier]) if posture.carrier in setting.things else ()
    if not len(ledges) or (found := _best_way(posed, setting, side, np.asarray(ledges))) is None:
        return None
    (start, in_place), character, leg = found, posed.character, joints.named("thigh", "calf", "foot", side=side)
    contact, probes = Contact(f"toes_{side}", posture.carrier, False, UP, DOWN), probes_of(character)
    rest, moved = rest_on_object(posed, contact, setting, PRESS), probes.of("hips", *regions.LEG)
    apart = KeepApart(probes.of(*regions.LEG[1:], side="l"), probes.of(*regions.LEG[1:], side="r"))
    goals: list[Goal] = [StayNear(start.angles, posture.spreads), ObeyLimits(), Rests([*seat, rest]), in_place, apart]
    solved, cost = solve(
        character, start, [*goals, KeepOutOfRoom(moved, setting.scenery)], freedom_of(character, leg), 10
    )
    easy = cost < STRAINED and rest.gap(solved) < TOUCHING and not threaded(setting.scenery, solved.positions, leg)
    return Foothold(solved, cost, contact, rest, leg) if easy else None


def _ledges(posed: Posed, setting: Setting, seat: Placed) -> Floats:
    """No graph is built for a seat that has nothing under the knees."""
    leg, tops = posed.character.skeleton.leg_length, to_world(seat.transform, field_of(seat.part).facing(UP).points)
    if len(tops := _under_the_knees(tops, posed, setting)):
        return _under_the_knees(ledges_of_support(seat, posed.pose.root - leg / 8 * UP, PATH * leg), posed, setting)
    return tops


def _under_the_knees(points: Floats, posed: Posed, setting: Setting) -> Floats:
    leg, knees = posed.character.skeleton.leg_length, posed.positions[joints.named("calf")].mean(axis=0)
    low, high = setting.room.floor + ABOVE_THE_FLOOR, posed.pose.root[2] - BELOW_THE_HIP * leg
    near = np.linalg.norm(points - knees, axis=1) < NEAR_THE_KNEE * leg
    found: Floats = points[near & (points[:, 2] > low) & (points[:, 2] < high)]
    return found


def _best_way(posed: Posed, setting: Setting, side: str, ledges: Floats) -> tuple[Pose, Reach] | None:
    skeleton, tilt = posed.character.skeleton, np.degrees(posed.pose.angles[0, 0])
    degrees: Degrees = [(SLOPES - tilt, SPREADS, 6), (KNEES, 0, 0), (np.array(ANKLES), 0, 3)]
    ways = ways_of(posed, ("thigh", "calf", "foot"), side, degrees)
    foot, ball = ways.chain[-1], skeleton.offsets[joints.INDEX[f"ball_{side}"]]
    sole = np.array([0.8 * ball[0], 0.8 * ball[1], -skeleton.heads[foot, 2]])  # just behind the ball of the foot
    soles = ways.positions[:, -1] + ways.turns[:, -1] @ sole
    usual = np.radians((USUAL - np.outer((tilt, 0, 0), (1, 0, 0))) * (1 if side == "l" else (1, -1, -1)))
    cost = (gaps_to(ledges, soles) / GAP_SPREAD) ** 2 + unlike(ways.angles, usual, np.radians(USUAL_SPREAD))
    cost += ((np.arcsin(ways.turns[:, -1] @ FORWARD @ DOWN) - TIPPED[0]) / TIPPED[1]) ** 2
    best = np.argsort(cost, kind="stable")[:COMPARED]
    probes = probes_of(posed.character).of(*regions.LEG[1:], side=side)
    sunk = depths(setting.scenery, probes, balls_with(posed, ways.whole(posed.pose, best), probes))[0]
    cost = cost[best] + (sunk.max(axis=1) / DEPTH_SPREAD) ** 2
    if cost.min() > AWKWARD:
        return None
    way = best[cost.argmin()]
    point = ledges[np.linalg.norm(ledges - soles[way], axis=1).argmin()]
    return replace(posed.pose, angles=ways.whole(posed.pose, [way])[0]), Reach(foot, sole, point, IN_PLACE * np.eye(3))
