"""The PiGraphs by which a room is analysed."""

from __future__ import annotations

from .beat import Beat, draws
from .catalog.library import Catalog
from .geometry.room import FLOOR, Room
from .model import Model
from .pigraphs.choices import free_kinds
from .pigraphs.compose import composed
from .pigraphs.pigraph import PiGraph
from .recall import recall
from .recognition.shapes import is_seat
from .starter import starter_model


def of_a_verb(verb: str, model: Model | None) -> list[PiGraph]:
    """Those of the verb by itself with each of its objects: the model's, or else the starter's.

    Only objects of the sort that it was most often seen with count: one can stand on a chair or sit on a table, but
    would not look for a place there.
    """
    for source in (*filter(None, [model]), starter_model()):
        found = [each for each in source.pigraphs.values() if {action.verb for action in each.actions} == {verb}]
        if found:
            usual = _sort(max(found, key=lambda each: each.ranges))
            return [each for each in found if _sort(each) == usual]
    return []


def _sort(pigraph: PiGraph) -> tuple[bool, bool]:
    """Whether its object is a seat, the floor, or neither."""
    noun = pigraph.actions[0].noun
    return is_seat(noun), noun == FLOOR


def of_a_beat(beat: Beat, room: Room, model: Model | None) -> tuple[PiGraph, list[str]]:
    """The one that a snapshot would use, and sentences for the user."""
    roles, priors, source = recall(beat, room, model, Catalog())
    pigraph, notes = composed(beat, roles, free_kinds(room), priors, draws(beat, "composition"))
    return pigraph, [*source, *notes]
