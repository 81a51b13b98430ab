"""One PiGraph for a set of actions that may never have been seen together.

One action carries the person, and gives the postures. Each of the others takes the parts of the body that it needs.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..beat import Beat
from ..body import joints
from ..errors import PiGraphError
from ..geometry.room import FLOOR
from ..geometry.scan import noun_of
from .graft import grafted, misfit, thigh_pitches
from .handling import LAP
from .pigraph import PiGraph
from .posture import Posture
from .roles import LEGS, TRUNK, Role, bare, with_parents
from .supports import Priors
from .tasks import Roles, tasks_of

AS_SHOWN = 2.0  # the gain of a posture in which the action itself was seen
UNASKED = 26.0  # the cost of one that was shown as part of another action, which nobody asked for
HANDY = 11.0  # or if that is only to stand, or to use a seat that is there
AT_HAND = 5.0  # the gain of each object that the room has already
MANNER = 24.0  # and of each word for the manner that a posture answers to
ALIKE = np.radians(30)  # thighs and knees this near to each other's make one stance
MOST_COMPOSED = 24  # postures
PARTS = {LEGS: "the legs", TRUNK: "the back"}


def composed(
    beat: Beat, roles: Roles, present: Collection[str], priors: Priors, rng: np.random.Generator
) -> tuple[PiGraph, list[str]]:
    """With sentences for the user. `roles` are the known ways to do each action; `present` are the room's nouns."""
    carrying = [action for action, ways in roles.items() if 2 * sum(role.carries for role in ways) > len(ways)]
    if len(carrying) > 1:
        raise PiGraphError(f"{beat.actor} cannot {carrying[0]} and {carrying[1]} at once: each takes their weight.")
    tasks, notes = tasks_of(beat, {action: ways for action, ways in roles.items() if action not in carrying}, priors)
    carriers = [role for action in carrying for role in roles[action] if role.carries]
    named, casts = [action.noun for action in beat.actions], []
    for base, cost, source in _bases(beat, carriers, tasks, present):
        if (cast := _cast(base, source, tasks, present, rng)) is not None:
            cost += sum(each for _, each in cast) - MANNER * len(set(beat.manner) & set(base.manner))
            cost -= AT_HAND * (base.carrier in present and base.carrier not in named)
            casts.append((cost, base, source, [role for role, _ in cast]))
    if not casts:
        raise _conflict(beat, tasks)
    casts = sorted(casts, key=lambda each: each[0])[: MOST_COMPOSED if tasks else None]
    weights = np.exp(np.maximum(casts[0][0] - np.array([cost for cost, *_ in casts]), -600) / 2)
    postures = (replace(_together(base, cast), weight=w) for (_, base, _, cast), w in zip(casts, weights, strict=True))
    _, _, source, likeliest = casts[0]
    if len(watchers := sorted((role for role in likeliest if role.urgency > 1), key=lambda role: -role.urgency)) > 1:
        notes.append(f"The eyes are on the {watchers[0].action.noun}, and so not on the {watchers[1].action.noun}.")
    return _joined(beat, [*carriers[:1], source, *likeliest], tuple(postures)), notes


def _together(base: Posture, cast: list[Role]) -> Posture:
    """The eyes go to the action that needs them most."""
    looker = max(cast, key=lambda role: role.urgency, default=None)
    for role in sorted(cast, key=lambda role: not role.claims):
        base = grafted(base, role, role is looker and role.urgency > 0)
    return base


def _bases(
    beat: Beat, carriers: list[Role], tasks: Roles, present: Collection[str]
) -> Iterator[tuple[Posture, float, Role]]:
    """The postures of the carrying action, and those in which a task was shown if they are of its stance."""
    for role in carriers:
        if len(role.pigraph.actions) == 1 or set(role.pigraph.actions) <= set(beat.actions) or not _alone(carriers):
            yield role.own, role.cost - 2 * np.log(role.shown.weight), role
    rooted = [action for action, ways in tasks.items() if any(_is_rooted(role) for role in ways)]
    for role in (role for action in (rooted or tasks) for role in tasks[action]):
        shown, asked = role.shown, {action.verb for action in beat.actions}
        unasked = any(action.verb not in asked for action in role.pigraph.actions)
        if carriers and (unasked or not any(_one_stance(shown, carrier.own) for carrier in carriers)):
            continue
        if shown.carrier == FLOOR or shown.carrier not in (action.noun for action in tasks):
            nouns = {action.noun for action in role.pigraph.actions}
            base = bare(shown, with_parents(shown, {*nouns, shown.watched}) - with_parents(role.own, _parents(role)))
            handy = (shown.carrier in present or shown.standing) and not shown.lying
            yield base, unasked * (HANDY if handy else UNASKED) - 2 * np.log(shown.weight) - AS_SHOWN, role


