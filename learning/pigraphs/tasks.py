"""The actions that do not carry the person, and the ways in which each may be done."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..beat import Action, Beat
from ..body import joints
from ..errors import PiGraphError
from ..geometry.room import FLOOR, PERSON
from .handling import HAND, HEAD
from .roles import LEGS, ONLY_LOOKS, TRUNK, Role, one_handed
from .supports import Priors

OTHER_HAND = 14.0  # the cost of doing with one hand what was seen done with the other
ONE_HAND = 7.0  # and of doing with one what was seen done with both
Roles = Mapping[Action, Sequence[Role]]


def tasks_of(beat: Beat, roles: Roles, priors: Priors) -> tuple[dict[Action, list[Role]], list[str]]:
    """With sentences for the user. Of two actions of the hands or eyes on one object, the more demanding is done."""
    chosen: dict[tuple[str, str], Action] = {}
    for action in sorted(roles, key=lambda action: (_demand(_usual(roles[action])), action)):
        bodily = any(role.claims & {LEGS, TRUNK} for role in roles[action])
        chosen[action.noun, action.verb * bodily] = action
    notes = [f"{a} is shown as part of {chosen[a.noun, '']}." for a in roles if a not in chosen.values()]
    sharing = sum(any(role.own.grips for role in roles[action]) for action in chosen.values()) > 1
    tasks, named = {}, [action.noun for action in beat.actions]
    for action in (action for action in roles if action in chosen.values()):
        ways = [_on_named(role, named, priors) for role in roles[action] if not role.carries]
        ways = [role.mirrored() for role in ways] if beat.left_handed else ways
        if any(each.noun == action.noun and _only_looks(roles[each]) for each in roles):
            ways = [_watching(role) for role in ways]
        tasks[action] = ways + [variant for role in ways if sharing for variant in _with_other_hands(role)]
    if len(lookers := [action for action, ways in tasks.items() if _only_looks(ways)]) > 1:
        raise PiGraphError(f"{beat.actor} cannot {lookers[0]} and {lookers[1]} at once: each takes their eyes.")
    return tasks, notes


def _usual(ways: Sequence[Role]) -> Role:
    return min(ways, key=lambda role: role.cost)


def _only_looks(ways: Sequence[Role]) -> bool:
    return _usual(ways).urgency == ONLY_LOOKS


def _demand(role: Role) -> tuple[bool, bool, bool, int, bool]:
    own = role.own
    tool, placed = any(grip.tool for grip in own.grips), any(hold.kind != HAND for hold in own.holds)
    return bool(role.claims), tool, placed, role.urgency, bool(own.holds)


def _watching(role: Role) -> Role:
    """With the eyes on its object, unless that is held to the head."""
    at_the_head = any(hold.kind == HEAD for hold in role.own.holds)
    return role if at_the_head else replace(role, own=replace(role.own, watched=role.action.noun))


def _with_other_hands(role: Role) -> list[Role]:
    if len(role.own.busy) == 1:
        return [role.mirrored(OTHER_HAND)]
    singles = [single for side in joints.SIDES if (single := one_handed(role, side, ONE_HAND))]
    return singles + [single.mirrored(OTHER_HAND) for single in singles if len(singles) == 1]


def _on_named(role: Role, named: Sequence[str], priors: Priors) -> Role:
    """With the object on a support that the text names anyway, if such things do stand on those."""
    bearing = role.own.bearing(role.action.noun)
    parent = next((noun for noun in named if noun in priors.get(role.action.noun, ()) and noun != FLOOR), None)
    if bearing is None or parent is None or bearing.parent in (FLOOR, PERSON, role.shown.carrier):
        return role
    return replace(role, own=role.own.renamed(bearing.parent, parent))
