"""One person in one PiGraph's interaction (section 7). Nothing here knows any verb."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .candidates import Candidate, Request, arranged, candidates, drawn
from .fit_arms import fit_arms
from .fit_body import Fit, fit_body
from .gaze import eyeline, is_seen
from .penetration import penetration, props_sunk
from .pigraph import PiGraph
from .posture import Posture
from .rests import gap_of, is_asked
from .roles import needs
from .scores import Scores, score
from .setting import Setting

POSTURES_TRIED = 3  # at first; then the first and one of another stance in a wide search, if none of them fits
ATTEMPTS = 3  # solves for each search
POOR_PLACE = 60.0  # a placement cost that is not worth solving while a wider search remains
CLUTTERED = 300.0  # the cost of an arrangement in which objects cut each other
DEEP = 0.011  # m of penetration
PROP_DEEP = 0.0075  # m of a prop in the body that count as that
AFLOAT = 0.012  # m of gap under the support
STRAINED = 55.0  # the solver's cost of a pose that no longer looks like its posture
EACH_TASK = 20.0  # more for each object that stands by, besides the carrier
TOLERABLE = 160.0  # and of one that a wider search is unlikely to better
LOST_COST = 3.0  # of each contact that was given up


class Snapshot(NamedTuple):
    fit: Fit
    setting: Setting
    posture: Posture
    scores: Scores
    penetration: float  # m
    gap: float  # m, under what carries the person
    missed: tuple[str, ...]  # the objects that should be touched or looked at, and are not
    eyeline: Floats | None

    @property
    def sound(self) -> bool:
        """Whether its contacts are true."""
        return self.penetration < DEEP and self.gap < AFLOAT and not self.missed

    @property
    def cost(self) -> float:
        faults = (not self.sound) + len(self.missed) + self.penetration / DEEP / 10
        return self.fit.cost + LOST_COST * len(self.fit.lost) - self.scores.total + 500 * faults


def generate(request: Request, rng: np.random.Generator, thorough: bool = True) -> Snapshot | None:
    """The first candidate that solves well, else the best one. None if there is nowhere to be at all.

    A search that is not thorough is for furniture that can be exchanged: it gives None rather than a poor result.
    """
    order = drawn(request, rng)
    strained = STRAINED + EACH_TASK * sum(
        not order[0].hold(noun) and noun != order[0].carrier for noun in request.setting.named
    )
    others = sorted(  # in a full room, a laptop goes on the lap
        order[POSTURES_TRIED:], key=lambda p: (p.carrier == order[0].carrier, p.lying, len(needs(p, ())))
    )
    bodies: list[tuple[Fit, Candidate]] = []
    solved: list[Snapshot] = []
    for wide in (False, True) if thorough else (False,):
        postures = order[:1] + others[:1] if wide else order[:POSTURES_TRIED]
        for attempt, placed in enumerate(candidates(request, postures, rng, wide)):
            if attempt == (ATTEMPTS if thorough else ATTEMPTS - 1):
                break
            if wide or placed.placement.cost < POOR_PLACE:
                candidate = arranged(request.character, placed)
                if candidate.clutter > CLUTTERED:
                    continue
                body = fit_body(request.character, candidate.placement.pose, candidate.posture, candidate.setting)
                if body.cost > strained:  # its arms are only worth the time if nothing better comes
                    bodies.append((body, candidate))
                    continue
                solved.append(finish(body, candidate, request.pigraph))
                if solved[-1].sound and solved[-1].fit.cost < strained:
                    return solved[-1]
        if not thorough:
            return None
        if bodies and not any(snapshot.sound for snapshot in solved):
            solved.append(finish(*min(bodies, key=lambda each: each[0].cost), request.pigraph))
            bodies.clear()
        if any(snapshot.sound and snapshot.fit.cost < TOLERABLE for snapshot in solved):
            break
    return min(solved, key=lambda snapshot: snapshot.cost, default=None)


def finish(body: Fit, candidate: Candidate, pigraph: PiGraph | None) -> Snapshot:
    """Solves the arms, and measures the result."""
    posture = candidate.posture
    fit, setting = fit_arms(body, posture, candidate.setting, candidate.props, candidate.roving)
    posed, point = fit.posed, eyeline(fit.posed, posture, setting)
    gaps = [gap_of(posed, contact, setting) for contact in posture.supports]
    depth = max(penetration(posed, setting), props_sunk(posed, setting) + DEEP - PROP_DEEP)
    missed = {*fit.missed, *_untouched(fit, posture, setting)}
    watched = setting.things.get(posture.watched) if posture.watched in setting.named else None
    if watched and point is not None and not is_seen(watched, point, posed, posture, setting):
        missed.add(posture.watched)
    scores = score(posed, posture, pigraph, setting)
    return Snapshot(fit, setting, posture, scores, depth, max(gaps, default=0.0), tuple(sorted(missed)), point)


def _untouched(fit: Fit, posture: Posture, setting: Setting) -> set[str]:
    """The named objects of which no contact was made."""
    sought = {
        c.target for c in (*fit.made, *fit.lost) if not c.own and c.target in set(setting.named) & set(setting.things)
    }
    made = {c.target for c in fit.made if not is_asked(c, posture, setting) or gap_of(fit.posed, c, setting) < AFLOAT}
    return sought - made - {grip.noun for grip in posture.grips}
