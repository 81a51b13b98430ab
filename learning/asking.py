"""The PiGraphs by which a room is analysed."""

from __future__ import annotations

from .beat import Beat, draws
from .catalog.library import Catalog
from .geometry.room import Room
from .model import Model
from .pigraphs.choices import free_kinds
from .pigraphs.compose import composed
from .pigraphs.pigraph import PiGraph
from .recall import recall
from .recognition.shapes import is_seat
from .starter import starter_model


def of_a_verb(verb: str, model: Model | None) -> list[PiGraph]:
    """Those of the verb by itself with each of its objects: the model's, or else the starter's.

    If some of those are seats, the rest are left out: one can sit on a table or the floor, but would not look there.
    """
    for source in (*filter(None, [model]), starter_model()):
        found = [each for each in source.pigraphs.values() if {action.verb for action in each.actions} == {verb}]
        if found := [each for each in found if is_seat(each.actions[0].noun)] or found:
            return found
    return []


def of_a_beat(beat: Beat, room: Room, model: Model | None) -> tuple[PiGraph, list[str]]:
    """The one that a snapshot would use, and sentences for the user."""
    roles, priors, source = recall(beat, room, model, Catalog())
    pigraph, notes = composed(beat, roles, free_kinds(room), priors, draws(beat, "composition"))
    return pigraph, [*source, *notes]
