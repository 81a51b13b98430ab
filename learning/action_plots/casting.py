"""The things that bare steps need."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..errors import PiGraphError, unknown
from .actions import NOUNS, facts_of, kind_of, things_of
from .plot import Item, Step
from .rules import Items, refusal, rule_of


def noun_in(name: str) -> str:
    """`cup2`, `Cup.001` and `light_switch` are named after their nouns."""
    noun = re.sub(r"[\W\d_]", "", name.lower())
    if kind_of(noun) not in NOUNS:
        raise unknown("object", name, NOUNS)
    return noun


def items_for(steps: Sequence[Step]) -> Items:
    """A thing for each name, as its first step needs it: a cup that is drunk from starts full. None has a place."""
    items: dict[str, Item] = {}
    settled, housed, spent = set[str](), set[str](), dict[str, int]()
    for number, step in enumerate(steps, 1):
        names = things_of(step)
        try:
            rule = rule_of(step)
            for name in names:
                items.setdefault(name, Item(name, noun := noun_in(name), facts_of(noun).start))
        except PiGraphError as error:
            raise refusal(number, step, str(error)) from None
        for name, role in zip(names, rule.roles, strict=False):
            item, facts = items[name], facts_of(items[name].noun)
            if kind_of(item.noun) not in role.nouns:
                continue  # refused, with the reason, when it is played
            if facts.start:  # it holds several helpings: as many as are taken
                spent[name] = spent.get(name, 0) - role.change
                items[name] = replace(item, state=min(max(item.state, spent[name]), facts.most))
            elif name not in settled and role.needs is not None:
                items[name] = replace(item, state=role.needs)
            if role.needs is not None or (facts.stays_in and (rule.place == "must" or rule.turns)):
                settled.add(name)
        fits = all(kind_of(items[name].noun) in role.nouns for name, role in zip(names, rule.roles, strict=False))
        if rule.puts == "out" and fits and names[0] not in housed:
            items[names[0]] = replace(items[names[0]], inside=names[1])
            items[names[1]] = replace(items[names[1]], state=items[names[1]].state + 1)
        housed.update(names[:1])
    return tuple(items.values())
