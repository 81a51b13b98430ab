"""A person's place with the room's own things on it, and one try at performing an Order there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..action_plots.actions import facts_of, kind_of
from ..action_plots.binding import meant_by
from ..action_plots.generation import generating
from ..action_plots.model import PlotModel
from ..action_plots.placing import eased, lay_out
from ..action_plots.plot import Item, Plot
from ..action_plots.reactions import kept_aside
from ..action_plots.replay import rebound, uncrowded
from ..action_plots.room import obstacle
from ..action_plots.table import Table
from ..arrays import Floats
from ..beat import draws
from ..body import joints
from ..catalog.library import Catalog
from ..catalog.wheels import wheeled
from ..errors import PiGraphError
from ..geometry.room import Placed, Room
from ..geometry.scenery import Scenery
from ..geometry.walls import WALL
from ..pigraphs.obstruction import obstructs
from ..pigraphs.setting import Setting
from ..progress import Steps
from ..recognition.shapes import is_seat
from ..take import Performance
from . import laying, station
from .fixtures import FIXTURES, SWITCH, fitted_switch, set_back
from .grasps import built_in
from .order import Order
from .paths import shifted
from .performing import SIDES, Performer
from .place import Place
from .stance import STAND
from .things import Things
from .timeline import BlockedError, Contact, Timeline
from .touching import rest_of

TOES, DOOR = -0.012, 0.14  # m: the y of the toes of someone who stands, and the room that they leave for a door
APART = ((1.3, 1.75), (0.04, 0.11))  # m: heights of people, and the space from their chests to the table
EXTRAS = 3  # groups of things beside a bottle and a cup, on a first try
SHORT_ARM = 0.41  # m: a child reaches two thirds as much of the table, and gets one group fewer
PAUSE, GLANCE = 0.25, np.array([0, 0.35, 0.0])  # s before the first step, and where the eyes then are


class Done(NamedTuple):
    start: Timeline
    performer: Performer
    plot: Plot


@dataclass(frozen=True, eq=False)
class Bench:
    order: Order
    frame: Floats  # from the table's to the world
    place: Place
    clutter: tuple[Placed, ...]
    owned: Mapping[str, laying.Owned]
    switch: Placed | None  # in place of a table
    switch_is_new: bool

    def performed(self, model: PlotModel, catalog: Catalog, attempt: int) -> Steps[Done]:
        """Each attempt has a layout of its own, and fewer things that nobody asked for."""
        order, rng = self.order, draws(self.order.beat, "plot", attempt)
        plot, moved = self._cast(attempt)
        things, hanging = self._things(plot, catalog), bool(order.nouns & FIXTURES)
        try:
            rests = {side: rest_of(self.place, things, side, hanging) for side in joints.SIDES}
        except BlockedError as error:
            raise PiGraphError(f"No one can work at this table: {error}.") from error
        table = self._table(plot.items, things, rests)
        items = tuple(set_back(item, things.props[item.name], table) for item in plot.items)
        if measured := order.given.measured and not moved:
            items = lay_out(model, eased(items, table, plot.steps, attempt > 0), table, rng)
        kept = tuple(replace(item, position=None) if self._is_astray(item, items, table) else item for item in items)
        if moved or kept != items:
            items = lay_out(model, kept, table, rng, [replace(step, position=None) for step in plot.steps])
            plot = rebound(plot, items, table)
        plot = (
            Plot(items, plot.steps)
            if measured and not attempt
            else uncrowded(Plot(items, plot.steps), table, self.owned)
        )
        robot = next(iter(self._robots(plot)), None) if order.robot else None
        items = lay_out(model, plot.items, kept_aside(table, robot) if robot else table, rng, plot.steps)
        start = Timeline(self.place, laying.laid(things, items), rests, rests)
        performer = Performer(start.still(PAUSE, GLANCE), table, rng, SIDES.get(order.hand or "", joints.SIDES))
        plot = yield from generating(
            model, items, table, rng, order.count, plot.steps, performer.accept, robot, measured
        )
        return Done(start, performer, plot)

    def _table(self, items: tuple[Item, ...], things: Things, rests: Mapping[str, Contact]) -> Table:
        """A fixture cannot be moved to where it has room to open, so it always keeps that."""
        props = {item.name: things.props[item.name] for item in items if facts_of(item.noun).on_table}
        boxes = {name: laying.room_of(p, self.place, p.part.category in FIXTURES) for name, p in props.items()}
        hinged = {name: prop for name, prop in props.items() if prop.hinge and prop.part.category not in FIXTURES}
        opened = {name: laying.room_of(prop, self.place, True) for name, prop in hinged.items()}
        return station.table_of(self.place, things, boxes, opened, rests)

    def _is_astray(self, item: Item, items: tuple[Item, ...], table: Table) -> bool:
        new = item.name not in self.owned and item.name in table.boxes and not item.inside
        return new and obstacle(items, table, item) is not None

    def _robots(self, plot: Plot) -> list[str]:
        words = [step.objects[0] for step in plot.steps if step.action == "drive" and step.objects]
        told = [item.name for word in words for item in meant_by(plot.items, word)]
        new = [item.name for item in plot.items if kind_of(item.noun) == "cup" and item.name not in self.owned]
        return told or new[: self.order.robot]

    def _cast(self, attempt: int) -> tuple[Plot, bool]:
        """A thing of the plot is played by the room's of its name or kind; and whether any of those is elsewhere."""
        order, rng, spare = self.order, draws(self.order.beat, "things"), dict(self.owned)
        given, cast = order.given, dict[str, Item]()
        for item in sorted(given.items, key=lambda item: item.name not in spare):
            like = [name for name, own in spare.items() if own.item.noun == kind_of(item.noun) and not item.inside]
            own = spare.pop(item.name if item.name in like else like[0]).item if like else item
            cast[item.name] = replace(own, state=item.state)
        names = {name: item.name for name, item in cast.items()}
        items = [replace(cast[item.name], inside=names.get(item.inside or "")) for item in given.items]
        steps = tuple(replace(step, objects=tuple(names.get(n, n) for n in step.objects)) for step in given.steps)
        counts = Counter(order.objects)
        if not order.plot and not counts:
            extras = 0 if self.owned else max(EXTRAS - attempt - (self.place.arms["r"].length < SHORT_ARM), 0)
            counts = Counter(laying.SPARSE) if order.robot and extras else laying.usual_things(rng, extras)
        if order.robot:
            cups = sum(count for noun, count in counts.items() if kind_of(noun) == "cup")
            counts["cup"] += max(1 + sum(own.item.noun == "cup" for own in self.owned.values()) - cups, 0)
        moved = any(item.position not in (None, cast[item.name].position) for item in given.items)
        return Plot(laying.with_counts([*items, *(own.item for own in spare.values())], counts, rng), steps), moved

    def _things(self, plot: Plot, catalog: Catalog) -> Things:
        """Only those that have their place already are among its transforms."""
        props, transforms = {n: o.prop for n, o in self.owned.items()}, {n: o.transform for n, o in self.owned.items()}
        if self.switch and len(plot.items) > 1:
            raise PiGraphError(f"{plot.items[0].name} and {plot.items[1].name} are not within reach of one place.")
        nesting = sum(kind_of(item.noun) == "cup" for item in plot.items) > 1
        for item in (item for item in plot.items if item.name not in props):
            rng = draws(self.order.beat, f"prop {item.name}")
            prop = laying.new_prop(item.noun, catalog, rng, self.place.handed, nesting)
            if self.switch:
                prop, transforms[item.name] = fitted_switch(prop, self.switch, self.switch_is_new)
            props[item.name] = wheeled(prop) if item.name in self._robots(plot) else prop
        return Things(props, transforms, dict.fromkeys(props, 0.0), self.clutter, not self.switch)


