"""The scene as a tabletop animation finds it."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Object

from ...learning.action_plots.actions import NOUNS, kind_of
from ...learning.beat import Beat
from ...learning.errors import PiGraphError
from ...learning.geometry.room import PERSON
from .. import tags
from ..characters.armatures import armature_called
from ..characters.posing import Rig
from ..characters.rigs import read_rig
from ..reading.nouns import noun_in
from ..reading.pointing import parts_of
from ..reading.rooms import Set, read_set
from ..scene import metres_per_unit, on_failure, scene
from ..staging.roles import chosen_parts
from ..writing.belongings import find
from .striking import Strike

LARGEST_PROP = 0.45  # m: a `Chair Orange` is no fruit, and a `Table Glass` no tumbler


class Cleared(NamedTuple):
    """The scene at its first frame, without the earlier animation."""

    strike: Strike
    armature: Object | None
    rig: Rig | None
    found: Set


def read_table_set(person: Object | None) -> Set:
    """The scene without a person, where small objects are also known by the names of what a plot handles."""
    words = {*NOUNS, *(like for noun in NOUNS.values() for like in noun.like)}
    meshes = [source for source in scene().objects if source.type == "MESH"]
    sized = [(noun_in(each.name, words), max(each.dimensions[:]) * metres_per_unit() > LARGEST_PROP) for each in meshes]
    nouns = words & {noun for noun, _ in sized} - {noun for noun, large in sized if large}
    found = read_set(nouns, keep=lambda owner, _: owner != person)
    people = {thing.part.name for thing in found.room.things if thing.part.category == PERSON}
    # What someone else holds is only in the way.
    held = [t for t in found.room.things if t.support in people and kind_of(t.part.category or "") in NOUNS]
    things = (replace(t, part=replace(t.part, category=None)) if t in held else t for t in found.room.things)
    return replace(found, room=replace(found.room, things=tuple(things)))


def cleared(undo: ExitStack, rig: str | None, beat: Beat, hands_only: bool) -> Cleared:
    armature = None if rig is None else armature_called(rig)
    if elsewhere := scene().frame_current != scene().frame_start:
        on_failure(undo, scene().frame_set, scene().frame_current)
    strike = Strike(undo)
    own = _own_rig(strike, armature, hands_only) if armature else None
    if elsewhere:
        scene().frame_set(scene().frame_start)
    return Cleared(
        strike, armature, own, strike.without_furniture(read_table_set(armature), find(beat.chosen).values())
    )


def _own_rig(strike: Strike, armature: Object, hands_only: bool) -> Rig:
    if hands_only:
        raise PiGraphError(f"Only a built-in body is shown as hands alone, and {armature.name!r} is your own rig.")
    if tags.has(armature, tags.BEAT):
        raise PiGraphError(f"{armature.name!r} is staged. Remove that first.")
    return read_rig(strike.posable(armature))


def in_parts(beat: Beat, found: Set) -> Beat:
    selected = tuple(name for parts in parts_of(beat.selected, found).values() for name in parts)
    return replace(beat, chosen=chosen_parts(beat.chosen, found), selected=selected)
