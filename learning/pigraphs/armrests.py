"""Finds an armrest or a tabletop for an idle arm, whether or not the posture was seen with one."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, unit
from ..body import joints, regions
from ..body.goals.collision import KeepOutOfSkin, depths
from ..body.limits import RELAXED, both_sides
from ..body.pose import Posed
from ..body.skeleton import DOWN, FORWARD
from ..geometry.field import COARSEST, field_of
from ..geometry.room import PERSON, Placed
from ..geometry.scenery import UP, facing, give_of
from ..geometry.surfels import Shell, Surfels
from ..geometry.transforms import about_z, to_world
from .arm import Arm
from .completion import lap
from .limbs import Ways, balls_with, gaps_to, unlike, ways_of
from .marks import Mark
from .posture import Contact, Posture
from .rests import is_asked, is_seated
from .setting import Setting
from .tops import ledges_beside, ledges_of_support

ARMREST = (0.12, 0.32)  # m above the seat: a learned rest that is higher is the top of the backrest
ABOVE_THE_HIP, BELOW_THE_SHOULDER = 0.03, 0.09  # m
FOREARM = 0.04  # of the leg's length: from a forearm's bone to its underside
GAP_SPREAD, DEPTH_SPREAD = 0.02, 0.02  # m
LOOSE_ELBOW = 2.5  # the most that it costs to lie on the wrist alone, as at the edge of a table
ROUND_THE_HAND = 0.2  # m
UNDER = 0.04  # m within which a ledge is under a part of the arm
SLOPE_SPREAD, TURN_SPREAD = np.radians(17), np.radians(30)  # of a forearm from level, and from pointing ahead
BOWED = 0.25  # arm lengths of a shoulder before the hips: with hands on the armrests, such a one is getting up
COMPARED = 30  # ways that are tried against the furniture and the body
BEFORE_A_SEAT, TABLE, AT_IT = 0.15, 0.75, 0.1  # m: where a tabletop is looked for, how high, and within what
AWKWARD = 11.0  # the cost past which the arm stays where it was

# Degrees: the shoulder's three angles and the elbow's bend that are tried; then an arm on a rest, and one in the lap.
SHOULDER, ELBOW = (np.arange(-58, 32, 8), np.arange(-58, -5, 8), np.arange(-56, 30, 14)), np.arange(-110, -25, 10)
ON_A_REST = both_sides({"upperarm": (-10, -22, -14), "lowerarm": (-70, 0, -48), "hand": (2, 2, -28)}) + RELAXED
IN_THE_LAP = both_sides({"upperarm": (-8, -10, -26), "lowerarm": (-52, 0, -45), "hand": (4, -8, -25)}) + RELAXED
SPREADS = np.radians([(28, 20, 30), (30, 9, 9)])


def is_free(side: str, posture: Posture, setting: Setting) -> bool:
    """Whether an arm only lies in the lap or on the seat. Folded arms, a wave and an arm at work are the point."""
    contacts = [c for c in posture.contacts if regions.kind(c.region) in ("forearm", "hand")]
    own = [contact for contact in contacts if contact.region[-1] == side]
    if not is_seated(posture) or side in posture.busy or any(is_asked(c, posture, setting) for c in own):
        return False
    bodily = {regions.kind(contact.target) for contact in contacts if contact.own}
    low = all(c.own or c.height[0] < posture.supports[0].height[0] + ARMREST[1] for c in own)
    idle = bodily.isdisjoint(("upperarm", "head")) and not (bodily and bodily.isdisjoint(("thigh", "hips", "waist")))
    return bool(own) and low and idle


def was_on_a_rest(side: str, posture: Posture) -> bool:
    rests = (c for c in posture.contacts if c.region == f"forearm_{side}" and c.bears and not c.own)
    return any(contact.height[0] > posture.supports[0].height[0] + ARMREST[0] for contact in rests)


def is_at_a_table(seat: Placed, setting: Setting) -> bool:
    """Whether another thing has a top just before the seat, on which the arms of someone who sits up could lie."""
    front = np.array([seat.part.mesh.bounds[:, 0].mean(), seat.part.mesh.bounds[0, 1] - BEFORE_A_SEAT, 0])
    point = np.append(to_world(seat.transform, front)[:2], setting.room.floor + TABLE)
    boxes = setting.scenery.standing.items()
    near = (
        setting.room.things[n] for n, (low, high) in boxes if ((low < point + AT_IT) & (high > point - AT_IT)).all()
    )
    others = (thing for thing in near if thing is not seat and thing.part.category != PERSON)
    return any(facing(thing, UP).nearest(point[None], AT_IT).distance[0] < AT_IT for thing in others)


def offered_rest(arm: Arm, posed: Posed) -> tuple[Arm, list[Mark]] | None:
    """The arm with the angles in which it lies best on something within its reach, and where it lies."""
    offers = [(thing, ledges) for thing in _things_by(arm, posed) if len(ledges := _ledges(arm, posed, thing))]
    if not offers:
        return None
    ledges = np.vstack([ledges for _, ledges in offers])
    ways = ways_of(posed, ("upperarm", "lowerarm", "hand"), arm.side, [SHOULDER, (ELBOW, 0, -48), (2, 2, -28)])
    under = _undersides(ways, posed.character.skeleton.leg_length)
    gaps = gaps_to(ledges, under[:, :2])
    cost = (gaps[:, 1] / GAP_SPREAD) ** 2 + np.minimum((gaps[:, 0] / GAP_SPREAD) ** 2, LOOSE_ELBOW)
    cost += _awkwardness(ways, posed, arm.side)
    best = np.argsort(cost, kind="stable")[:COMPARED]
    probes = arm.probes(posed.character, "upperarm", "forearm").where(slice(None, None, 2))
    balls = balls_with(posed, ways.whole(posed.pose, best), probes)
    sunk = depths(arm.setting.scenery, probes, balls)[0] + KeepOutOfSkin(probes, Shell(arm.skin)).depths(balls)[0]
    cost = cost[best] + (sunk.max(axis=1) / DEPTH_SPREAD) ** 2
    if cost.min() > AWKWARD:
        return None
    way = best[cost.argmin()]
    thing, ledges = min(offers, key=lambda offer: gaps_to(offer[1], under[way, 1]))
    angles = np.where(_whole_arm(arm.side)[:, None], ON_A_REST, arm.posture.angles)
    angles[ways.chain] = ways.angles[way]
    posture = replace(arm.posture, angles=angles, measured=arm.posture.measured & ~_whole_arm(arm.side))
    above = _keep_above(arm, posed, ledges, under[way, 2])
    return replace(arm, posture=posture, leaning=(*arm.leaning, above)), _marks(arm.side, thing, ledges, under[way])


def parted(posture: Posture, side: str, gone: Collection[str]) -> Posture:
    """An arm that lay on one that has gone to a rest goes to the lap."""
    own = [c for c in posture.contacts if regions.kind(c.region) in regions.ARM and c.region[-1] == side]
    if not any(c.own and regions.kind(c.target) in regions.ARM and c.target[-1] in gone for c in own):
        return posture
    angles = np.where(_whole_arm(side)[:, None], IN_THE_LAP, posture.angles)
    return replace(posture, angles=angles, contacts=(*(c for c in posture.contacts if c not in own), lap(side)))


def _whole_arm(side: str) -> Bools:
    return joints.named("upperarm", "lowerarm", "hand", *joints.FINGERS, side=side)


def _things_by(arm: Arm, posed: Posed) -> list[Placed]:
    """Those with an upper side within reach. What was made for this posture was used by it as it was shown."""
    setting, shoulder = arm.setting, posed.positions[joints.INDEX[f"upperarm_{arm.side}"]]
    near = (
        setting.room.things[number]
        for number, (low, high) in setting.scenery.standing.items()
        if np.linalg.norm(shoulder - np.clip(shoulder, low, high)) < _length(posed, arm.side)
        and high[2] > posed.pose.root[2]
    )
    bowed = (shoulder - posed.pose.root) @ about_z(posed.pose.heading) @ FORWARD > BOWED * _length(posed, arm.side)
    apart = {setting.things[noun].part.name for noun in (*setting.held, *[arm.posture.carrier] * bool(bowed))}
    people = {thing.part.name for thing in setting.room.things if thing.part.category == PERSON}
    things = (t for t in near if not (t.part.name in apart | people or t.support in people or setting.is_made_for(t)))
    return [t for t in things if len(_in_reach(to_world(t.transform, field_of(t.part).facing(UP).points), arm, posed))]


def _length(posed: Posed, side: str) -> float:
    """From the shoulder to the wrist."""
    bones = posed.character.skeleton.offsets[joints.named("lowerarm", "hand", side=side)]
    return float(np.linalg.norm(bones, axis=1).sum())


def _in_reach(points: Floats, arm: Arm, posed: Posed) -> Floats:
    shoulder = posed.positions[joints.INDEX[f"upperarm_{arm.side}"]]
    ahead = (points - shoulder) @ about_z(posed.pose.heading) @ FORWARD > 0
    level = (points[:, 2] > posed.pose.root[2] + ABOVE_THE_HIP) & (points[:, 2] < shoulder[2] - BELOW_THE_SHOULDER)
    near = np.linalg.norm(points - shoulder, axis=1) < _length(posed, arm.side) + 2 * UNDER
    found: Floats = points[ahead & level & near]
    return found


def _ledges(arm: Arm, posed: Posed, thing: Placed) -> Floats:
    leg = posed.character.skeleton.leg_length
    seat = posed.pose.root - leg / 8 * UP
    carries = thing is arm.setting.things.get(arm.posture.carrier)
    return _in_reach(ledges_of_support(thing, seat, leg) if carries else ledges_beside(thing, seat), arm, posed)


def _undersides(ways: Ways, leg: float) -> Floats:
    """(V, 3, 3): under the forearm near the elbow and near the wrist, and under the palm."""
    elbows, wrists = ways.positions[:, 1, None], ways.positions[:, 2, None]
    under: Floats = elbows + np.array([0.25, 0.8, 1.22])[:, None] * (wrists - elbows)
    under -= FOREARM * leg * np.array([1.2, 0.9, 0.7])[:, None] * UP
    return under


def _awkwardness(ways: Ways, posed: Posed, side: str) -> Floats:
    along = unit(ways.positions[:, 2] - ways.positions[:, 1]) @ about_z(posed.pose.heading)
    inwards = np.arctan2(along[:, 0] * (-1 if side == "l" else 1), -along[:, 1])
    turned = np.where(inwards < 0, inwards, inwards / 2) / TURN_SPREAD
    cost: Floats = unlike(ways.angles[:, :2], ON_A_REST[ways.chain[:2]], SPREADS)
    cost += (np.arcsin(along[:, 2]) / SLOPE_SPREAD) ** 2 + turned**2
    return cost


def _keep_above(arm: Arm, posed: Posed, ledges: Floats, palm: Floats) -> KeepOutOfSkin:
    """A board or a scan has no inside, and fingers are thin enough to slip through it."""
    points = ledges[(np.abs(ledges - palm) < (ROUND_THE_HAND, ROUND_THE_HAND, UNDER)).all(axis=1)]
    top = Surfels(points, np.tile(UP, (len(points), 1)), np.arange(len(points)), COARSEST)
    return KeepOutOfSkin(arm.probes(posed.character, "hand"), Shell(top), give=0.0)


def _marks(side: str, thing: Placed, ledges: Floats, under: Floats) -> list[Mark]:
    """The forearm's, and the hand's unless it hangs over the end."""
    surface, give, name = facing(thing, UP), give_of(thing), thing.part.name
    marks = [Mark(Contact(f"forearm_{side}", name, False, UP, DOWN), surface, under[:2].mean(axis=0), UP, give)]
    if gaps_to(ledges, under[2]) < UNDER:
        palm = np.array([-1.0 if side == "l" else 1.0, 0, 0])
        marks.append(Mark(Contact(f"hand_{side}", name, False, UP, palm), surface, under[2], UP, give))
    return marks
