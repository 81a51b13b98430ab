"""The open scene as a Room."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from bpy.types import Object

from ...learning.geometry.room import FLOOR, Placed, Room
from ...learning.geometry.scan import floor_of, room_of
from ...learning.geometry.scenery import FLAT, world_bounds
from ...learning.recognition.objects import recognised
from ...learning.recognition.rooms import facing_the_room, taken_for, with_furniture
from .. import tags
from ..characters.skins import armature_of
from ..scene import metres_per_unit
from .floors import assumed_floor, find_floor
from .labels import has_labels
from .nouns import FURNITURE, noun_in
from .scans import scan_of
from .shapes import lineage, shown_shapes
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
    pieces: dict[str, tuple[Object, ...]]  # likewise, the other objects of a thing that is known by its shape

    @property
    def members(self) -> dict[str, tuple[Object, ...]]:
        """By the name of its part, all the objects of each thing that is no scan."""
        return {name: (source, *self.pieces.get(name, ())) for name, source in self.objects.items()}

    def without(self, people: Collection[Object]) -> Set:
        """Less these people and what they hold."""
        names = {person.name for person in people}
        things = (thing for thing in self.room.things if not names & {thing.part.name, thing.support})
        return replace(self, room=replace(self.room, things=tuple(things)))

    def removable(self, objects: list[Object]) -> list[Object]:
        """Those of them that can go together, and leave nothing else without its support."""
        carried = [(self.objects.get(t.part.name), self.objects.get(t.support)) for t in self.room.things]
        while needed := [under for above, under in carried if under in objects and above not in objects]:
            objects = [each for each in objects if each not in needed]
        return objects

    def names_of(self, source: Object) -> tuple[str, ...]:
        """The parts that an object is, holds or belongs to. A scan has many."""
        line = set(lineage(source))
        owners = [*self.objects.items(), *((name, piece) for name, own in self.pieces.items() for piece in own)]
        whole = dict.fromkeys(name for name, owner in owners if owner in line or source in lineage(owner))
        return (*whole, *(t.part.name for t in self.room.things if t.part.name.startswith(f"{source.name}/")))


def read_set(
    nouns: Collection[str] = (),
    keep: Callable[[Object, str | None], bool] = lambda owner, category: True,
    scans: Collection[Object] | None = None,
    aliases: Mapping[str, str] | None = None,
    by_shape: bool = True,
) -> Set:
    """Everything that is shown, but for overlays and the people of imported tracks.

    `nouns` are looked for in names, beside the usual ones. `keep` is asked about each thing's object and category.
    `scans`, hidden or not, take the place of the imported scans that are shown. `aliases` are more words to look
    for, each with the noun that it stands for. With `by_shape`, what has no tag, name or label is recognised.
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
    scanned = [_scanned(source, names, by_shape) for source in scans]
    floor, has_floor = _floor(things, scanned)
    pieces: dict[str, tuple[Object, ...]] = {}
    if by_shape:
        things, objects, pieces = _recognised(things, objects, floor if has_floor or scans else None)
        floor = floor if has_floor or scans else assumed_floor(things)
    if len(scans) > 1:
        notes.append(f"{len(scans)} scans are shown, and all are in the way. Hide those that are not wanted.")
    standing = [thing for thing in things if world_bounds(thing)[1, 2] > floor + FLAT]
    holders = {name: holder.name for name, source in objects.items() if (holder := holder_of(source))}
    standing = with_supports(standing, floor, holders)
    everything = (*(thing for room, _ in scanned for thing in room.things), *standing)
    room = Room(tuple(_renamed(taken_for(thing, nouns, aliases), aliases) for thing in everything), floor)
    return Set(room, has_floor, tuple(scans), tuple(notes), objects, pieces)


def _recognised(
    things: list[Placed], objects: dict[str, Object], floor: float | None
) -> tuple[list[Placed], dict[str, Object], dict[str, tuple[Object, ...]]]:
    """With no floor to go by, the lowest unnamed thing stands on it. What is cut from an object is as a scan's part."""
    unnamed = [thing for thing in things if thing.part.category is None and not holder_of(objects[thing.part.name])]
    if floor is None:
        floor = min((float(world_bounds(thing)[0, 2]) for thing in things), default=0.0)
    known = recognised(unnamed, floor)
    named = [thing for thing in things if thing not in unnamed]
    around = [*named, *(each.thing for each in known)]
    things = [*named, *(facing_the_room(each, around) for each in known)]
    pieces = {each.thing.part.name: tuple(objects[name] for name in each.members[1:]) for each in known}
    return things, {t.part.name: objects[t.part.name] for t in things if t.part.name in objects}, pieces


def _renamed(thing: Placed, aliases: Mapping[str, str]) -> Placed:
    noun = aliases.get(thing.part.category or "")
    return replace(thing, part=replace(thing.part, category=noun)) if noun else thing


def _is_scan(host: Object) -> bool:
    """A single piece of furniture that came in as a scan, with faces, is an object like any other."""
    if not tags.has(host, tags.SCAN) or host.type != "MESH" or tags.has(host, tags.CATEGORY):
        return False
    small = max(host.dimensions[:]) * metres_per_unit() < LARGEST_PIECE
    cloud = not getattr(host.data, "polygons", ())
    return has_labels(host) or cloud or not (small and noun_in(host.name) in FURNITURE)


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


def _scanned(source: Object, taken: set[str], by_shape: bool) -> tuple[Room, bool]:
    """Its room, and whether that has a floor to see."""
    room = room_of(scan := scan_of(source))
    parts = [thing.part for thing in room.things]
    floored = any(p.category == FLOOR or (p.category is None and floor_of(p) is not None) for p in parts)
    room = with_furniture(room) if by_shape else room
    names = [_claim(f"{source.name}/{thing.part.name}", taken) for thing in room.things]
    things = (
        replace(t, part=replace(t.part, name=name, scanned=True)) for t, name in zip(room.things, names, strict=True)
    )
    return Room(tuple(things), room.floor), floored or scan.floor is not None


def _floor(things: list[Placed], scanned: list[tuple[Room, bool]]) -> tuple[float, bool]:
    """The floor's height, and whether there is one to see."""
    if levels := [room.floor for room, floored in scanned if floored]:
        return min(levels), True
    if (found := find_floor(things)) is not None:
        return found, True
    return min(room.floor for room, _ in scanned) if scanned else assumed_floor(things), False
