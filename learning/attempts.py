"""Tries the ways in which a room may serve a Beat, until one gives a pose that can be shown."""

from __future__ import annotations

from .account import HOPELESS, fault
from .beat import Beat, draws, spec_of
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError
from .geometry.room import PERSON, Room
from .pigraphs.choices import is_sure
from .pigraphs.pigraph import PiGraph
from .pigraphs.snapshot import Snapshot, generate
from .requests import requests, with_the_chosen
from .stand_ins import without_the_replaced

CONTORTED = 600.0  # the solver's cost of a pose that is not shown; a third of it, if the pose also misses its object


def best_snapshot(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Snapshot:
    room, tried = with_the_chosen(without_the_replaced(room), beat), list[Snapshot]()
    alone = all(thing.part.category != PERSON for thing in room.things)
    there: dict[str, None] = {}
    for request, thorough in requests(beat, character, pigraph, room, catalog):
        if alone and not request.setting.things and any(_is_fair(each) and _is_the_rooms(each) for each in tried):
            break  # a doubtful pose on the artist's couch is better than a second couch
        there |= dict.fromkeys(t.part.name for t in request.setting.things.values() if t not in request.setting.added)
        if snapshot := generate(request, draws(beat, "pose", beat.take), thorough):
            if snapshot.sound and snapshot.fit.cost < CONTORTED:
                return snapshot
            tried.append(snapshot)
    best = min(tried, key=lambda snapshot: (not _is_fair(snapshot), snapshot.cost), default=None)
    if best is None or not _is_fair(best):
        cause = f"at best {fault(best)}" if best else _lack(alone, bool(there))
        looked = f" Tried: {', '.join(there)}." * bool(there)
        raise PiGraphError(f"No place fits {spec_of(beat.actions)} for {beat.actor}: {cause}.{looked}")
    return best


def _is_fair(snapshot: Snapshot) -> bool:
    """Whether it may be shown."""
    most = CONTORTED / (1 + 2 * bool(snapshot.missed))
    return max(snapshot.penetration, snapshot.gap) <= HOPELESS and snapshot.fit.cost <= most


def _is_the_rooms(snapshot: Snapshot) -> bool:
    setting = snapshot.setting
    thing = setting.things.get(snapshot.posture.carrier)
    own = thing is not None and thing not in setting.added and is_sure(thing)
    return own and snapshot.posture.carrier in setting.named and not snapshot.missed


def _lack(alone: bool, furnished: bool) -> str:
    if furnished and not alone:
        return "there is no room left beside the others"
    return "what would carry them has no upper side, or what they need has no room"