def _alone(carriers: list[Role]) -> bool:
    """Whether the carrying action was ever shown by itself."""
    return any(len(role.pigraph.actions) == 1 for role in carriers)


def _parents(role: Role) -> list[str]:
    return [bearing.parent for bearing in role.own.bearings if role.shown.bearing(bearing.noun)]


def _is_rooted(role: Role) -> bool:
    """Whether it meets something that stays where it is, and so says most about the stance."""
    return bool(role.claims) and not role.own.hold(role.action.noun)


def _one_stance(one: Posture, other: Posture) -> bool:
    if (one.carrier, one.standing, one.lying) != (other.carrier, other.standing, other.lying):
        return False
    knees = (one.angles - other.angles)[joints.named("calf"), 0]
    return not one.standing or bool(np.abs([*knees, *(thigh_pitches(one) - thigh_pitches(other))]).max() < ALIKE)


def _cast(
    base: Posture, source: Role, tasks: Roles, present: Collection[str], rng: np.random.Generator
) -> list[tuple[Role, float]] | None:
    """A way to do each task in this posture, such that no two need the same part of the body."""
    options, base = [], replace(base, bearings=(*base.bearings, *source.own.bearings))
    for action, ways in tasks.items():
        best: dict[frozenset[str], tuple[float, Role, float]] = {}
        for role in [source] if action == source.action else ways:
            cost = role.cost + (role is not source) * misfit(base, role)
            cost -= AT_HAND * len(role.things & set(present))
            drawn = cost - 2 * (np.log(role.shown.weight) + rng.gumbel())
            if role.claims not in best or drawn < best[role.claims][0]:
                best[role.claims] = drawn, role, cost
        options.append(list(best.values()))
    casts = [cast for cast in itertools.product(*options) if _apart([role for _, role, _ in cast], base)]
    cast = min(casts, key=lambda cast: sum(drawn for drawn, _, _ in cast), default=None)
    return None if cast is None else [(role, cost) for _, role, cost in cast]


def _apart(roles: list[Role], base: Posture) -> bool:
    claims = [*base.busy, *(claim for role in roles for claim in role.claims)]
    on_its_feet = base.standing and any(_needs_a_seat(role) for role in roles)
    askew = any(TRUNK in role.claims and role.shown.standing != base.standing for role in roles)
    return len(claims) == len(set(claims)) and not on_its_feet and not askew


def _needs_a_seat(role: Role) -> bool:
    return not role.shown.standing and (LEGS in role.claims or any(hold.kind == LAP for hold in role.own.holds))


def _conflict(beat: Beat, tasks: Roles) -> PiGraphError:
    actions = " and ".join(map(str, beat.actions))
    for part, name in PARTS.items():
        takers = sum(all(part in role.claims for role in ways) for ways in tasks.values())
        if takers > 1 or (takers and part == LEGS and len(tasks) < len(beat.actions) < 3):
            return PiGraphError(f"{beat.actor} cannot {actions} at once: more than one of them takes {name}.")
    return PiGraphError(f"{beat.actor} cannot {actions} at once: that takes more than two hands.")


def _joined(beat: Beat, sources: list[Role], postures: tuple[Posture, ...]) -> PiGraph:
    """The links and volumes of the likeliest PiGraph for each action, together."""
    mains = {role.action: role for role in sources}
    graphs, links = [role.pigraph for role in mains.values()], []
    nouns: dict[str, Floats] = {}
    for action, role in mains.items():
        old = next(each.noun for each in role.pigraph.actions if each == action or each.verb == action.verb)
        own = [link for link in role.pigraph.links if noun_of(link.label) in (old, FLOOR)]
        links += [link if old in (action.noun, FLOOR) else replace(link, label=action.noun) for link in own]
        nouns |= role.pigraph.nouns if old == action.noun else {action.noun: role.pigraph.joint_weights}
    fields = ("joint_weights", "coactivation", "volume")
    arrays = {name: np.max([getattr(graph, name) for graph in graphs], axis=0) for name in fields}
    return replace(graphs[0], actions=beat.actions, postures=postures, links=tuple(links), nouns=nouns, **arrays)
