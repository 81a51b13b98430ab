"""The models that a Beat draws from the catalog."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .beat import Beat, draws
from .body.character import Character
from .catalog.library import Catalog
from .geometry.room import Part, Room
from .pigraphs.pigraph import PiGraph
from .pigraphs.roles import kind_of
from .pigraphs.supply import Supply


def supplies_for(beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog) -> Iterator[Supply]:
    """Each further Supply draws further models, for when the earlier ones did not suit."""
    spares = {thing.part.category: thing.part for thing in room.things if thing.part.category}
    generators: dict[str, np.random.Generator] = {}

    def retrieve(noun: str) -> Part | None:
        kind = kind_of(noun)
        if kind not in catalog.categories:
            return None
        return catalog.retrieve(kind, generators.setdefault(kind, draws(beat, kind)))

    while True:
        yield Supply(retrieve, spares)
