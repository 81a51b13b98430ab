"""Binds the words of steps to things: a name to its thing, and a noun to one that lets the whole plot go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ..errors import PiGraphError
from .actions import kind_of, things_of
from .plot import Item, Step
from .rules import Items, after, named, refusal, rule_of

SEARCH = 20_000  # bindings that are taken back before a plot is given up


def meant_by(items: Items, word: str) -> list[Item]:
    """The thing of that name, or else those of that noun, or else those like it."""
    return (
        [item for item in items if item.name == word]
        or [item for item in items if item.noun == word.lower()]
        or [item for item in items if kind_of(item.noun) == kind_of(word.lower())]
        or [named(items, word)]
    )


def bound(items: Items, steps: Sequence[Step], rng: np.random.Generator | None = None, done: int = 0) -> list[Step]:
    """Depth first. A noun means the thing that was used last, if that will do. `done` steps came before these."""
    chosen: list[Step] = []
    furthest, reason, dead = -1, "", set[tuple[int, Items]]()

    def options(now: Items, at: int) -> Iterator[tuple[Step, Items]]:
        nonlocal furthest, reason
        step, recent = steps[at], [name for each in chosen[-20:] for name in each.objects]
        errors = []
        try:
            rule_of(step)
            choices = [[item.name for item in meant_by(now, word)] for word in things_of(step)]
        except PiGraphError as error:
            raise refusal(done + at + 1, step, str(error)) from None
        for names in choices:
            if rng and len(names) > 1:
                rng.shuffle(names)
            names.sort(key=lambda name: recent[::-1].index(name) if name in recent else len(recent))
        for objects in product(*choices):
            option = replace(step, objects=objects or step.objects)
            try:
                yield option, after(now, option)
            except PiGraphError as error:
                errors.append((len(set(objects)) < len(objects), str(error)))
        if errors and at > furthest:
            furthest, reason = at, min(errors, key=lambda each: each[0])[1]

    stack = [(items, options(items, 0))] if steps else []
    while stack and len(dead) < SEARCH:
        if (found := next(stack[-1][1], None)) is None:
            dead.add((len(stack) - 1, stack.pop()[0]))
            del chosen[-1:]
        elif len(stack) == len(steps):
            return [*chosen, found[0]]
        elif (len(stack), found[1]) not in dead:
            chosen.append(found[0])
            stack.append((found[1], options(found[1], len(stack))))
    if steps:
        raise refusal(done + furthest + 1, steps[furthest], reason)
    return []
