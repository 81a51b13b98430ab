"""Plays the routines of plots.toml on random tables. The plots that result are synthetic."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from ..action_plots.actions import HAND_MOVE, RULES, facts_of, text_of, things_of
from ..action_plots.casting import noun_in
from ..action_plots.files import steps_from_text
from ..action_plots.model import PlotModel, learn_plots
from ..action_plots.plot import Item, Plot, Position, Step
from ..action_plots.rules import Items, after, named, needs_place, played
from ..action_plots.sampling import with_states
from ..action_plots.training import Settings
from ..errors import PiGraphError
from ..progress import finish

SCATTER = 0.05  # m round a spot
TEMPO = 0.12  # the spread of the logarithm of a duration
AGAIN = 0.15  # the weight of a routine on a noun that one of the last few had
# There is far more to learn from than a few videos give, so there is less need to hold the network back.
SETTINGS = Settings(members=1, updates=2500, decay=1e-4, dropout=0.0, trait_dropout=0.0)


@cache
def script() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("plots.toml").read_text(encoding="utf-8"))


def learned_plots() -> PlotModel:
    rng = np.random.default_rng(0)
    return finish(learn_plots([scripted_plot(rng) for _ in range(script()["plots"])], settings=SETTINGS))


def scripted_plot(rng: np.random.Generator) -> Plot:
    items = start = _things(rng)
    routines, steps, lately = script()["routines"], list[Step](), list[str]()
    for _ in range(script()["phrases"]):
        weights = np.array([weight * AGAIN ** (_noun_of(text) in lately[-3:]) for text, weight in routines.items()])
        for number in np.argsort(rng.exponential(size=len(weights)) / weights):
            text = list(routines)[number]
            try:
                done = list(_performed(text, items, rng))
            except PiGraphError:
                continue
            items, steps, lately = played(items, done), steps + done, [*lately, _noun_of(text)]
            break
    return Plot(start, tuple(steps))


@cache
def _noun_of(routine: str) -> str:
    return next((word for word in routine.replace(";", " ").split() if word in script()["things"]), "")


def _things(rng: np.random.Generator) -> Items:
    items: Items = ()
    for noun, row in script()["things"].items():
        for number in range(1, rng.choice(row["counts"]) + 1):
            facts, other = facts_of(noun), rng.random() < row.get("other", 0)
            item = Item(noun + str(number) * (number > 1), noun, facts.start or int(other and facts.most > 0))
            items += (replace(item, position=_spot(item, items, "kept", rng)) if facts.on_table else item,)
            if other and not facts.most and any(each.name == "bowl" for each in items):
                items = after(items, Step("move-in", (item.name, "bowl")))
    return items


def _performed(routine: str, items: Items, rng: np.random.Generator) -> Iterator[Step]:
    """Raises PiGraphError if the things do not allow it."""
    shuffled, names = [items[number] for number in rng.permutation(len(items))], dict[str, str]()
    lines = []
    for phrase in routine.split("|"):
        lines += [text_of(HAND_MOVE), *(line for line in phrase.split(";") if "?" not in line or rng.random() < 0.5)]
    steps = [steps_from_text(line.strip(" ?>"))[0] for line in lines]
    for word in dict.fromkeys(word for step in steps for word in things_of(step)):
        free = (item.name for item in shuffled if item.noun == noun_in(word) and item.name not in names.values())
        names[word] = next(free, f"other {word}")
    steps = [replace(step, objects=tuple(names.get(word, word) for word in step.objects)) for step in steps]
    played(items, steps)
    for line, step, following in zip_longest(lines, steps, steps[1:]):
        seconds = script()["seconds"].get(line, RULES[step.action].seconds) * rng.lognormal(0, TEMPO)
        if needs_place(step, following):
            where = "used" if ">" in line else "kept"
            step = replace(step, position=_spot(named(items, step.objects[0]), items, where, rng))
        items = after(items, step)
        yield with_states(replace(step, duration=round(seconds, 2)), items)


def _spot(item: Item, items: Items, where: str, rng: np.random.Generator) -> Position:
    """Near one of its spots, on the side that it is on, and as clear of the others as a few tries find."""
    things = script()["things"]
    side = np.sign(item.position[0]) if item.position else rng.choice([-1, 1])
    tries = rng.choice(things[item.noun][where], 12) * (side, 1) + rng.normal(0, SCATTER, (12, 2))
    clear = np.zeros(len(tries))
    for other in items:
        if other.position and other.name != item.name:
            apart = np.abs(tries - other.position) - np.add(things[item.noun]["size"], things[other.noun]["size"]) / 2
            clear += np.minimum(apart.max(1), 0)
    x, y = tries[clear.argmax()].round(3).tolist()
    return x, y
