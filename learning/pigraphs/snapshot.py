"""One person in one PiGraph's interaction (section 7). Nothing here knows any verb."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..body import regions
from ..body.character import Character
from ..body.pose import Posed
from ..geometry.room import FLOOR, Part, Placed
from .arrangement import add_around, add_support
from .completion import completed
from .fit_arms import fit_arms
from .fit_body import Fit, fit_body
from .pigraph import PiGraph
from .place_prior import nearest_level
from .placement import Placement, place
from .posture import Posture
from .rests import rest_on_object
from .scores import Scores, penetration, proportion_score, score
from .setting import Setting
from .supports import Priors, ancestors

POSTURES_TRIED = 3  # at first; as many again for a wide search if none of them fits
SIZE_SPREAD = 0.065  # m of leg length within which one person does as another
ATTEMPTS = 3  # solves for each search
RANK_COST = 7.0  # of each step down the order that the seed drew, so that takes differ while what fits badly loses
POOR_PLACE = 60.0  # a placement cost that is not worth solving while a wider search remains
DEEP = 0.011  # m of penetration
AFLOAT = 0.012  # m of gap under the support
STRAINED = 70.0  # the solver's cost of a pose that no longer looks like its posture
LOST_COST = 3.0  # of each contact that was given up


class Snapshot(NamedTuple):
    fit: Fit
    setting: Setting
    scores: Scores
    penetration: float  # m
    gap: float  # m, under what carries the person

    @property
    def sound(self) -> bool:
        """Whether its contacts are true."""
        return self.penetration < DEEP and self.gap < AFLOAT

    @property
    def cost(self) -> float:
        return self.fit.cost + LOST_COST * len(self.fit.lost) - self.scores.total + 500 * (not self.sound)


@dataclass(frozen=True, eq=False)
class Request:
    character: Character
    pigraph: PiGraph
    setting: Setting  # with the objects that the room has
    missing: Mapping[str, Part] = field(default_factory=dict)  # models for the rest, each support before its load
    supports: Priors = field(default_factory=dict)


class Candidate(NamedTuple):
    posture: Posture
    setting: Setting
    placement: Placement
    cost: float


def generate(request: Request, rng: np.random.Generator) -> Snapshot | None:
    """The first candidate that solves well, else the best one. None if there is nowhere to be at all."""
    order, solved = _drawn(request, rng), []
    for wide in (False, True):
        postures = order[:1] + order[POSTURES_TRIED : POSTURES_TRIED + 2] if wide else order[:POSTURES_TRIED]
        candidates = sorted(_candidates(request, postures, rng, wide), key=lambda candidate: candidate.cost)
        for candidate in candidates[:ATTEMPTS]:
            if wide or candidate.placement.cost < POOR_PLACE:
                solved.append(_solve(request, candidate))
                if solved[-1].sound and solved[-1].fit.cost < STRAINED:
                    return solved[-1]
        if any(snapshot.sound and snapshot.fit.cost < 2 * STRAINED for snapshot in solved):
            break
    return min(solved, key=lambda snapshot: snapshot.cost, default=None)


def _drawn(request: Request, rng: np.random.Generator) -> list[Posture]:
    """The postures in a random order, likely ones first."""
    postures = request.pigraph.postures
    odds = np.array([_log_odds(request, posture) for posture in postures]) + rng.gumbel(size=len(postures))
    return [postures[number] for number in np.argsort(-odds, kind="stable")]


def _log_odds(request: Request, posture: Posture) -> float:
    """Its weight, and how like this body and this support those were that showed it."""
    misses = ((posture.leg_length - request.character.skeleton.leg_length) / SIZE_SPREAD) ** 2
    if posture.supports:
        noun, floor = posture.supports[0].target, request.setting.room.floor
        if noun in request.setting.things:
            misses += nearest_level(request.setting.things[noun], posture, floor)[1]
        elif noun in request.missing:
            misses += nearest_level(Placed(request.missing[noun]), posture, 0.0)[1]
    return float(np.log(posture.weight)) + proportion_score(request.character, posture) - misses / 2


def _candidates(request: Request, postures: list[Posture], rng: np.random.Generator, wide: bool) -> Iterator[Candidate]:
    for rank, learned in enumerate(postures):
        posture = (learned.mirrored() if _either_way(learned) and rng.random() < 0.5 else learned).sampled(rng)
        posture = completed(posture)
        setting = request.setting
        if posture.supports and (carrier := posture.supports[0].target) in request.missing:
            setting = add_support(setting, carrier, request.missing[carrier])
        if (placement := place(request.character, posture, setting, rng, wide)) is None:
            continue
        posed = Posed(request.character, placement.pose)
        for noun, part in request.missing.items():
            if noun not in setting.things:
                parent = (*ancestors(noun, request.supports), FLOOR)[0]
                setting = add_around(setting, noun, part, parent, posed, posture, rng)
        merit = score(posed, posture, request.pigraph, setting).total
        yield Candidate(posture, setting, placement, placement.cost + RANK_COST * rank - merit)
        if placement.cost < RANK_COST * (rank + 1):  # no later one can win
            return


def _either_way(posture: Posture) -> bool:
    """A posture may be mirrored unless a hand is busy with an object: which hand does that is part of the action."""
    idle = {FLOOR, *(contact.target for contact in posture.supports)}
    return all(c.own or c.target in idle for c in posture.contacts if regions.kind(c.region) == "hand")


def _solve(request: Request, candidate: Candidate) -> Snapshot:
    posture, setting = candidate.posture, candidate.setting
    fit = fit_arms(fit_body(request.character, candidate.placement.pose, posture, setting), posture, setting)
    gaps = [
        rest_on_object(fit.posed, c, setting, 1).closest(fit.posed)[0] for c in posture.supports if setting.offers(c)
    ]
    scores = score(fit.posed, posture, request.pigraph, setting)
    return Snapshot(fit, setting, scores, penetration(fit.posed, setting), max(gaps, default=0.0))
