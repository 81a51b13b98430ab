"""The open scene as a Room."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from bpy.types import Object

from ..learning.geometry.floor import floor_height
from ..learning.geometry.room import FLOOR, Placed, Room
from ..learning.geometry.scan import room_of
from ..learning.geometry.scenery import FLAT, world_bounds
from . import tags
from .floors import assumed_floor, find_floor
from .labels import has_labels
from .nouns import FURNITURE, noun_in
from .scans import scan_of
from .scene import metres_per_unit
from .shapes import lineage, shown_shapes
from .skins import armature_of
from .standing import with_supports
from .things import grouped, holder_of, thing_of

LARGEST_PIECE = 3.0  # metres: an unlabelled scan that is longer is a room, whatever its name
MOST_SCATTERED = 5_000_000  # faces: instances cost Blender no memory, but a lawn of them would fill ours


@dataclass(frozen=True, eq=False)
class Set:
    """A Room, and what it was read from."""

    room: Room
    has_floor: bool  # or its height is only assumed
    scans: tuple[Object, ...]
    notes: tuple[str, ...]  # sentences for the user
    objects: dict[str, Object]  # by the name of its part, the object that stands for each thing that is no scan

    def names_of(self, source: Object) -> tuple[str, ...]:
        """The parts that an object is, holds or belongs to. A scan has many."""
        line = set(lineage(source))
        whole = [name for name, owner in self.objects.items() if owner in line or source in lineage(owner)]
        return (*whole, *(t.part.name for t in self.room.things if t.part.name.startswith(f"{source.name}/")))


def read_set(
    nouns: Collection[str] = (),
    keep: Callable[[Object, str | None], bool] = lambda owner, category: True,
    scans: Collection[Object] | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Set:
    """Everything that is shown, but for overlays and the people of imported tracks.

    `nouns` are looked for in names, beside the usual ones. `keep` is asked about each thing's object and category.
    `scans`, hidden or not, take the place of the imported scans that are shown. `aliases` are more words to look
    for, each with the noun that it stands for.
    """
    aliases = aliases or {}
    shapes = shown_shapes(lambda host: not _is_aid(host))
    shown = [host for host in dict.fromkeys(shape.host for shape in shapes) if _is_scan(host)]
    scans = shown if scans is None else scans
    things, names, notes, objects = [], set[str](), [], {}
    # Loose points and edges are guides, and are in nobody's way.
    solid = [shape for shape in shapes if shape.host not in shown and len(shape.mesh.faces)]
    for owner, members in grouped(solid, {*nouns, *aliases}).items():
        if len(members) > 1 and sum(len(shape.mesh.faces) for shape in members) > MOST_SCATTERED:
            notes.append(f"{owner.source.name!r} has more than {MOST_SCATTERED:,} faces in all, and is ignored.")
        elif keep(owner.source, owner.category):
            things.append(thing_of(_claim(owner.source.name, names), owner, members))
            objects[things[-1].part.name] = owner.source
    scanned = [_scanned(source, names) for source in scans]
    floor, has_floor = _floor(things, scanned)
    if len(scans) > 1:
        notes.append(f"{len(scans)} scans are shown, and all are in the way. Hide those that are not wanted.")
    standing = [thing for thing in things if world_bounds(thing)[1, 2] > floor + FLAT]
    holders = {name: holder.name for name, source in objects.items() if (holder := holder_of(source))}
    standing = with_supports(standing, floor, holders)
    everything = (*(thing for room in scanned for thing in room.things), *standing)
    room = Room(tuple(_renamed(thing, aliases) for thing in everything), floor)
    return Set(room, has_floor, tuple(scans), tuple(notes), objects)


def _renamed(thing: Placed, aliases: Mapping[str, str]) -> Placed:
    noun = aliases.get(thing.part.category or "")
    return replace(thing, part=replace(thing.part, category=noun)) if noun else thing


def _is_scan(host: Object) -> bool:
    """A single piece of furniture that came in as a scan is an object like any other."""
    if not tags.has(host, tags.SCAN) or host.type != "MESH" or tags.has(host, tags.CATEGORY):
        return False
    small = max(host.dimensions[:]) * metres_per_unit() < LARGEST_PIECE
    return has_labels(host) or not (small and noun_in(host.name) in FURNITURE)


def _is_aid(host: Object) -> bool:
    return tags.has(host, tags.OVERLAY) or any(
        tags.has(above, tags.TRACK) for above in (*lineage(host), armature_of(host) or host)
    )


def _claim(name: str, taken: set[str]) -> str:
    """A name for a part that no other has. Instances, and objects of different libraries, may share theirs."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(free)
    return free


def _scanned(source: Object, taken: set[str]) -> Room:
    room = room_of(scan_of(source))
    names = [_claim(f"{source.name}/{thing.part.name}", taken) for thing in room.things]
    things = (replace(t, part=replace(t.part, name=name)) for t, name in zip(room.things, names, strict=True))
    return Room(tuple(things), room.floor)


def _floor(things: list[Placed], scanned: list[Room]) -> tuple[float, bool]:
    """The floor's height, and whether there is one to see."""
    if levels := [room.floor for room in scanned if _has_floor(room)]:
        return min(levels), True
    if (found := find_floor(things)) is not None:
        return found, True
    return min(room.floor for room in scanned) if scanned else assumed_floor(things), False


def _has_floor(scanned: Room) -> bool:
    parts = [thing.part for thing in scanned.things]
    return any(p.category == FLOOR or (p.category is None and floor_height(p.mesh) is not None) for p in parts)
