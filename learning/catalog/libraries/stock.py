"""One library's models: listed at once, measured a category at a time, and read when they are wanted."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import PiGraphError
from ...geometry.mesh import Mesh
from ...geometry.room import Part
from ..listing import list_library
from ..pieces import grounded
from .entry import Entry, Interrupted, Loader
from .measures import Level, Measures, measure
from .reading import BLENDER_SUFFIXES, read_models
from .standing import turn_of, unit_of

MOST_KEPT = 12  # models that Blender has loaded stay in memory, since it takes a second or two to start
_kept: OrderedDict[tuple[str, str], Part] = OrderedDict()


class Stocked(NamedTuple):
    entry: Entry
    scale: float  # to metres
    turn: Floats  # (3, 3), to Z up and front -Y
    measures: Measures


class Measured(NamedTuple):
    models: list[Stocked]
    unread: list[PiGraphError]
    odd: list[PiGraphError]  # of those whose size in no unit is the category's


class Stock:
    def __init__(self, library: Path, loader: Loader | None, cache: Path | None) -> None:
        self.listing = list_library(library, loader, cache)
        self._loader, self._index = loader, self.listing.index

    def measured(self, category: str) -> Measured:
        """The category's models that can be used, and why each other cannot."""
        entries = self.listing.models.get(category, [])
        facts = {entry: self._index.get(entry.path, _key(entry)) for entry in entries}
        unseen = [entry for entry, fact in facts.items() if fact is None]
        for entry, part in zip(unseen, read_models(unseen, self.listing.root, self._loader), strict=True):
            facts[entry] = (
                {"unread": str(part)} if isinstance(part, PiGraphError) else _examined(entry, self._keep(entry, part))
            )
            if not isinstance(part, Interrupted):
                self._index.put(entry.path, _key(entry), facts[entry])
        self._index.save()
        unread, odd = ([PiGraphError(fact[key]) for fact in facts.values() if key in fact] for key in ("unread", "odd"))
        return Measured([_stocked(entry, fact) for entry, fact in facts.items() if "size" in fact], unread, odd)

    def part(self, model: Stocked) -> Part:
        entry = model.entry
        part = _kept.get((self._index.stamp(entry.path), entry.member))
        found = part or next(read_models([entry], self.listing.root, self._loader))
        if isinstance(found, PiGraphError):
            raise found
        return _stood(self._keep(entry, found), entry, model.scale, model.turn)

    def _keep(self, entry: Entry, part: Part) -> Part:
        if self._loader and entry.path.suffix.lower() in BLENDER_SUFFIXES:
            _kept[self._index.stamp(entry.path), entry.member] = part
            if len(_kept) > MOST_KEPT:
                _kept.popitem(last=False)
        return part


def _key(entry: Entry) -> str:
    """A catalog may list one file twice, at two sizes."""
    return repr((entry.category, entry.member, entry.size, entry.rotation))


def _examined(entry: Entry, part: Part) -> dict[str, Any]:
    """The fact for the index: how to stand it and what it then measures, or why it cannot be used."""
    stated = bool(entry.size)
    try:
        scale = unit_of(entry.where, part.mesh, entry.category, stated)
    except PiGraphError as error:
        return {"odd": str(error)}
    up_known = entry.path.suffix.lower() not in (".obj", ".ply", ".fbx")
    turn = turn_of(part.mesh, entry.category, up_known, front_known=stated)
    return {"scale": scale, "turn": turn.tolist(), **vars(measure(_stood(part, entry, scale, turn)))}


def _stocked(entry: Entry, fact: dict[str, Any]) -> Stocked:
    measures = Measures(tuple(fact["size"]), tuple(Level(*level) for level in fact["levels"]), fact["knees"])
    return Stocked(entry, fact["scale"], np.array(fact["turn"]), measures)


def _stood(part: Part, entry: Entry, scale: float, turn: Floats) -> Part:
    mesh = Mesh(grounded(part.mesh.vertices @ turn.T * scale), part.mesh.faces)
    return replace(part, name=entry.category.capitalize(), mesh=mesh, category=entry.category, credit=entry.credit)
