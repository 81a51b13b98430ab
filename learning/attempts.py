"""Tries the ways in which a room may serve a Beat, until one gives a pose that can be shown."""

from __future__ import annotations

from .account import HOPELESS, fault
from .beat import Beat, draws, spec_of
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError
from .geometry.room import Room
from .pigraphs.pigraph import PiGraph
from .pigraphs.snapshot import Snapshot, generate
from .requests import requests

CONTORTED = 600.0  # the solver's cost of a pose that is not shown; a third of it, if the pose also misses its object


def best_snapshot(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Snapshot:
    tried = []
    for request, thorough in requests(beat, character, pigraph, room, catalog):
        if snapshot := generate(request, draws(beat, "pose", beat.take), thorough):
            if snapshot.sound and snapshot.fit.cost < CONTORTED:
                return snapshot
            tried.append(snapshot)
    best = min(tried, key=lambda snapshot: snapshot.cost, default=None)
    if (
        best is None
        or max(best.penetration, best.gap) > HOPELESS
        or best.fit.cost > CONTORTED / (1 + 2 * bool(best.missed))
    ):
        cause = (
            "what would carry them has no upper side, or what they need has no room"
            if best is None
            else f"at best {fault(best)}"
        )
        raise PiGraphError(f"No place fits {spec_of(beat.actions)} for {beat.actor}: {cause}.")
    return best
