"""Beats, saved on the armatures that play them: undo, delete and append then treat the two as one."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from bpy.types import Object

from ..learning.beat import Action, Beat
from . import tags
from .scene import scene, view_layer


@dataclass(frozen=True)
class SavedBeat:
    """A Beat, and what else another take of it needs."""

    beat: Beat
    order: int  # later beats have greater ones
    uses: tuple[str, ...]  # the names of the parts that it involves
    model: str | None  # a path; None for the starter
    library: str | None


def save_beat(armature: Object, saved: SavedBeat) -> None:
    tags.write_record(armature, tags.BEAT, asdict(saved))


def read_beat(armature: Object) -> SavedBeat:
    record = tags.read_record(armature, tags.BEAT)
    try:
        told = record["beat"]
        actions = tuple(Action(str(verb), str(noun)) for verb, noun in told["actions"])
        beat = Beat(told["id"], told["actor"], actions, int(told["seed"]), told["source"], bool(told["locked"]))
        return SavedBeat(beat, int(record["order"]), tuple(record["uses"]), record["model"], record["library"])
    except (KeyError, TypeError, ValueError) as error:
        raise tags.damaged(armature, tags.BEAT) from error


def staged_people() -> list[Object]:
    return [armature for armature in scene().objects if armature.type == "ARMATURE" and tags.has(armature, tags.BEAT)]


def latest_person() -> Object | None:
    return max(staged_people(), key=lambda armature: read_beat(armature).order, default=None)


def person_in_hand() -> Object | None:
    """The staged person who is selected, by their armature or their body; or else the latest."""
    active = view_layer().objects.active
    chosen = (active, active.parent) if active and active.select_get() else ()
    return next((source for source in chosen if source and tags.has(source, tags.BEAT)), None) or latest_person()
