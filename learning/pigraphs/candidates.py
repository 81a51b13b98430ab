"""Draws postures, and finds each a place and its objects, for the solver to make exact."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..body import joints, regions
from ..body.character import Character
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.room import FLOOR, Part, Placed
from .armrests import is_at_a_table, is_free
from .arrangement import add_around, add_support_at
from .bearings import extent
from .completion import completed
from .pigraph import PiGraph
from .place_prior import nearest_level
from .placement import Placement, place
from .posture import Posture
from .recliners import laid_back, recline_for
from .rests import backs, hanging_legs
from .roles import needs
from .scores import proportion_score, score
from .seating import leaning, sat_back
from .setting import Setting
from .supply import Supply

SIZE_SPREAD = 0.065  # m of leg length within which one person does as another
FAIR_PLACE = 16.0  # a placement cost that is solved at once, without placing further postures
RANK_COST = 7.0  # of each step down the order that the seed drew, so that takes differ while what fits badly loses
SITTING_BACK = 1.6  # the gain of leaning back on a seat that is there, which makes up for its fitting less often
SITTING_UP = 5.5  # the gain of not leaning back at a table, which is then within reach of idle arms
BOWED = np.radians(28)  # a trunk that bends further, for the elbows to be on the knees, loses as much there
RECLINING = 9.0  # in its place, where the back slopes: no one perches on the end of a deck chair
ROVING, ROVING_SHARES = (("l", "r"), ("l",), ("r",), ()), (0.5, 0.12, 0.12, 0.26)  # of the takes


@dataclass(frozen=True, eq=False)
class Request:
    character: Character
    pigraph: PiGraph
    setting: Setting  # with the objects that the room has
    supply: Supply  # of the rest


class Candidate(NamedTuple):
    posture: Posture
    setting: Setting
    placement: Placement
    cost: float
    props: dict[str, Part]  # models of what is held; before it is arranged, of what stands round the person too
    clutter: float = 0.0  # the cost of the worst place that an object had to take
    roving: tuple[str, ...] = ()  # the sides whose idle arms take up an armrest or a table, if they find one


def drawn(request: Request, rng: np.random.Generator) -> list[Posture]:
    """The postures in a random order, likely ones first."""
    postures = [leaning(posture, request.pigraph.postures) for posture in request.pigraph.postures]
    odds = np.array([_log_odds(request, posture) for posture in postures]) + rng.gumbel(size=len(postures))
    return [postures[number] for number in np.argsort(-odds, kind="stable")]


def _log_odds(request: Request, posture: Posture) -> float:
    """Its weight, and how like this body and this support those were that showed it."""
    misses = ((posture.leg_length - request.character.skeleton.leg_length) / SIZE_SPREAD) ** 2
    if (noun := posture.carrier) in request.setting.things:
        misses += nearest_level(request.setting.things[noun], posture, request.setting.room.floor)[1]
        at_ease = backs(posture) and hanging_legs(posture) and not posture.works_at_something
        misses -= (RECLINING if recline_for(posture, request.setting) else SITTING_BACK) * bool(at_ease)
        idle = not backs(posture) and all(is_free(side, posture, request.setting) for side in joints.SIDES)
        if idle and is_at_a_table(request.setting.things[noun], request.setting):
            bowed = posture.angles[joints.named("pelvis", "spine"), 0].sum() > BOWED
            misses += SITTING_UP if bowed else -SITTING_UP
    elif noun in request.setting.named and noun != FLOOR and (part := request.supply.model(noun)):
        misses += nearest_level(Placed(part), posture, 0.0)[1]
    return float(np.log(posture.weight)) + proportion_score(request.character, posture) - misses / 2


def candidates(request: Request, postures: list[Posture], rng: np.random.Generator, wide: bool) -> Iterator[Candidate]:
    """The best first. One that finds a fair place comes at once, so that the rest may never be placed."""
    waiting: list[Candidate] = []
    for rank, learned in enumerate(postures):
        posture = laid_back(request.character, varied(request, learned, rng), request.setting)
        if candidate := placed(request.character, posture, request.setting, request.supply, rng, wide):
            if backs(posture):
                posture, placement = sat_back(request.character, posture, candidate.setting, candidate.placement, rng)
                candidate = candidate._replace(posture=posture, placement=placement, cost=placement.cost)
            roving = ROVING[rng.choice(len(ROVING), p=ROVING_SHARES)]
            waiting.append(candidate._replace(cost=candidate.cost + RANK_COST * rank, roving=roving))
        if waiting and waiting[-1].placement.cost < FAIR_PLACE:
            yield waiting.pop()
    if len(waiting) > 1:
        waiting.sort(key=lambda candidate: candidate.cost - _merit(request, candidate))
    yield from waiting


def varied(request: Request, learned: Posture, rng: np.random.Generator) -> Posture:
    present = {regions.NAMES[region] for region in probes_of(request.character).regions}
    posture = (learned.mirrored() if _either_way(learned) and rng.random() < 0.5 else learned).sampled(rng)
    return completed(posture).limited_to(present)


def placed(
    character: Character,
    posture: Posture,
    setting: Setting,
    supply: Supply,
    rng: np.random.Generator,
    wide: bool = False,
) -> Candidate | None:
    """The person on their carrier, and models of all else that they need."""
    nouns = needs(posture, setting.named, setting.things)
    setting = replace(setting, things={noun: setting.things[noun] for noun in nouns if noun in setting.things})
    lacking = [*(noun for noun in nouns if noun not in setting.things), *(hold.noun for hold in posture.holds)]
    models = {noun: supply.model(noun, posture.bearing(noun) if noun != posture.carrier else None) for noun in lacking}
    if any(part is None for noun, part in models.items() if noun != posture.watched or noun in setting.named):
        return None
    parts = {noun: part for noun, part in models.items() if part}
    carrier = parts.pop(posture.carrier, None)
    others = extent(posture, {noun: part for noun, part in parts.items() if not posture.hold(noun)})
    if carrier is not None:
        smaller = supply.smallest(posture.carrier, character.height * posture.lying)
        if (furnished := add_support_at(setting, carrier, smaller, character, posture, others)) is None:
            return None
        setting = furnished
    placement = place(character, posture, setting, rng, wide, others)
    return placement and Candidate(posture, setting, placement, placement.cost, parts)


def arranged(character: Character, candidate: Candidate) -> Candidate:
    """With the objects that stand round the person."""
    posture, setting, costs = candidate.posture, candidate.setting, [0.0]
    posed, props = Posed(character, candidate.placement.pose), {}
    for noun, part in candidate.props.items():
        if posture.hold(noun):
            props[noun] = part
        else:
            setting, cost = add_around(setting, noun, part, posed, posture)
            costs.append(cost)
    return candidate._replace(setting=setting, props=props, clutter=max(costs))


def _merit(request: Request, candidate: Candidate) -> float:
    posed = Posed(request.character, candidate.placement.pose)
    return score(posed, candidate.posture, request.pigraph, candidate.setting).total


def _either_way(posture: Posture) -> bool:
    """A posture may be mirrored unless a hand is busy with an object: which hand does that is part of the action."""
    idle = {FLOOR, posture.carrier}
    hands = (c for c in posture.contacts if regions.kind(c.region) == "hand")
    return not posture.grips and all(c.own or c.target in idle for c in hands)
