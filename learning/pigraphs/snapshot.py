"""One person in one PiGraph's interaction (section 7). Nothing here knows any verb."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..body import regions
from ..body.character import Character
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.room import FLOOR, Part, Placed
from .arrangement import add_around, add_support_at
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

POSTURES_TRIED = 3  # at first; then the first and one more in a wide search, if none of them fits
SIZE_SPREAD = 0.065  # m of leg length within which one person does as another
ATTEMPTS = 3  # solves for each search
RANK_COST = 7.0  # of each step down the order that the seed drew, so that takes differ while what fits badly loses
POOR_PLACE = 60.0  # a placement cost that is not worth solving while a wider search remains
DEEP = 0.011  # m of penetration
AFLOAT = 0.012  # m of gap under the support
STRAINED = 55.0  # the solver's cost of a pose that no longer looks like its posture
TOLERABLE = 160.0  # and of one that a wider search is unlikely to better
LOST_COST = 3.0  # of each contact that was given up


class Snapshot(NamedTuple):
    fit: Fit
    setting: Setting
    scores: Scores
    penetration: float  # m
    gap: float  # m, under what carries the person
    missed: tuple[str, ...]  # the objects that should be touched and are not

    @property
    def sound(self) -> bool:
        """Whether its contacts are true."""
        return self.penetration < DEEP and self.gap < AFLOAT and not self.missed

    @property
    def cost(self) -> float:
        return self.fit.cost + LOST_COST * len(self.fit.lost) - self.scores.total + 500 * (not self.sound)


@dataclass(frozen=True, eq=False)
class Request:
    character: Character
    pigraph: PiGraph
    setting: Setting  # with the objects that the room has
    missing: Mapping[str, Part] = field(default_factory=dict)  # models for the rest
    supports: Priors = field(default_factory=dict)


class Candidate(NamedTuple):
    posture: Posture
    setting: Setting
    placement: Placement
    cost: float


def generate(request: Request, rng: np.random.Generator, thorough: bool = True) -> Snapshot | None:
    """The first candidate that solves well, else the best one. None if there is nowhere to be at all.

    A search that is not thorough is for furniture that can be exchanged: it gives None rather than a poor result.
    """
    order = _drawn(request, rng)
    bodies: list[tuple[Fit, Candidate]] = []
    solved: list[Snapshot] = []
    for wide in (False, True) if thorough else (False,):
        postures = order[:1] + order[POSTURES_TRIED : POSTURES_TRIED + 1] if wide else order[:POSTURES_TRIED]
        candidates = list(_candidates(request, postures, rng, wide))
        if len(candidates) > 1:
            candidates.sort(key=lambda candidate: candidate.cost - _merit(request, candidate))
        for candidate in candidates[: ATTEMPTS if thorough else ATTEMPTS - 1]:
            if wide or candidate.placement.cost < POOR_PLACE:
                body = fit_body(request.character, candidate.placement.pose, candidate.posture, candidate.setting)
                if body.cost > STRAINED:  # its arms are only worth the time if nothing better comes
                    bodies.append((body, candidate))
                    continue
                solved.append(_finish(request, body, candidate))
                if solved[-1].sound and solved[-1].fit.cost < STRAINED:
                    return solved[-1]
        if not thorough:
            return None
        if bodies and not any(snapshot.sound for snapshot in solved):
            solved.append(_finish(request, *min(bodies, key=lambda each: each[0].cost)))
            bodies.clear()
        if any(snapshot.sound and snapshot.fit.cost < TOLERABLE for snapshot in solved):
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
    present = {regions.NAMES[region] for region in probes_of(request.character).regions}
    for rank, learned in enumerate(postures):
        posture = (learned.mirrored() if _either_way(learned) and rng.random() < 0.5 else learned).sampled(rng)
        posture = completed(posture).limited_to(present)
        setting = request.setting
        if posture.supports and (carrier := posture.supports[0].target) in request.missing:
            setting = add_support_at(setting, carrier, request.missing[carrier], request.character, posture, rng)
        if (placement := place(request.character, posture, setting, rng, wide)) is None:
            continue
        posed = Posed(request.character, placement.pose)
        for noun in sorted(request.missing, key=lambda noun: len(ancestors(noun, request.supports))):
            if noun not in setting.things:
                parent = (*ancestors(noun, request.supports), FLOOR)[0]
                setting = add_around(setting, noun, request.missing[noun], parent, posed, posture, rng)
        yield Candidate(posture, setting, placement, placement.cost + RANK_COST * rank)
        if placement.cost < RANK_COST * (rank + 1):  # a later one could hardly win
            return


def _merit(request: Request, candidate: Candidate) -> float:
    posed = Posed(request.character, candidate.placement.pose)
    return score(posed, candidate.posture, request.pigraph, candidate.setting).total


def _either_way(posture: Posture) -> bool:
    """A posture may be mirrored unless a hand is busy with an object: which hand does that is part of the action."""
    idle = {FLOOR, *(contact.target for contact in posture.supports)}
    return all(c.own or c.target in idle for c in posture.contacts if regions.kind(c.region) == "hand")


def _finish(request: Request, body: Fit, candidate: Candidate) -> Snapshot:
    posture, setting = candidate.posture, candidate.setting
    fit = fit_arms(body, posture, setting)
    gaps = [
        rest_on_object(fit.posed, contact, setting, 1).gap(fit.posed) if setting.offers(contact) else np.inf
        for contact in posture.supports
    ]
    missed = {c.target for c in fit.lost if c.target in setting.things} - {contact.target for contact in fit.made}
    scores = score(fit.posed, posture, request.pigraph, setting)
    return Snapshot(
        fit, setting, scores, penetration(fit.posed, setting), max(gaps, default=0.0), tuple(sorted(missed))
    )
