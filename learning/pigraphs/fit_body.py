"""Makes the contacts of the trunk and legs exact.

Every contact but the support is first tried gently. One that the body then nearly makes is made exact. One that it
does not is given up, so that a child's feet hang and nobody lies back like a plank to reach a far backrest.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body import joints, regions
from ..body.character import Character
from ..body.goals.aim import Face
from ..body.goals.balance import KeepBalance
from ..body.goals.collision import KeepApart, KeepOutOfRoom, sunken_skin
from ..body.goals.contact import Reach, Rest, Rests
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits, StayNear
from ..body.hand import PALM
from ..body.pose import Pose, Posed
from ..body.probes import probes_among, probes_of
from ..body.skeleton import DOWN
from ..body.solver import freedom_of, solve
from ..geometry.room import FLOOR
from .footholds import on_foothold
from .gaze import eyeline, gaze_goal, turn_head
from .lead import led_to_things, on_the_elbows, reaching_joints
from .posture import Contact, Posture
from .rails import BULK, pierced
from .recliners import recline_for
from .rests import backs, flat_side, hanging_legs, is_asked, on_a_rung, reaches_floor, rest_on_object, wanted
from .setting import Setting

GENTLE = 28.0  # per metre of the gap of a contact that is tried
# And of one that is made exact.
FIRM = {
    "hips": 200,
    "waist": 70,
    "chest": 90,
    "head": 90,
    "thigh": 30,
    "calf": 50,
    "heel": 130,
    "toes": 170,
    "upperarm": 90,
}
NEAR_ENOUGH = 0.035  # m of gap after the gentle pull, within which a contact is made exact
NEARLY = {"chest": 0.05, "heel": 0.015, "thigh": 0.02, "calf": 0.025}  # likewise, where it differs
FALLING = 0.08  # m; what lies on something cannot hold itself up, so it comes down from further
SINKING = 0.12  # m, likewise, for a back over a backrest that reclines
UNBORNE = 60.0  # the cost of leaving it in the air all the same
SLACK, EXTRA_PROBES = 0.005, 16  # where the skin itself sinks in by more metres, it gets that many probes more
CLEARINGS = 2  # times at most; a back that is pushed off one rail can meet the next
STAY = 22.0  # per metre that the pelvis slides from the place that was found
LOOKED = 0.8  # of the turn of the head to what it watches: the posture is taken to have had that much
SOLE = 9.0  # per radian that a planted sole is off flat
HANGING_FOOT = np.radians(16)  # by which a foot with nothing under it drops
SWUNG = 0.7  # of the way to the vertical
UNLEANING = np.radians(14)  # how far the pelvis rolls back with nothing to lean on; the spine rounds forwards over it

JOINTS = ~joints.named("lowerarm", "hand", *joints.FINGERS)
UPPER_BODY = regions.MASSES * ~joints.named("pelvis", "thigh", "calf", "foot")


class Fit(NamedTuple):
    posed: Posed
    cost: float
    made: tuple[Contact, ...]
    lost: tuple[Contact, ...]
    missed: tuple[str, ...] = ()  # the nouns that a hand at work did not get to


def fit_body(character: Character, start: Pose, posture: Posture, setting: Setting) -> Fit:
    contacts = [c for c in wanted(posture, setting, *regions.TRUNK, *regions.LEG) if not c.own]
    asked = _asked(posture, setting)
    contacts += [contact for contact in asked if contact not in contacts]
    if (point := eyeline(posed := Posed(character, start), posture, setting)) is not None:
        # The head turns first, or the whole trunk would bow to something low.
        turned = turn_head(posed, posture, setting, point, twist=True).pose
        start, posture = turned, replace(posture, angles=posture.angles + LOOKED * (turned.angles - start.angles))
    start, reaches = led_to_things(Posed(character, start), posture, setting, contacts)
    supports = [contact for contact in contacts if contact in posture.supports] + asked
    freedom, posed = freedom_of(character, JOINTS | reaching_joints(reaches), root=True), Posed(character, start)
    standing_goals = [*_standing_goals(posed, posture, setting), *reaches, *on_the_elbows(posed, posture, setting)]
    rests = {contact: rest_on_object(posed, contact, setting, GENTLE) for contact in contacts}

    def firm(made: list[Contact]) -> list[Rest]:
        return [replace(rests[contact], weight=FIRM[regions.kind(contact.region)]) for contact in made]

    gentle = [rests[c] for c in contacts if c not in supports and not _tips_back(c, rests, posed, posture, setting)]
    goals = [*standing_goals, StayNear(posture.angles, posture.spreads), Rests([*firm(supports), *gentle])]
    posed = solve(character, start, goals, freedom, steps=10)[0]
    made = [
        contact
        for contact in contacts
        if contact in supports or _nearly(rests[contact], contact, posed, posture, setting)
    ]
    lost = [contact for contact in contacts if contact not in made]
    rests |= {contact: rests[contact].narrowed(posed) for contact in made}
    goals = [*standing_goals, Rests(firm(made)), *_soles(made, posture), *_balance(character, made, posture, setting)]
    goals.append(_relaxed(posture, made, lost))
    posed, cost = solve(character, posed.pose, goals, freedom, steps=18)
    for side in hanging_legs(posture):
        if hold := on_foothold(posed, posture, setting, side, made, firm(supports)):
            made = [*(c for c in made if c in supports or not c.region.endswith(f"_{side}")), hold.contact]
            posed, cost, freedom = (
                hold.posed,
                cost + hold.cost,
                replace(freedom, angles=freedom.angles & ~hold.leg[:, None]),
            )
            goals = [*standing_goals, Rests([*firm(made[:-1]), hold.rest]), _relaxed(posture, made, lost)]
            rests[hold.contact] = hold.rest
    for _ in range(CLEARINGS):
        vertices, depths = pierced(setting.scenery, posed)
        between = sunken_skin(setting.scenery, posed, SLACK, regions.named(*BULK))
        if not len(sunken := np.union1d(between, vertices[depths > SLACK])):
            break
        goals.append(KeepOutOfRoom(probes_among(character, sunken, EXTRA_PROBES), setting.scenery))
        posed, cost = solve(character, posed.pose, goals, freedom, steps=8)
    cost += UNBORNE * sum(_falls(contact, posture) and contact.region != "waist" for contact in lost)
    dangling = all(regions.kind(c.region) not in ("heel", "toes") for c in made) and any(
        c.target == FLOOR for c in lost
    )
    cost += UNBORNE * bool(dangling and reaches_floor(character, posed.pose.root[2] - setting.room.floor))
    return Fit(posed, cost, tuple(made), tuple(lost))


def _asked(posture: Posture, setting: Setting) -> list[Contact]:
    """Of the contacts that an action is about, those made exact at any cost: one for each leg and the trunk."""
    order = ("heel", "chest", "hips", "upperarm", "waist", "calf", "toes", "thigh", "head")
    contacts = wanted(posture, setting, *order)
    asked = sorted(
        (c for c in contacts if is_asked(c, posture, setting)), key=lambda c: order.index(regions.kind(c.region))
    )
    limbs = {(c.target, c.region[-1] * (regions.kind(c.region) in regions.LEG[1:])): c for c in reversed(asked)}
    return list(limbs.values())


def _falls(contact: Contact, posture: Posture) -> bool:
    """Whether the region drops until it is borne. A foot over the floor may hang instead, and a thigh may span."""
    kind = regions.kind(contact.region)
    raised = kind == "heel" and contact.target != FLOOR and not on_a_rung(contact, posture)
    return contact.bears and ((posture.lying and kind in (*regions.TRUNK, "calf")) or raised)


def _tips_back(contact: Contact, rests: dict[Contact, Rest], posed: Posed, posture: Posture, setting: Setting) -> bool:
    """Whether its pull would make a plank of someone who leans: a foot far from the floor, a chest over a low back."""
    if contact.target == FLOOR and backs(posture):
        reaches = reaches_floor(posed.character, posed.pose.root[2] - setting.room.floor)
        return not reaches and rests[contact].gap(posed) > NEAR_ENOUGH
    if contact.region != "chest" or contact not in backs(posture) or recline_for(posture, setting):
        return False
    gaps = [rests[back].gap(posed) for back in backs(posture) if back.region == "waist" and back in rests]
    return bool(gaps) and rests[contact].gap(posed) > min(gaps) + NEARLY["chest"]


def _nearly(rest: Rest, contact: Contact, posed: Posed, posture: Posture, setting: Setting) -> bool:
    toes = regions.kind(contact.region) == "toes" and contact.target == FLOOR
    if on_a_rung(contact, posture):
        return False  # where this seat has its own is looked up
    if contact in backs(posture) and recline_for(posture, setting):
        return rest.gap(posed) < SINKING
    if _falls(contact, posture) or (toes and reaches_floor(posed.character, posed.pose.root[2] - setting.room.floor)):
        return rest.gap(posed) < FALLING
    return rest.gap(posed) < NEARLY.get(regions.kind(contact.region), NEAR_ENOUGH)


def _standing_goals(posed: Posed, posture: Posture, setting: Setting) -> list[Goal]:
    """The goals that hold whichever contacts are made."""
    probes = probes_of(posed.character)
    shoulders = regions.named("upperarm")[probes.regions] & (probes.along < 0.6)
    body = probes.where(regions.named(*regions.TRUNK, *regions.LEG)[probes.regions] | shoulders)
    lower = probes.where(~regions.named("thigh")[probes.regions] | (probes.along > 0.5))
    return [
        ObeyLimits(),
        KeepOutOfRoom(body, setting.scenery),
        KeepApart(lower.of(*regions.LEG, side="l"), lower.of(*regions.LEG, side="r")),
        Reach(0, np.zeros(3), posed.pose.root, STAY * np.eye(3)[:2]),
        gaze_goal(posed, posture, eyeline(posed, posture, setting)),
    ]


def _soles(made: list[Contact], posture: Posture) -> list[Goal]:
    names = {contact.region for contact in made}
    flat = [c for c in made if flat_side(c, posture) is not None and f"toes_{c.region[-1]}" in names and c.bears]
    return [Face(regions.REGIONS[contact.region].joint, DOWN, DOWN, SOLE) for contact in flat]


def _leans(made: list[Contact]) -> bool:
    return any(contact.region in regions.TRUNK[1:] for contact in made)


def _balance(character: Character, made: list[Contact], posture: Posture, setting: Setting) -> list[Goal]:
    """The whole body over its feet, or a trunk over the hips and thighs, unless it leans or is propped on something."""
    arms = wanted(posture, setting, *regions.ARM)
    propped = any(g.touching[PALM] and g.normal[2] > 0.8 and not posture.hold(g.noun) for g in posture.grips)
    level = abs(posture.angles[0, 0]) > np.pi / 3  # on all fours, whether or not the hands were seen to touch
    leant = any(is_asked(c, posture, setting) and regions.kind(c.region) in ("hips", "upperarm") for c in made)
    if (
        not made
        or level
        or propped
        or leant
        or _leans(made)
        or (not posture.noisy and any(not contact.own for contact in arms))
    ):
        return []
    probes = probes_of(character)
    if all(regions.kind(contact.region) in ("heel", "toes") for contact in made):
        soles = np.isin(probes.regions, [regions.INDEX[contact.region] for contact in made])
        return [KeepBalance(probes.where(soles), margin=0.05)]
    return [KeepBalance(probes.of("hips", "thigh", "calf"), UPPER_BODY, margin=0.08)]


def _relaxed(posture: Posture, made: list[Contact], lost: list[Contact]) -> StayNear:
    """The posture, less what it owed to the contacts that were lost."""
    angles = posture.angles.copy()
    for side in joints.SIDES:
        foot = {f"heel_{side}", f"toes_{side}"}
        if any(c.region in foot and c.frequency for c in lost) and all(c.region not in foot for c in made):
            angles[joints.INDEX[f"foot_{side}"], 0] = max(angles[joints.INDEX[f"foot_{side}"], 0], HANGING_FOOT)
            angles[joints.INDEX[f"ball_{side}"]] = 0
            shin = angles[joints.named("pelvis") | joints.named("thigh", "calf", side=side), 0].sum()
            if -np.pi / 3 < shin < 0:  # it swings down under the knee
                angles[joints.INDEX[f"calf_{side}"], 0] -= SWUNG * shin
    if _leans(lost) and not _leans(made) and -np.pi / 3 < angles[0, 0] < -UNLEANING:
        angles[joints.named("pelvis", "thigh"), 0] += (-UNLEANING - angles[0, 0]) * np.array([1, -1, -1])
        angles[joints.named("spine"), 0] = UNLEANING / 2.2
    return StayNear(angles, posture.spreads)
