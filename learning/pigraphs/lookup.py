"""Finds the PiGraph for a set of actions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..beat import Action, spec_of
from ..errors import PiGraphError, unknown
from ..geometry.room import FLOOR
from ..geometry.scan import noun_of
from .pigraph import PiGraph


def retargeted(actions: Sequence[Action], pigraphs: Mapping[str, PiGraph]) -> PiGraph | None:
    """For one verb on a new kind of object: the postures of all the objects that it was seen on (section 8.4)."""
    if len(actions) != 1:
        return None
    verb, noun = actions[0]
    seen = [graph for graph in pigraphs.values() if [action.verb for action in graph.actions] == [verb]]
    seen = [graph for graph in seen if graph.actions[0].noun != FLOOR] or seen
    if not seen:
        return None
    main = max(seen, key=lambda graph: graph.frames)
    old = main.actions[0].noun
    return replace(
        main,
        actions=tuple(actions),
        ranges=0,
        postures=tuple(posture.renamed(graph.actions[0].noun, noun) for graph in seen for posture in graph.postures),
        links=tuple(replace(link, label=noun) for link in main.links if noun_of(link.label) == old),
        nouns={noun: main.nouns[old]} if old in main.nouns else {},
    )


def refusal(actions: Sequence[Action], pigraphs: Mapping[str, PiGraph]) -> PiGraphError:
    """Why there is no PiGraph for these actions."""
    verbs = {action.verb for graph in pigraphs.values() for action in graph.actions}
    for action in actions:
        if action.verb not in verbs:
            return unknown("action", action.verb, verbs)
    related = [spec for spec, graph in pigraphs.items() if {a.verb for a in graph.actions} & {a.verb for a in actions}]
    return PiGraphError(f"{spec_of(actions)!r} was never observed as one action. Known: {', '.join(sorted(related))}.")
