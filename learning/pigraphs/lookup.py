"""Finds what is known about one action: as it was observed, or else on other objects (section 8.4)."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..beat import Action
from ..geometry.room import FLOOR, PERSON
from .bearings import beneath
from .pigraph import PiGraph
from .posture import Bearing, Posture
from .roles import Role, role_in, with_parents
from .supply import SLIM
from .supports import Priors, likeliest_parent

SIZE_SPREAD = np.array([0.4, 0.4, 0.22])  # of the logarithm of a width, a depth and a height
UNKNOWN_SIZE = 6.0  # the cost of an object whose size was not seen
OTHER_STANDPOINT = 8.0  # of one that hangs or stands on a table where the other did not
TAKEN_UP = 2.0  # of holding what was never seen held


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The part of a Model that snapshots draw on."""

    pigraphs: Mapping[str, PiGraph]
    supports: Priors = field(default_factory=dict)
    hung: Mapping[str, float] = field(default_factory=dict)

    @property
    def verbs(self) -> set[str]:
        return {action.verb for graph in self.pigraphs.values() for action in graph.actions}


def observed(action: Action, known: Knowledge) -> list[Role]:
    graphs = [graph for graph in known.pigraphs.values() if action in graph.actions]
    return [role_in(posture, action, graph) for graph in graphs for posture in graph.postures]


def retargeted(action: Action, known: Knowledge, size: Callable[[], Floats]) -> list[Role]:
    """The verb as it was seen on all other objects, at a cost that grows as they differ from this one."""
    seen = sorted({each for graph in known.pigraphs.values() for each in graph.actions if each.verb == action.verb})
    seen = [each for each in seen if each.noun != FLOOR] or seen
    measured = size() if seen else np.zeros(3)
    roles = [_moved(role, action, known, measured) for each in seen for role in observed(each, known)]
    roles = [role for role in roles if action.noun != FLOOR or role.carries or not role.claims]
    least = min((role.cost for role in roles), default=0.0)
    return [replace(role, cost=role.cost - least) for role in roles]


def _moved(role: Role, action: Action, known: Knowledge, size: Floats) -> Role:
    old, own = role.action.noun, role.own
    bearing = own.bearing(old)
    if bearing is None or not bearing.size.any():
        return replace(role, action=action, own=own.renamed(old, action.noun), cost=UNKNOWN_SIZE)
    cost = float(((np.log((size + SLIM) / (bearing.size + SLIM)) / SIZE_SPREAD) ** 2).sum())
    if role.carries:  # the height of the seat, which is weighed later, says more than that of the box
        return replace(role, action=action, own=own.renamed(old, action.noun), cost=cost / 9)
    if bearing.parent == PERSON:
        return replace(role, action=action, own=own.renamed(old, action.noun), cost=cost + TAKEN_UP)
    kept = tuple(each for each in own.bearings if each.noun not in with_parents(own, [old]) - {old})
    own = replace(own, bearings=kept, watched=old * bool(own.watched)).renamed(old, action.noun)
    own = replace(own, bearings=()) if action.noun == FLOOR else supported(own, action.noun, known, bearing.parent)
    now = own.bearing(action.noun) or bearing
    differs = (now.parent == FLOOR, bool(now.hung)) != (bearing.parent == FLOOR, bool(bearing.hung))
    return replace(role, action=action, own=own, cost=cost + OTHER_STANDPOINT * differs)


def supported(posture: Posture, noun: str, known: Knowledge, otherwise: str = FLOOR) -> Posture:
    """The posture with an object on its usual support, which stands just under or behind it."""
    parent = likeliest_parent(noun, known.supports) or otherwise
    parent = FLOOR if parent == noun else parent
    bearings: list[Bearing] = []
    for bearing in posture.bearings:
        if bearing.noun == noun:
            hung = known.hung.get(noun, 0.0 if noun in known.supports else bearing.hung)
            bearing = replace(bearing, parent=parent, hung=hung)
            bearings += [beneath(bearing)] * (parent != FLOOR and not posture.bearing(parent))
        bearings.append(bearing)
    return replace(posture, bearings=tuple(bearings))
