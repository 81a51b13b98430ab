"""Giving each key of a scene its thing: one that the room has, or else a new one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..geometry.room import FLOOR, Part, Placed
from ..geometry.scenery import world_bounds
from ..geometry.walls import WALL
from ..locomotion.stance import ahead_of
from ..pigraphs.choices import KIN, is_sure, odds_of
from ..pigraphs.spots import middle_of
from ..screenplay.script import CLOSE, OPEN, noun_of
from . import groups
from .desks import Desk, desk_of, draw_up, is_desk_high, set_before
from .furnishing import Furnisher
from .habits import CARRIERS, COMPUTER, HUNG, SEATS, TABLES, TOPS, is_small
from .laying import CRAMPED, EASY, HANDY, Ease, Wanted, lay
from .needs import Needs, Seat, Want
from .tops import Top, top_of

WITHIN_REACH = 1.0  # m from walkable floor to a thing's box
LARGE = 0.6  # m; an unknown model that is longer stands on the floor
SHELVES = (1.35, 1.2, 1.05, 0.9)  # m above the floor, under which a shelf is looked for
ON_A_SHELF, APPLIANCE = Ease(0.08, 0.16, 0.02), Ease(0.2, 0.3, 0.03)
AT_HAND, LOOSELY = 2.0, 0.15  # the cost of a metre from where a thing is used, and from where someone merely was
STANDS_IN = {
    "counter": ("sideboard",),
    "nightstand": ("sidetable",),
    "cupboard": ("cabinet",),
    "cabinet": ("cupboard",),
}


@dataclass
class Supplier:
    furnisher: Furnisher
    needs: Needs
    names: dict[str, str] = field(default_factory=dict)
    seats: dict[tuple[str, str], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _tops: dict[str, tuple[int, Top | None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.site, self.shop = self.furnisher.site, self.furnisher.shop

    def supply(self, computers: bool) -> None:
        """The large before the small, and each in an order that does not depend on the beats'."""
        needs, seated = self.needs, {key for seat in self.needs.seats for key in (seat.key, *seat.work)}
        for seat in sorted(needs.seats, key=lambda seat: (not seat.work, not seat.top)):
            self._seat(seat)
        large = sorted(key for key in needs.keys if not is_small(noun_of(key)) and key not in seated)
        for key in sorted(large, key=lambda key: noun_of(key) in (*CARRIERS, *COMPUTER, *HUNG)):
            self._large(key)
        for desk in self._desks(("desk",)) if computers else ():
            if desk.top.bare.sum() == desk.top.surface.sum():
                self._equip(desk, ("keyboard",), named=False)
        for want in needs.wants.values():
            self._small(want)

    def _there(self, noun: str, near: Floats | None = None, kin: bool = True) -> list[Placed]:
        """What may serve, and no key has yet: the surest, the most usable and the nearest first."""
        site, taken = self.site, {*self.names.values(), *self.seats.values()}
        kinds = (noun, *STANDS_IN.get(noun, ()), *(KIN.get(noun, ()) if site.given else ()))[: None if kin else 1]
        things = [t for t in site.room.things if t.part.category in kinds and t.part.name not in taken]
        things = [thing for thing in things if len(thing.part.mesh.vertices)]
        floor = site.plan.grid.places[site.walkable()][::3] if things and site.given else None

        def dislike(thing: Placed) -> tuple[float, ...]:
            low, high = world_bounds(thing)[:, :2]
            far = (
                floor is not None
                and np.linalg.norm(floor - floor.clip(low, high), axis=1).min(initial=9) > WITHIN_REACH
            )
            apart = 0.0 if near is None else float(np.linalg.norm(middle_of(thing)[:2] - near))
            return far, kinds.index(thing.part.category), not is_sure(thing), apart, -odds_of(thing)

        return sorted(things, key=dislike)

    def _top(self, thing: Placed) -> Top | None:
        name = thing.part.name
        load = sum(other.support == name for other in self.site.room.things)
        if self._tops.get(name, (-1,))[0] != load:
            self._tops[name] = load, top_of(thing, self.site.room)
        return self._tops[name][1]

    def _tops_of(self, kinds: Sequence[str]) -> list[Top]:
        things = [thing for kind in kinds for thing in self.site.room.things if thing.part.category == kind]
        return [top for thing in things if (top := self._top(thing))]

    def _desks(self, kinds: Sequence[str], noun: str = "chair") -> list[Desk]:
        tops = [top for top in self._tops_of(kinds) if is_desk_high(top, self.site) or noun == "stool"]
        chairs = [thing for thing in self.site.room.things if thing.part.category == noun]
        return [desk for top in tops for chair in chairs if (desk := desk_of(chair, [top]))]

    def _name(self, key: str, thing: Placed | None) -> None:
        if thing:
            self.names.setdefault(key, thing.part.name)

    def _model(self, key: str) -> Part:
        """A laptop is open unless someone opens it."""
        verbs = [verb for verb in self.needs.handled.get(key, ()) if verb in (OPEN, CLOSE)]
        return self.shop.make(noun_of(key), key, state=float(noun_of(key) == "laptop" and verbs[:1] != [OPEN]))

    def _seat(self, seat: Seat) -> None:
        noun, sitters = noun_of(seat.key) or "chair", Counter(self.seats.values())
        shared = self.names.get(seat.key)
        if shared and sitters[shared] < SEATS[noun]:
            self.seats[seat.actor, seat.key] = shared
            return
        if seat.top:
            self._large(seat.top)
        near = middle_of(self.site[name])[:2] if (name := self.names.get(seat.top, shared)) else None
        desk = self._desk_for(seat, noun) if (seat.work or seat.top) and noun != "armchair" else None
        thing = desk.chair if desk else next(iter(self._there(noun, near)), None) or self._new_seat(noun, near)
        if thing:
            self.seats[seat.actor, seat.key] = thing.part.name
            self._name(seat.key, thing if seat.key else None)
        if desk and seat.work:
            self._equip(desk, seat.work)
            for key in (key for key in self.needs.keys if key == desk.top.thing.part.category):
                self._name(key, desk.top.thing)

    def _new_seat(self, noun: str, near: Floats | None) -> Placed | None:
        for top in self._tops_of(("table",)) if noun == "chair" else ():
            if is_desk_high(top, self.site) and (chair := draw_up(self.site, self.shop.make(noun), top)):
                return chair
        return next(iter(self.furnisher.stand(groups.alone(self.shop.make(noun)), near)), None)

    def _desk_for(self, seat: Seat, noun: str) -> Desk | None:
        """A free chair at the table that is meant; or a new chair at it; or a new desk."""
        site, taken, meant = self.site, set(self.seats.values()), self.names.get(seat.top)
        own = [t for key in seat.work for t in self._there(noun_of(key))[:1] if t.support != FLOOR]
        meant = meant or next((thing.support for thing in own if site[thing.support].part.category in TABLES), None)
        computer = any(noun_of(key) in COMPUTER for key in seat.work)
        kinds = TOPS if meant else ("desk",) if computer and not site.given else TABLES[::-1]
        near = middle_of(own[0])[:2] if own else None
        desks = [desk for desk in self._desks(kinds, noun) if meant in (None, desk.top.thing.part.name)]
        busy = {desk.top.thing.part.name for desk in desks if desk.chair.part.name in taken} - {meant}
        desks = [desk for desk in desks if desk.chair.part.name not in taken]
        desks = [desk for desk in desks if near is None or np.linalg.norm(desk.edge - near) < WITHIN_REACH / 2]
        if desks:
            return desks[0]
        for top in self._tops_of(kinds):
            if meant in (None, top.thing.part.name) and top.thing.part.name not in busy and is_desk_high(top, site):
                style = "office" if computer and noun == "chair" else None
                if chair := draw_up(site, self.shop.make(noun, style or "", style), top, near):
                    return desk_of(chair, [top])
        if seat.work and (added := self.furnisher.stand(groups.workstation(self.shop, seat.work[0]))):
            return desk_of(added[1], [top for top in [self._top(added[0])] if top])
        return None

    def _equip(self, desk: Desk, keys: Sequence[str], named: bool = True) -> None:
        """A keyboard, a screen and a mouse come together; in the artist's set, only what typing needs."""
        nouns = [noun_of(key) for key in keys]
        computer = COMPUTER[: 2 if self.site.given else 3] if set(nouns) & set(COMPUTER) else ()
        for key in (*(noun for noun in computer if noun not in nouns), *keys):
            own = [
                t for t in self._there(noun_of(key), desk.edge) if np.linalg.norm(middle_of(t)[:2] - desk.edge) < 0.8
            ]
            top = self._top(desk.top.thing) or desk.top
            thing = own[0] if own else set_before(self.site, desk._replace(top=top), self._model(key))
            if named and key in keys:
                self._name(key, thing)

    def _large(self, key: str) -> None:
        noun, site = noun_of(key), self.site
        if key in self.names:
            return
        seat = self.seats.get(self.needs.watchers.get(key, ("", "")))
        there = self._there(noun, site.origin if noun in ("lightswitch", "door") else None)
        if there or noun == FLOOR:
            self.names[key] = there[0].part.name if there else FLOOR
        elif noun == WALL:
            self._name(key, self.furnisher.wall(2.0))
        elif noun in COMPUTER:
            if desk := self._desk_for(Seat("", "", "", (key,)), "chair"):
                self._equip(desk, (key,))
        elif not self.shop.can_make(noun):
            return
        elif noun in HUNG:
            self._name(key, self.furnisher.hang(self._model(key), site.origin if noun == "lightswitch" else None))
        elif noun == "tv":
            seats = [site[seat]] if seat else [t for t in site.room.things if t.part.category in ("couch", "bed")]
            self._name(key, next(reversed(self.furnisher.screen(next(iter(seats), None), key)), None))
        elif noun == "microwave" and (thing := self._appliance(key, ("counter",))):
            self._name(key, thing)
        else:
            added = self.furnisher.stand(self.furnisher.group_of(noun, key))
            thing = next((thing for thing in added if thing.part.category == noun), None)
            self._name(key, thing or (self._appliance(key, TOPS) if noun == "microwave" else None))

    def _appliance(self, key: str, kinds: Sequence[str]) -> Placed | None:
        return lay(self.site, self._model(key), self._tops_of(kinds), Wanted(self.site.middle, LOOSELY), APPLIANCE)

    def _small(self, want: Want) -> None:
        if want.key in self.names:
            return None
        wanted, meant = self._wanted(want)
        if there := self._there(noun_of(want.key), wanted.near):
            return self._name(want.key, there[0])
        if not self.shop.can_make(noun_of(want.key)):
            return None
        part = self._model(want.key)
        if groups.size_of(part).max() > LARGE:
            return self._name(want.key, next(iter(self.furnisher.stand(groups.alone(part))), None))
        thing = self._in_its_source(want, part, wanted) or self._laid(part, wanted, meant)
        if thing and want.source in self.names and thing.support != self.names[want.source]:
            self.notes.append(
                f"The {noun_of(want.key)} could not be reached at the {noun_of(want.source)}, and lies elsewhere."
            )
        return self._name(want.key, thing)

    def _wanted(self, want: Want) -> tuple[Wanted, str]:
        """Where it should lie, and the name of the top that is meant, if any."""
        site, stances = self.site, self.site.stances
        theirs = (self.names.get(other.key) for other in self.needs.wants.values() if other.actor != want.actor)
        others = [stances[name] for name in theirs if name in stances]
        source, mate = self.names.get(want.source), self.names.get(want.mate)
        place = source or self.seats.get((want.actor, want.at)) or self.names.get(want.at)
        if mate and source in (None, site[mate].support):
            others = [stance for stance in others if stance is not stances.get(mate)]
            return Wanted(middle_of(site[mate])[:2], AT_HAND, stances.get(mate), others), site[mate].support
        if not place or place == FLOOR:
            return Wanted(site.middle, LOOSELY, None, others), ""
        thing = site[place]
        middle, kind = middle_of(thing)[:2], thing.part.category
        if kind in SEATS:
            desk = desk_of(thing, self._tops_of(TOPS))
            hand = middle + 0.45 * ahead_of(thing.heading) + 0.1 * ahead_of(thing.heading - np.pi / 2)
            return Wanted(hand, AT_HAND, None, others), desk.top.thing.part.name if desk and kind == "chair" else ""
        if kind in COMPUTER:
            return Wanted(middle, AT_HAND, None, others), thing.support
        return Wanted(middle, 1.0 if source else 0.5 if kind in TOPS else LOOSELY, None, others), place

    def _in_its_source(self, want: Want, part: Part, wanted: Wanted) -> Placed | None:
        """On a shelf, or in a bowl."""
        if (own := self.needs.wants.get(want.source)) and not own.source:
            self._small(own._replace(mate=want.mate))
        if self.names.get(want.source, FLOOR) == FLOOR:
            return None
        site, source = self.site, self.site[self.names[want.source]]
        bowl = self.shop.props.get(source.part.key)
        if bowl and bowl.cavity is not None and not any(t.support == source.part.name for t in site.added):
            # How high its middle must be, for a ball as wide as it is to clear the wall.
            radius, (radii, heights) = groups.size_of(part)[:2].max() / 2, bowl.cavity.T
            if radius < radii[-1] and source.part.category == "bowl":
                transform = source.transform.copy()
                transform[2, 3] += np.max(
                    heights + np.sqrt((radius**2 - radii**2).clip(0)) - radius, initial=heights[0], where=radii < radius
                )
                thing = site.add(Placed(part, transform, source.part.name))
                site.stances |= {thing.part.name: site.stances[n] for n in [source.part.name] if n in site.stances}
                return thing
        if source.part.category in TOPS or groups.size_of(source.part)[2] < SHELVES[-1]:
            return None
        shelves = [top for height in SHELVES if (top := top_of(source, site.room, site.room.floor + height))]
        shelves = [top for top in shelves if top.height > site.room.floor + HANDY]
        return lay(site, part, shelves, wanted, ON_A_SHELF) if source.part.category == "bookcase" else None

    def _laid(self, part: Part, wanted: Wanted, meant: str) -> Placed | None:
        """On the top that is meant, or on any; failing those, on a table that is added."""
        site, tops = self.site, self._tops_of(TOPS)
        own = [top for top in tops if top.thing.part.name == meant]
        for some, ease in ((own, EASY), (own, CRAMPED), (tops, EASY), (tops * site.given, CRAMPED)):
            if thing := lay(site, part, some, wanted, ease):
                return thing
        for noun in ("table", "sidetable"):
            for table in self.furnisher.stand(groups.alone(self.shop.make(noun, "props"))):
                if (top := self._top(table)) and (thing := lay(site, part, [top], wanted, EASY)):
                    return thing
        return lay(site, part, tops, wanted, CRAMPED)
