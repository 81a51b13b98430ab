"""Beats, saved on the armatures that play them: undo, delete and append then treat the two as one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
from bpy.types import Collection, Object

from ...learning.beat import Action, Beat
from .. import tags
from ..results import StagedBeat
from ..scene import scene, view_layer
from .links import link, name_now
from .pin_objects import pins_of
from .whereabouts import Whereabouts, moved_since, whereabouts_from

_KINDS = {"order": int, "aliases": dict, "scores": dict, "uses": tuple, "added": tuple, "shown": int, "takes": int}


@dataclass(frozen=True)
class SavedBeat:
    """A Beat, and what else another take of it needs. Objects, the Beat's too, are given by `belongings.handle_of`."""

    beat: Beat
    order: int  # later beats have greater ones
    model: str | None = None  # a path; None for the starter
    library: str | None = None
    aliases: dict[str, str] = field(default_factory=dict)  # the noun of each word that the scene's objects are named by
    uses: tuple[str, ...] = ()  # the objects and the parts of scans that it involves
    added: tuple[str, ...] = ()  # the objects that were added for it
    scores: dict[str, float] = field(default_factory=dict)
    collection: str = ""  # the name of the one that they go into
    shown: int = 0  # which of the person's takes this is
    takes: int = 1  # and how many there are
    whereabouts: Whereabouts = field(default_factory=Whereabouts)

    @property
    def handles(self) -> tuple[str, ...]:
        return (*self.uses, *self.beat.chosen, *self.beat.selected)


def beats() -> list[StagedBeat]:
    """What each staged person of the open scene does, in the order in which they were staged."""
    saved = sorted(((read_beat(person), person) for person in staged_people()), key=lambda pair: pair[0].order)
    return [_told(person, each) for each, person in saved]


def _told(person: Object, saved: SavedBeat) -> StagedBeat:
    beat = saved.beat
    body = person.data.get(tags.BODY) if person.data else None
    actions = tuple(map(str, beat.actions))
    state = saved.shown + 1, saved.takes, pins_of(person), moved_since(person, saved.whereabouts)
    return StagedBeat(person, beat.source, actions, body, beat.left_handed, beat.locked, *state)


def save_beat(armature: Object, saved: SavedBeat) -> None:
    tags.write_record(armature, tags.BEAT, saved)
    link(armature, tags.BEAT, saved.handles)


def read_beat(armature: Object) -> SavedBeat:
    return beat_from(tags.read_record(armature, tags.BEAT), armature, tags.BEAT)


def beat_from(record: dict[str, Any], armature: Object, key: str) -> SavedBeat:
    """A field that the record lacks takes its default."""

    def renamed(handles: Iterable[str]) -> tuple[str, ...]:
        return tuple(name_now(armature, key, handle) for handle in handles)

    try:
        told = record["beat"]
        actions = tuple(Action(str(verb), str(noun)) for verb, noun in told["actions"])
        numbers = {name: int(told[name]) for name in ("seed", "take") if name in told}
        beat = Beat(**told | numbers | {"actions": actions, "manner": tuple(told.get("manner", ()))})
        near = beat.near and (float(beat.near[0]), float(beat.near[1]), float(beat.near[2]))
        beat = replace(beat, chosen=renamed(beat.chosen), selected=renamed(beat.selected), near=near)
        fields: dict[str, Any] = record | {name: kind(record[name]) for name, kind in _KINDS.items() if name in record}
        whereabouts = whereabouts_from(record.get("whereabouts", {}), lambda handle: name_now(armature, key, handle))
        fields |= {"beat": beat, "whereabouts": whereabouts, "uses": renamed(fields.get("uses", ()))}
        return SavedBeat(**fields)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise tags.damaged(armature, key) from error


def home_of(saved: SavedBeat) -> Collection | None:
    """The collection of a beat's objects, if it is still part of the scene."""
    return home_named(saved.collection)


def home_named(name: str) -> Collection | None:
    home = bpy.data.collections.get(name)
    return home if home in scene().collection.children_recursive else None


def staged_people() -> list[Object]:
    return [armature for armature in scene().objects if armature.type == "ARMATURE" and tags.has(armature, tags.BEAT)]


def latest_person() -> Object | None:
    return max(staged_people(), key=lambda armature: read_beat(armature).order, default=None)


def beat_in_hand() -> StagedBeat | None:
    """Of the staged person who is selected, by their armature, body, prop or pin; or else the latest."""
    active, people = view_layer().objects.active, staged_people()
    chosen = (active, active.get(tags.PINNED), active.parent) if active and active.select_get() else ()
    person = next((source for source in chosen if source in people), None) or latest_person()
    return _told(person, read_beat(person)) if person else None
