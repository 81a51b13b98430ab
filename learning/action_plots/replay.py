"""One plot in another scene, with like things in place of its own (the paper's Figure 8)."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from ..errors import PiGraphError
from .actions import DRIVE, kind_of, things_of
from .binding import bound
from .opening import opens
from .plot import Item, Plot, Step
from .room import in_the_way
from .rules import Items, after, check_items, named, needs_place, played
from .siting import misplaced
from .table import Table

SUBSTITUTIONS = 200  # that are tried


def rebound(plot: Plot, items: Items, table: Table) -> Plot:
    """The plot for other things. A position that does not suit the new table is left open, for `generate` to draw."""
    check_items(items)
    steps, errors = bound(plot.items, plot.steps), []
    used = [named(plot.items, name) for name in dict.fromkeys(name for step in steps for name in things_of(step))]
    for old in used:
        need, have = (sum(kind_of(item.noun) == kind_of(old.noun) for item in each) for each in (used, items))
        if have < need:
            raise PiGraphError(f"The plot uses {need} {kind_of(old.noun)}(s) or the like, and the scene has {have}.")
    for names in islice(_substitutes(used, items, {}), SUBSTITUTIONS):
        renamed = [replace(s, objects=tuple(names.get(name, name) for name in s.objects), states=()) for s in steps]
        try:
            played(items, renamed)
        except PiGraphError as error:
            errors.append(error)
        else:
            return Plot(items, tuple(_resited(items, table, renamed)))
    raise errors[0]


def uncrowded(plot: Plot, table: Table, fixed: Collection[str] = ()) -> Plot:
    """Without the places that leave a thing no room to open, for `generate` to draw. `fixed` things keep theirs."""
    items, steps = list(plot.items), list(plot.steps)
    while crowded := next(_crowdings(tuple(items), table, steps), None):
        if (found := next(((n, at) for n, at in crowded if at is not None or n not in fixed), None)) is None:
            break
        if (at := found[1]) is None:
            items = [replace(item, position=None) if found[0] in (item.name, item.inside) else item for item in items]
        else:
            steps[at] = replace(steps[at], position=None)
    return Plot(tuple(items), tuple(steps))


def _crowdings(items: Items, table: Table, steps: Sequence[Step]) -> Iterator[list[tuple[str, int | None]]]:
    """What is in the way, and what is opened; each with the index of the step that put it there, if one did."""
    put: dict[str, int] = {}
    plan = bound(items, steps)
    for at, (step, following) in enumerate(zip_longest(plan, plan[1:])):
        before, items = items, after(items, step)
        if step.position or needs_place(step, following):
            put[name := step.objects[0]] = at
            items = tuple(replace(item, position=step.position) if item.name == name else item for item in items)
        item = named(items, step.objects[0]) if opens(table, step) else None
        if item and item.position and (other := in_the_way(items, table, item, named(before, item.name))):
            yield [(name, put.get(name)) for name in (other.name, item.name)]


def _substitutes(used: Sequence[Item], items: Items, taken: dict[str, str]) -> Iterator[dict[str, str]]:
    """Ways to give each used thing a like one, the closest matches first."""
    if len(taken) == len(used):
        yield taken
        return
    old = used[len(taken)]

    def unlike(new: Item) -> tuple[bool, ...]:
        states = bool(new.state) != bool(old.state), bool(new.inside) != bool(old.inside)
        return *states, new.name != old.name, new.noun != old.noun

    for new in sorted(items, key=unlike):
        if kind_of(new.noun) == kind_of(old.noun) and new.name not in taken.values():
            yield from _substitutes(used, items, taken | {old.name: new.name})


def _resited(items: Items, table: Table, steps: Sequence[Step]) -> Iterator[Step]:
    """Once one place is open, no later one can be known to be free."""
    known = all(item.position or item.inside or item.name not in table.boxes for item in items)
    for step in steps:
        known = known and not (step.position and misplaced(items, table, step, strict=True))
        duration = None if step.action == DRIVE else step.duration
        step = replace(step, position=step.position if known else None, duration=duration)
        items = after(items, step)
        yield step
