"""Where in the open scene an action can happen."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.analysis.heat import HeatMap, Place, heat_map
from ...learning.analysis.labels import Predicted, predicted
from ...learning.analysis.space import space_of
from ...learning.asking import of_a_beat, of_a_verb
from ...learning.beat import Beat, plain_word, spec_of
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError
from ...learning.geometry.room import Room
from ...learning.geometry.walls import with_walls_facing_in
from ...learning.io.drafts import drafts
from ...learning.model import Model
from ...learning.pigraphs.pigraph import PiGraph
from ..model_files import open_model
from ..outputs import checked_output
from ..reading.rooms import read_set
from ..scene import metres_per_unit, object_mode
from ..texts import Words, aliases, parse
from .heat_overlay import draw_overlay
from .heat_picture import draw_picture
from .overlays import new_overlay

KEY = "heat map"  # of the overlay; no spec has a space
VERSION = 1  # of the JSON


@dataclass(frozen=True)
class Analysed:
    places: list[dict[str, Any]]  # the best first
    objects: tuple[Object, ...]  # the overlay
    report: tuple[str, ...]


def analyze(
    text: str,
    model: Path | str | None = None,
    body: str | None = None,
    picture: Path | str | None = None,
    places: Path | str | None = None,
    words: Words = None,
) -> Analysed:
    """Draw where an action can happen, and what the things at its best places are taken to be.

    `text` tells of one person, or is a bare verb. `picture` is a PNG and `places` a JSON file to write.
    """
    png, listing = (path and checked_output(path, suffix) for path, suffix in ((picture, ".png"), (places, ".json")))
    with object_mode():
        title, told, room, pigraphs, notes = _asked(text, model, words)
        heat = heat_map(space_of(room), pigraphs, builtin(body or told or "man"))
        labels, listed = predicted(heat), [_listed(place, room) for place in heat.places]
        with new_overlay(KEY, f"PiGraph places for {title}") as collection, drafts() as files:
            draw_overlay(heat, labels, collection)
            if png:
                draw_picture(heat, labels, title).save(files.of(png))
            if listing:
                files.of(listing).write_text(json.dumps(_document(title, listed, labels), indent=1) + "\n")
    return Analysed(listed, tuple(collection.objects), (*notes, _summary(title, heat)))


def _asked(text: str, path: Path | str | None, words: Words) -> tuple[str, str | None, Room, list[PiGraph], list[str]]:
    """What is asked, the body that the text gives, the room as it is then read, the PiGraphs, and notes."""
    model: Model | None = None if path is None else open_model(path)
    if isinstance(text, str) and text.strip().isalnum() and (pigraphs := of_a_verb(plain_word(text), model)):
        found = read_set({action.noun for pigraph in pigraphs for action in pigraph.actions})
        return plain_word(text), None, with_walls_facing_in(found.room), pigraphs, list(found.notes)
    person, *others = parse(text, path, None, words)
    if others:
        raise PiGraphError(f"{text!r} tells of {len(others) + 1} people, and a heat map is of one.")
    nouns = {pair.noun for pair in person.pairs}
    found = read_set(nouns, aliases=aliases(text, nouns, path, None, words))
    room = with_walls_facing_in(found.room)
    pigraph, notes = of_a_beat(Beat("", "One person", person.pairs, manner=person.manner), room, model)
    return spec_of(person.pairs), person.body, room, [pigraph], [*person.skipped, *notes, *found.notes]


def _listed(place: Place, room: Room) -> dict[str, Any]:
    return {
        "position": (place.position / metres_per_unit()).round(4).tolist(),
        "heading": round(place.heading, 3),
        "score": round(place.heat, 3),
        "action": place.pigraph.spec,
        "noun": place.trial.posture.carrier,
        "object": room.things[place.thing].part.name if place.thing >= 0 else None,
    }


def _document(title: str, listed: list[dict[str, Any]], labels: Predicted) -> dict[str, Any]:
    points = (labels.points / metres_per_unit()).round(3)
    voxels = {noun: points[labels.labels == number] for number, noun in enumerate(labels.nouns)}
    told = {
        noun: {"voxels": len(own), "bounds": np.array([own.min(axis=0), own.max(axis=0)]).tolist()}
        for noun, own in voxels.items()
    }
    return {"version": VERSION, "action": title, "places": listed, "labels": told}


def _summary(title: str, heat: HeatMap) -> str:
    if not heat.places:
        return f"No place here suits {title}: nothing has the height, the shape and the room for it."
    things = heat.space.room.things
    counts = Counter(things[place.thing].part.name if place.thing >= 0 else "the floor" for place in heat.places)
    return f"The best places for {title}: {', '.join(f'{count} on {name}' for name, count in counts.items())}."
