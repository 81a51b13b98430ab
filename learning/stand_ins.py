"""Retrieved models that stand in for the furniture of a scan."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .beat import Beat, draws
from .catalog.library import Catalog
from .geometry.room import FLOOR, Placed, Room
from .geometry.scenery import world_bounds
from .geometry.transforms import to_local
from .geometry.walls import WALL
from .pigraphs.setting import Setting
from .recognition.fitting import fitted

COMPARED = 4  # models for each piece


def with_stand_ins(setting: Setting, beat: Beat, catalog: Catalog) -> Iterator[Setting]:
    """A model over each scanned thing that is used: first with the scan still in the way, and then without it."""
    models = {}
    for noun, thing in setting.things.items():
        kind = thing.part.category or ""
        if beat.fitted and thing.part.scanned and kind in catalog.categories and kind not in (FLOOR, WALL):
            size = np.ptp(thing.part.mesh.bounds, axis=0)
            size[2] = thing.part.mesh.bounds[1, 2]  # a scan loses thin legs
            models[noun] = fitted(thing, catalog.like(kind, size, draws(beat, kind), COMPARED))[0]
    if not models:
        yield setting
        return
    hidden = [setting.things[noun] for noun in models]
    others = [thing for thing in setting.room.things if thing not in hidden]
    for things in ([*others, *map(_as_an_obstacle, hidden)], others):
        each = replace(setting, room=replace(setting.room, things=tuple(things)))
        for noun, model in models.items():
            each = each.adding(noun, model)
        yield each


def replaced_by(thing: Placed, room: Room) -> Placed | None:
    """The piece of a scan, of its own kind, that a model stands over."""
    middle = world_bounds(thing).mean(axis=0)
    for other in (t for t in room.things if t.part.scanned and t.part.category == thing.part.category):
        point, (low, high) = to_local(other.transform, middle), other.part.mesh.bounds
        if not thing.part.scanned and ((low < point) & (point < high))[:2].all() and point[2] < high[2]:
            return other
    return None


def without_the_replaced(room: Room) -> Room:
    """Whoever comes later uses the model too."""
    if not any(thing.part.scanned for thing in room.things):
        return room
    gone = [replaced_by(thing, room) for thing in room.things if thing.part.category not in (None, FLOOR, WALL)]
    return replace(room, things=tuple(_as_an_obstacle(thing) if thing in gone else thing for thing in room.things))


def _as_an_obstacle(thing: Placed) -> Placed:
    return replace(thing, part=replace(thing.part, category=None, labels=None, guesses={}))
