"""The snapshot that gives someone their place for a plot."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

import numpy as np

from ..beat import Action, Beat
from ..errors import PiGraphError
from ..geometry.room import Room
from ..pigraphs.choices import free_kinds
from .fixtures import SWITCH
from .laying import RIGID

SEATED_AT, STANDING_AT = ("table", "desk"), ("counter",)
STAND, SIT = Action("stand", "floor"), Action("sit", "chair")


def stance_of(beat: Beat, nouns: Set[str], room: Room, at: str | None, standing: bool | None) -> Beat:
    """At the table that was chosen; or else at the room's, where its cups and bottles are; or else at a new one."""
    if SWITCH in nouns:
        if len(nouns) > 1:
            raise PiGraphError(f"A {SWITCH} and a {min(nouns - {SWITCH})} are not within reach of one place.")
        return replace(beat, actions=(Action("switch", SWITCH),))
    stands = at in STANDING_AT or "microwave" in nouns if standing is None else standing
    kinds = (*STANDING_AT, *SEATED_AT) if stands else (*SEATED_AT, *STANDING_AT)
    chosen = {thing.part.category for thing in room.things if thing.part.name in beat.chosen}
    groups = chosen, {thing.part.category for thing in room.things}, free_kinds(room)
    there = [kind for group in groups for kind in kinds if kind in group]
    at = at or (there or kinds)[0]
    stands = stands or (standing is None and at in STANDING_AT)
    props = [thing.transform[:3, 3] for thing in room.things if thing.part.category in RIGID and not thing.part.scanned]
    near = beat.near or (tuple(np.median(props, axis=0).tolist()) if props and there else None)
    return replace(beat, actions=(STAND, Action("touch", at)) if stands else (SIT, Action("lean", at)), near=near)
