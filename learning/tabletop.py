"""From an action plot, or from none, to a Take: someone at a table, and all that their hands do there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

from .action_plots.plot import Plot
from .action_plots.table import Table
from .arrays import Floats
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError, unknown
from .geometry.room import Room
from .manipulation.bench import Bench, bench_of, spaced
from .manipulation.order import Order
from .manipulation.performing import SIDES
from .manipulation.stance import cleared, stances
from .manipulation.station import is_square
from .manipulation.wrapping import take_of
from .model import Model
from .progress import Progress, Steps, within
from .staging import stage
from .starter import plots_of
from .take import Take

PLACES, LAYOUTS = 2, 2  # at which a plot is tried before it is refused, and how often at each
STAGINGS, ANOTHER = 6, 7919  # snapshots at most, and the step between their seeds
MOST_STEPS = 500
NEAR = 0.03  # m from a measured place, which is not worth a word
PLACED, PLANNED = 0.1, 0.6  # shares of the work that are done when the person has a place, and the hands their paths


class Played(NamedTuple):
    take: Take
    plot: Plot
    table: Table
    frame: Floats  # from the table's coordinates to the world
    starts: tuple[int, ...]  # the first frame of each step, from zero


def playing(order: Order, character: Character, room: Room, model: Model | None, catalog: Catalog) -> Steps[Played]:
    """A plot that cannot be performed is refused with the step and the reason."""
    if order.hand is not None and str(order.hand) not in SIDES:
        raise unknown("hand", str(order.hand), SIDES)
    if order.count < len(order.given.steps):
        raise PiGraphError(f"The plot has {len(order.given.steps)} steps, and only {order.count} are asked for.")
    if not 1 <= order.count <= MOST_STEPS:
        raise PiGraphError(f"An animation has from 1 to {MOST_STEPS} steps.")
    errors, laid_out = list[PiGraphError](), any(item.position for item in order.given.items)
    yield Progress(0, "Finding a place")
    for staged, bench in islice(_places(order, character, room, model, catalog), 1 if laid_out else PLACES):
        for _ in range(LAYOUTS):
            yield Progress(PLACED, "Trying another layout" if errors else "Planning the hands")
            try:
                work = bench.performed(plots_of(model), catalog, len(errors))
                start, performer, plot = yield from within(work, PLACED, PLANNED)
            except PiGraphError as error:
                errors.append(error)
                continue
            yield Progress(PLANNED, "Posing the body")
            take = take_of(staged, start, performer.finished(), bench.frame, bench.owned, performer.starts, plot)
            take = replace(take, report=(*take.report, *_changes(order.plot, plot)))
            return Played(take, plot, performer.table, bench.frame, tuple(performer.starts))
    raise errors[0]


def _places(
    order: Order, character: Character, room: Room, model: Model | None, catalog: Catalog
) -> Iterator[tuple[Take, Bench]]:
    """Those first that are square to the table, or could not be otherwise."""
    beats, bare = stances(order.beat, order.nouns, room, order.at, order.standing), cleared(room)
    askew, errors = list[tuple[Take, Bench]](), list[PiGraphError]()
    for number, beat in enumerate(islice(cycle(beats), STAGINGS)):
        try:
            staged = stage([(replace(beat, seed=beat.seed + ANOTHER * number), character)], bare, model, catalog)
            staged = replace(staged, performances=(spaced(staged.performances[0], room),))
            bench = bench_of(order, staged.performances[0], room)
        except PiGraphError as error:
            errors.append(error)
            continue
        if bench.switch or is_square(bench.place) or not staged.performances[0].added:
            yield staged, bench
        else:
            askew.append((staged, bench))
    if len(errors) == STAGINGS:
        raise errors[0]
    yield from askew


def _changes(asked: Plot | None, played: Plot) -> list[str]:
    """Sentences on the places that a plot gave, and this table did not have."""
    now = {item.name: item.position for item in played.items}
    if asked and asked.measured:
        ends = [(item.position, now.get(item.name)) for item in asked.items]
        ends += [(old.position, new.position) for old, new in zip(asked.steps, played.steps, strict=False)]
        most = max((math.dist(old, new) for old, new in ends if old and new), default=0)
        return [f"Things are up to {100 * most:.0f} cm from where they were seen, to be in reach and apart."] * (
            most > NEAR
        )
    moved = [i.name for i in (asked.items if asked else ()) if i.position and now.get(i.name, i.position) != i.position]
    pairs = enumerate(zip(asked.steps if asked else (), played.steps, strict=False), 1)
    redrawn = [str(number) for number, (old, new) in pairs if old.position and old.position != new.position]
    lines = [f"These start elsewhere than the plot says: {', '.join(moved)}."] * bool(moved)
    return lines + [f"New places were found for the steps {', '.join(redrawn)}."] * bool(redrawn)
