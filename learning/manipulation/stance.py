"""The snapshot that gives someone their place for a plot."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

import numpy as np

from ..beat import Action, Beat
from ..errors import PiGraphError
from ..geometry.room import Placed, Room
from ..pigraphs.choices import odds_of, serves
from .fixtures import SWITCH
from .laying import RIGID

SEATED_AT, STANDING_AT = ("table", "desk"), ("counter",)
STAND, SIT = Action("stand", "floor"), Action("sit", "chair")


def stances(beat: Beat, nouns: Set[str], room: Room, at: str | None, standing: bool | None) -> list[Beat]:
    """To be tried in turn: at the room's own table, where its cups and bottles are; or at a new one if it has none."""
    if SWITCH in nouns:
        if len(nouns) > 1:
            raise PiGraphError(f"A {SWITCH} and a {min(nouns - {SWITCH})} are not within reach of one place.")
        return [replace(beat, actions=(Action("switch", SWITCH),))]
    stands = at in STANDING_AT or "microwave" in nouns if standing is None else standing
    kinds = (at,) if at else (*STANDING_AT, *SEATED_AT) if stands else (*SEATED_AT, *STANDING_AT)
    tables = sorted(
        (t for t in room.things if any(serves(t, kind) for kind in kinds)), key=lambda t: _rank(t, beat, room)
    )
    table = tables[0] if tables and (not beat.chosen or tables[0].part.name in beat.chosen) else None
    at = at or (table.part.category if table and table.part.category in kinds else None) or kinds[0]
    stands = stands or (standing is None and at in STANDING_AT)
    ways = [(STAND, Action("touch", at))] if stands else [(SIT, Action(verb, at)) for verb in ("lean", "touch")]
    if table is None:
        return [replace(beat, actions=ways[0])]
    props = [thing.transform[:3, 3] for thing in _on(table, room) if thing.part.category in RIGID]
    near = beat.near or (tuple(np.median(props, axis=0).tolist()) if props else None)
    own = [replace(beat, actions=way, near=near, chosen=beat.chosen or (table.part.name,)) for way in ways]
    return own + [replace(beat, actions=ways[0])] * table.part.scanned  # a scan's table may have no place at it


def cleared(room: Room) -> Room:
    """Without what stands on its tables, on which the arms of a snapshot would find no room."""
    tables = [t for t in room.things if any(serves(t, kind) for kind in (*SEATED_AT, *STANDING_AT))]
    gone = {thing for table in tables for thing in _on(table, room)}
    return replace(room, things=tuple(thing for thing in room.things if thing not in gone))


def _on(table: Placed, room: Room) -> list[Placed]:
    return [thing for thing in room.things if thing.support == table.part.name]


def _rank(table: Placed, beat: Beat, room: Room) -> tuple[bool, bool, int, float]:
    name, props = table.part.name, sum(thing.part.category in RIGID for thing in _on(table, room))
    return name not in beat.chosen, name not in beat.selected, -props, -odds_of(table)
