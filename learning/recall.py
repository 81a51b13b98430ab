"""What the user's model, or else the starter, knows about each action of a Beat."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .beat import Action, Beat, spec_of
from .catalog.library import Catalog
from .errors import PiGraphError, unknown
from .geometry.room import FLOOR, PERSON, Room
from .model import Model
from .pigraphs.choices import serving
from .pigraphs.lookup import Knowledge, observed, retargeted
from .pigraphs.roles import Role
from .pigraphs.supports import Priors
from .starter import starter_model

FLOOR_SIZE = np.array([3.0, 3.0, 0.0])  # m


class Recalled(NamedTuple):
    roles: dict[Action, list[Role]]
    priors: Priors
    notes: list[str]  # for the user: what did not come from where they would think


def recall(beat: Beat, room: Room, model: Model | None, catalog: Catalog) -> Recalled:
    """An action is looked for in the model, then in the starter, then among either's other objects for its verb."""
    starter, spec = starter_model(), spec_of(beat.actions)
    supports = starter.supports | (model.supports if model else {})
    hung = starter.hung | (model.hung if model else {})
    sources = {"starter": Knowledge(starter.pigraphs, supports, hung)}
    if model is not None:
        own = {spec: model.pigraphs[spec]} if spec in model.pigraphs else model.pigraphs
        sources = {"model": Knowledge(own, supports, hung), **sources}
    verbs = {verb for known in sources.values() for verb in known.verbs}
    roles, notes = {}, []
    for action in beat.actions:
        if action.verb not in verbs:
            raise unknown("action", action.verb, verbs)
        seen = {name: ways for name, known in sources.items() if (ways := observed(action, known))}
        _check_object(action.noun, bool(seen), room, catalog)
        if seen:
            name, roles[action] = next(iter(seen.items()))
            notes += [f"{action} comes from the starter, as the model has no example of it."] * (
                model is not None and name == "starter"
            )
        else:
            name = next(name for name, known in sources.items() if action.verb in known.verbs)
            roles[action] = retargeted(action, sources[name], partial(_size, action.noun, room, catalog))
            if not roles[action]:
                raise PiGraphError(
                    f"{action} was never observed, and nothing that is known can be adapted to the floor."
                )
            notes.append(f"{action} was never observed; it is adapted from the {name}'s other objects.")
    return Recalled(roles, supports, notes)


def _check_object(noun: str, seen: bool, room: Room, catalog: Catalog) -> None:
    kinds = {thing.part.category for thing in room.things if thing.part.category} - {PERSON}
    if noun not in (known := {FLOOR, *catalog.categories, *kinds}):
        advice = "Name or tag an object so, or give a library."
        raise (
            PiGraphError(f"The scene has no {noun}, and none can be generated. {advice}")
            if seen
            else unknown("object", noun, known)
        )


def _size(noun: str, room: Room, catalog: Catalog) -> Floats:
    if noun == FLOOR:
        return FLOOR_SIZE
    rng = np.random.default_rng(0)
    there = serving(noun, room, rng) or [t for t in room.things if t.part.category == noun not in catalog.categories]
    size: Floats = np.ptp((there[0].part if there else catalog.retrieve(noun, rng)).mesh.bounds, axis=0)
    return size
