"""Generation (the paper's 4.2): completes the given steps, and goes on from them a phrase at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import PiGraphError
from ..progress import Steps, finish
from .actions import DRIVE
from .model import PlotModel
from .placing import lay_out
from .plot import Plot, Step
from .rules import Items, after, named
from .table import Table
from .writer import Accept, Writer

MOST_STEPS = 10_000


def generate(
    model: PlotModel,
    items: Items,
    table: Table,
    rng: np.random.Generator,
    steps: int,
    given: Sequence[Step] = (),
    accept: Accept | None = None,
    robot: str | None = None,
) -> Plot:
    """A plot of `steps` steps that starts with those given, all of them. Things without a place get one.

    `accept(things before, phrase)` returns a reason to draw the phrase again, or None, after which it is final.
    The reason may come with the number of the step at fault, from zero.
    `robot` names a cup that drives itself, ahead of the generated phrases that it foresees.
    """
    return finish(generating(model, items, table, rng, steps, given, accept, robot))


def generating(
    model: PlotModel,
    items: Items,
    table: Table,
    rng: np.random.Generator,
    steps: int,
    given: Sequence[Step] = (),
    accept: Accept | None = None,
    robot: str | None = None,
    measured: bool = False,
) -> Steps[Plot]:
    """`generate`, a phrase at a time. If the given steps are `measured`, their positions need only be come near."""
    if max(steps, len(given)) > MOST_STEPS:
        raise PiGraphError(f"A plot has at most {MOST_STEPS:,} steps.")
    items = lay_out(model, tuple(items), table, rng, given)
    if robot is not None:
        try:
            after((replace(named(items, robot), inside=None),), Step(DRIVE, (robot,)))
        except PiGraphError as error:
            raise PiGraphError(f"The robot cannot be {robot}: {error}") from None
    writer = Writer(model, items, table, rng, accept)
    for _ in writer.follow(given, steps > len(given), measured):
        yield writer.progress(max(steps, len(given)))
    while (left := steps - len(writer.steps)) > 0:
        yield writer.progress(steps)
        writer.improvise(left, robot)
    return Plot(items, tuple(writer.steps), measured)
