"""What a room has to offer, and which of it the scene's keys have taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..geometry.room import PERSON, Part, Placed
from ..geometry.scenery import world_bounds
from ..pigraphs.choices import KIN, is_sure, odds_of
from ..pigraphs.spots import middle_of
from ..screenplay.script import noun_of
from .furnishing import Furnisher
from .needs import Needs
from .tops import Top, top_of

WITHIN_REACH = 1.0  # m from walkable floor to a thing's box
STANDS_IN = {
    "bookcase": ("shelf",),
    "counter": ("sideboard",),
    "cupboard": ("cabinet", "wardrobe", "counter"),
    "curtain": ("window",),
    "drawer": ("counter", "cabinet", "cupboard", "nightstand", "desk"),
    "floorlamp": ("lamp",),
    "desklamp": ("lamp",),
}


@dataclass
class Stock:
    furnisher: Furnisher
    needs: Needs
    names: dict[str, str] = field(default_factory=dict)  # as a Setting's
    seats: dict[tuple[str, str], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _tops: dict[tuple[Placed, ...], Top | None] = field(default_factory=dict)  # by a thing and those on it

    def __post_init__(self) -> None:
        self.site, self.shop = self.furnisher.site, self.furnisher.shop

    def there(self, noun: str, near: Floats | None = None) -> list[Placed]:
        """What may serve, and no key has yet: the most usable, the surest and the nearest first."""
        site, taken = self.site, {*self.names.values(), *self.seats.values()}
        people = {thing.part.name for thing in site.room.things if thing.part.category == PERSON}
        kinds = (noun, *STANDS_IN.get(noun, ()), *(KIN.get(noun, ()) if site.given else ()))
        things = [t for t in site.room.things if t.part.category in kinds and t.part.name not in taken]
        things = [thing for thing in things if len(thing.part.mesh.vertices) and thing.support not in people]
        floor = site.plan.grid.places[site.walkable()][::3] if things and site.given else np.zeros((0, 2))

        def dislike(thing: Placed) -> tuple[float, ...]:
            gaps = np.linalg.norm(floor - floor.clip(*world_bounds(thing)[:, :2]), axis=1)
            apart = 0.0 if near is None else float(np.linalg.norm(middle_of(thing)[:2] - near))
            kin = kinds.index(thing.part.category)
            return bool((gaps > WITHIN_REACH).all()), kin, not is_sure(thing), apart, -odds_of(thing)

        return sorted(things, key=dislike)

    def top(self, thing: Placed) -> Top | None:
        load = (thing, *(other for other in self.site.room.things if other.support == thing.part.name))
        if load not in self._tops:
            self._tops[load] = top_of(thing, self.site.room)
        return self._tops[load]

    def tops(self, kinds: Sequence[str]) -> list[Top]:
        things = [thing for kind in kinds for thing in self.site.room.things if thing.part.category == kind]
        return [top for thing in things if (top := self.top(thing))]

    def may_add(self, key: str) -> bool:
        """The artist's set gets nothing that is only mentioned."""
        return self.shop.can_make(noun_of(key)) and not (self.site.given and key in self.needs.mentioned)

    def name(self, key: str, thing: Placed | None) -> None:
        if key and thing:
            self.names.setdefault(key, thing.part.name)

    def model(self, key: str) -> Part:
        noun = noun_of(key)
        return self.shop.make(noun, key, state=float(noun == "laptop" and self.needs.starts_open(key)))