def spaced(staged: Performance, room: Room) -> Performance:
    """A new table, or else a new chair, is moved until the hands have room between the chest and the table."""
    seat, table = (_used(staged, room.having(*staged.added), seated) for seated in (True, False))
    if seat is None or table is None:
        return staged
    frame = station.frame_at(staged, table)
    chest = station.trunk_of(station.working_pose(staged, frame, None))
    step = max(chest[chest[:, 2] > 0, 1].max(initial=-1) + np.interp(staged.character.height, *APART), 0) * frame[:3, 1]
    for thing, way in ((table, step), (seat, -step)):
        moved = replace(thing, transform=shifted(thing.transform, way))
        if thing in staged.added and not obstructs(moved, Setting(room)):
            motion = replace(staged.motion, root=staged.motion.root - step * (thing is seat))
            return replace(staged, motion=motion, added=tuple(moved if t is thing else t for t in staged.added))
    return staged


def _used(staged: Performance, room: Room, seated: bool) -> Placed | None:
    used = (thing for thing in reversed(room.things) if thing.part.name in staged.used and thing.part.category != WALL)
    return next((thing for thing in used if is_seat(thing.part.category) == seated), None)


def bench_of(order: Order, staged: Performance, room: Room) -> Bench:
    """`staged` is the snapshot of one of `stances` in this room."""
    room, top = room.having(*staged.added), SWITCH not in order.nouns
    target = _used(staged, room, seated=False)
    assert target is not None
    frame = station.frame_at(staged, target) if top else station.frame_before(staged)
    toes = TOES - DOOR * bool(order.nouns & FIXTURES) if STAND in staged.beat.actions else None
    posed, local = station.working_pose(staged, frame, toes), station.seen_from(frame, room)
    place = Place(posed, Scenery(local), (*order.grasps, *built_in()), order.fps, "l" if order.hand == "left" else "r")
    owned = {own.item.name: own for own in laying.own_things(local.things, place)} if top else {}
    switch = None if top else local.things[room.things.index(target)]
    still = tuple(thing for thing in local.things if thing.part.name not in owned and thing is not switch)
    place = replace(place, scenery=Scenery(replace(local, things=still)))
    return Bench(order, frame, place, station.clutter_in(still, posed), owned, switch, target in staged.added)
