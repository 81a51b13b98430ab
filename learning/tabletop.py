"""From an action plot, or from none, to a Take: someone at a table, and all that their hands do there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from .action_plots.actions import facts_of, kind_of
from .action_plots.casting import items_for
from .action_plots.generation import generate, lay_out, rebound
from .action_plots.model import PlotModel
from .action_plots.plot import Item, Plot
from .action_plots.room import obstacle
from .action_plots.table import Table
from .arrays import Floats
from .beat import Beat, draws
from .body import joints
from .body.character import Character
from .catalog.library import Catalog
from .catalog.wheels import wheeled
from .errors import PiGraphError, unknown
from .geometry.room import Room
from .geometry.scenery import Scenery
from .manipulation import laying, station
from .manipulation.fixtures import SWITCH, fitted_switch, set_back
from .manipulation.grasps import Grasp, built_in
from .manipulation.performing import SIDES, Performer
from .manipulation.place import Place
from .manipulation.stance import STAND, stance_of
from .manipulation.things import Things
from .manipulation.timeline import BlockedError, Timeline
from .manipulation.touching import rest_of
from .manipulation.wrapping import take_of
from .model import Model
from .staging import stage
from .starter import plots_of
from .take import Performance, Take

TOES, DOOR = -0.012, 0.14  # m: the y of the toes of someone who stands, and the room that they leave for a door
LAYOUTS = 4  # that are drawn before a plot is refused; every second one at another place
PLACES, ANOTHER = 4, 7919  # that are staged until one is square to the table, and the step between their seeds
USUAL_STEPS, EXTRAS = 20, 3
MOST_STEPS = 500
PAUSE = 0.25  # s before the first step


@dataclass(frozen=True, eq=False)
class Order:
    """What is asked for."""

    beat: Beat  # who, the seed, and which table; its actions are not read
    plot: Plot | None = None
    steps: int | None = None  # in all; by default those of the plot
    objects: Mapping[str, int] = field(default_factory=dict)  # how many of each noun there are at least
    at: str | None = None  # the noun of the table
    standing: bool | None = None
    hand: str | None = None  # the only one that works, where one is enough
    robot: bool = False
    fps: float = 24.0
    grasps: Sequence[Grasp] = ()  # the user's own


class Played(NamedTuple):
    take: Take
    plot: Plot
    table: Table
    frame: Floats  # from the table's coordinates to the world
    starts: tuple[int, ...]  # the first frame of each step, from zero


def play(order: Order, character: Character, room: Room, model: Model | None, catalog: Catalog) -> Played:
    """A plot that cannot be performed is refused with the step and the reason."""
    if order.hand is not None and order.hand not in SIDES:
        raise unknown("hand", order.hand, SIDES)
    if order.plot and not order.plot.items:
        order = replace(order, plot=replace(order.plot, items=items_for(order.plot.steps)))
    if not 1 <= max(_count(order), len(order.plot.steps) if order.plot else 0) <= MOST_STEPS:
        raise PiGraphError(f"An animation has from 1 to {MOST_STEPS} steps.")
    nouns = {kind_of(noun) for noun in (*order.objects, *(i.noun for i in (order.plot.items if order.plot else ())))}
    beat, errors = stance_of(order.beat, nouns, room, order.at, order.standing), list[PiGraphError]()
    seeds = count(beat.seed, ANOTHER)
    laid_out = bool(order.plot) and any(item.position for item in (order.plot or Plot((), ())).items)
    for attempt in range(2 if laid_out else LAYOUTS):
        if attempt % 2 == 0:
            for seed in islice(seeds, PLACES):
                staged = stage([(replace(beat, seed=seed), character)], room, model, catalog)
                scene = _Scene(order, staged.performances[0], room, nouns, catalog, plots_of(model))
                if not scene.top or station.is_square(scene.place):
                    break
        try:
            start, performer, plot = scene.performed(attempt)
        except PiGraphError as error:
            errors.append(error)
            continue
        take = take_of(staged, start, performer.finished(), scene.frame, scene.owned, performer.starts, plot)
        take = replace(take, report=(*take.report, *_changes(order.plot, plot)))
        return Played(take, plot, performer.table, scene.frame, tuple(performer.starts))
    raise errors[0]


def _changes(asked: Plot | None, played: Plot) -> list[str]:
    """Sentences on the places that a plot gave, and this table did not have."""
    now = {item.name: item.position for item in played.items}
    moved = [i.name for i in (asked.items if asked else ()) if i.position and now.get(i.name, i.position) != i.position]
    pairs = enumerate(zip(asked.steps if asked else (), played.steps, strict=False), 1)
    redrawn = [str(number) for number, (old, new) in pairs if old.position and old.position != new.position]
    lines = [f"These start elsewhere than the plot says: {', '.join(moved)}."] * bool(moved)
    return lines + [f"New places were found for the steps {', '.join(redrawn)}."] * bool(redrawn)


def _count(order: Order) -> int:
    return order.steps if order.steps is not None else len(order.plot.steps) if order.plot else USUAL_STEPS


class _Scene:
    """The place, and the tries at performing the order there."""

    def __init__(
        self, order: Order, staged: Performance, room: Room, nouns: set[str], catalog: Catalog, model: PlotModel
    ) -> None:
        self.order, self.catalog, self.model, self.top = order, catalog, model, SWITCH not in nouns
        self.fixed, room = bool(nouns & {SWITCH, "microwave"}), room.having(*staged.added)
        used = [thing for thing in room.things if thing.part.name in staged.used]
        target = next(t for t in reversed(used) if t.part.category not in ("chair", "armchair", "stool", "wall"))
        self.frame = station.frame_at(staged, target) if self.top else station.frame_before(staged)
        posed = station.working_pose(
            staged, self.frame, (TOES - DOOR * self.fixed) if STAND in staged.beat.actions else None
        )
        local, self.sides = station.seen_from(self.frame, room, ()), SIDES.get(order.hand or "", joints.SIDES)
        place = Place(posed, Scenery(local), (*order.grasps, *built_in()), order.fps, self.sides[-1])
        own = laying.own_things(local.things, place) if self.top else []
        self.owned = {each.item.name: each for each in own}
        self.switch = next((t for t in local.things if t.part.name == target.part.name and not self.top), None)
        self.is_new = target in staged.added
        still = station.seen_from(self.frame, room, [*self.owned, *([target.part.name] * (not self.top))])
        self.place, self.clutter = replace(place, scenery=Scenery(still)), station.clutter_in(still.things, posed)

    def performed(self, attempt: int) -> tuple[Timeline, Performer, Plot]:
        order, place, rng = self.order, self.place, draws(self.order.beat, "plot", attempt)
        plot = self._cast(attempt)
        things, robot = self._things(plot), next((i.name for i in plot.items if self._drives(i, plot)), None)
        try:
            rests = {side: rest_of(place, things, side, self.fixed) for side in joints.SIDES}
        except BlockedError as error:
            raise PiGraphError(f"No one can work at this table: {error}.") from error
        boxes = {i.name: laying.room_of(things.props[i.name], place) for i in plot.items if facts_of(i.noun).on_table}
        table = station.table_of(place, things, boxes, rests)
        items = tuple(set_back(item, things.props[item.name], table) for item in plot.items)
        astray = [
            i
            for i in items
            if i.name not in self.owned and i.name in boxes and not i.inside and obstacle(items, table, i)
        ]
        items = lay_out(
            self.model, tuple(replace(i, position=None) if i in astray else i for i in items), table, rng, plot.steps
        )
        if order.plot and (astray or {i.name for i in order.plot.items} - {i.name for i in items} or self._moved()):
            plot = rebound(order.plot, items, table)
        start = Timeline(place, laying.laid(things, items), rests, rests)
        performer = Performer(start.still(PAUSE, np.array([0, 0.35, 0.0])), table, rng, self.sides)
        done = generate(
            self.model, items, table, rng, _count(order), plot.steps, performer.accept, robot if order.robot else None
        )
        return start, performer, done

    def _moved(self) -> bool:
        """Whether the room's own things stand elsewhere than in the plot."""
        given = self.order.plot.items if self.order.plot else ()
        return any(
            i.position and i.name in self.owned and i.position != self.owned[i.name].item.position for i in given
        )

    def _drives(self, item: Item, plot: Plot) -> bool:
        told = [step.objects[0] for step in plot.steps if step.action == "drive" and step.objects]
        new = [i.name for i in plot.items if kind_of(i.noun) == "cup" and i.name not in self.owned]
        return item.name in (told or new[: self.order.robot])

    def _cast(self, attempt: int) -> Plot:
        """A thing of the plot is played by the room's of its name, or else by one of its kind."""
        order, rng, spare = self.order, draws(self.order.beat, "things"), dict(self.owned)
        given, items, names = order.plot or Plot((), ()), [], {}
        for item in sorted(given.items, key=lambda item: item.name not in spare):
            like = [n for n, own in spare.items() if own.item.noun == kind_of(item.noun) and not item.inside]
            own = spare.pop(item.name if item.name in like else like[0]).item if like else None
            names[item.name] = own.name if own else item.name
            items.append(replace(own, state=item.state) if own else item)
        items = [replace(item, inside=names.get(item.inside or "")) for item in items]
        items += [each.item for each in spare.values()]
        counts = Counter(order.objects)
        if not order.plot and not counts:
            counts = laying.usual_things(rng, 0 if self.owned else max(EXTRAS - attempt, 0))
        counts["cup"] = max(counts["cup"], order.robot * (1 + sum(o.item.noun == "cup" for o in self.owned.values())))
        return Plot(laying.with_counts(items, counts, rng), given.steps)

    def _things(self, plot: Plot) -> Things:
        """Only those that have their place already are among its transforms."""
        props, transforms = {n: o.prop for n, o in self.owned.items()}, {n: o.transform for n, o in self.owned.items()}
        nesting = sum(kind_of(item.noun) == "cup" for item in plot.items) > 1
        for item in (item for item in plot.items if item.name not in props):
            rng = draws(self.order.beat, f"prop {item.name}")
            props[item.name] = laying.new_prop(item.noun, self.catalog, rng, self.place.handed, nesting)
            if self._drives(item, plot):
                props[item.name] = wheeled(props[item.name])
            if self.switch:
                props[item.name], transforms[item.name] = fitted_switch(props[item.name], self.switch, self.is_new)
        return Things(props, transforms, dict.fromkeys(props, 0.0), self.clutter, self.top)
