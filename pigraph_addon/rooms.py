"""The open scene as a Room."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Object

from ..learning.arrays import Floats
from ..learning.geometry.floor import floor_height
from ..learning.geometry.frames import own_frame
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.room import FLOOR, PERSON, Labels, Part, Placed, Room
from ..learning.geometry.scan import noun_of, room_of
from ..learning.geometry.scenery import FLAT, world_bounds
from ..learning.geometry.transforms import to_local, upright
from . import tags
from .floors import assumed_floor, find_floor
from .labels import has_labels
from .nouns import FURNITURE, noun_in
from .rigs import is_person
from .scans import scan_of
from .scene import in_metres, metres_per_unit
from .shapes import Shape, joined, lineage, shown_shapes, world_matrix
from .skins import armature_of

STEEP = 0.7  # a local -Y that points further up or down than this sine is no front, as on a model imported Y up
LARGEST_PIECE = 3.0  # metres: an unlabelled scan that is longer is a room, whatever its name
MOST_SCATTERED = 5_000_000  # faces: instances cost Blender no memory, but a lawn of them would fill ours
DECIMALS = 5  # of a mesh's matrix in its part's frame; rounded, it stays the same when the whole thing is moved


@dataclass(frozen=True, eq=False)
class Set:
    """A Room, and what it was read from."""

    room: Room
    has_floor: bool  # or its height is only assumed
    scans: tuple[Object, ...]
    notes: tuple[str, ...]  # sentences for the user


@dataclass(frozen=True)
class _Owner:
    """The object that stands for a whole thing."""

    source: Object
    category: str | None
    instance: tuple[float, ...]  # its matrix, rounded, which tells instances of one object apart
    matrix: Floats = field(compare=False)  # to the world, in metres


def read_set(
    nouns: Collection[str] = (),
    keep: Callable[[Object, str | None], bool] = lambda owner, category: True,
    scans: Collection[Object] | None = None,
) -> Set:
    """Everything that is shown, but for overlays and the people of imported tracks.

    `nouns` are looked for in names, beside the usual ones. `keep` is asked about each thing's object and category.
    `scans`, hidden or not, take the place of the imported scans that are shown.
    """
    shapes = shown_shapes(lambda host: not _is_aid(host))
    shown = [host for host in dict.fromkeys(shape.host for shape in shapes) if _is_scan(host)]
    scans = shown if scans is None else scans
    things, names, notes = [], set[str](), []
    # Loose points and edges are guides, and are in nobody's way.
    solid = [shape for shape in shapes if shape.host not in shown and len(shape.mesh.faces)]
    for owner, members in _grouped(solid, nouns).items():
        if len(members) > 1 and sum(len(shape.mesh.faces) for shape in members) > MOST_SCATTERED:
            notes.append(f"{owner.source.name!r} has more than {MOST_SCATTERED:,} faces in all, and is ignored.")
        elif keep(owner.source, owner.category):
            things.append(_thing(_claim(owner.source.name, names), owner, members))
    scanned = [_scanned(source, names) for source in scans]
    floor, has_floor = _floor(things, scanned)
    if len(scans) > 1:
        notes.append(f"{len(scans)} scans are shown, and all are in the way. Hide those that are not wanted.")
    standing = [thing for thing in things if world_bounds(thing)[1, 2] > floor + FLAT]
    room = Room((*(thing for room in scanned for thing in room.things), *standing), floor)
    return Set(room, has_floor, tuple(scans), tuple(notes))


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


def _grouped(shapes: list[Shape], nouns: Collection[str]) -> dict[_Owner, list[Shape]]:
    """The shapes of each thing. What one object scatters is one thing, unless the instances are known by a noun."""
    copies: dict[tuple[Object, Object], list[Shape]] = {}
    for shape in shapes:
        copies.setdefault((shape.source, shape.host), []).append(shape)
    groups: dict[_Owner, list[Shape]] = {}
    for (source, host), same in copies.items():
        inside = list(lineage(source)) if source != host else []
        whole, category = _identify([*inside, *lineage(host)], nouns)
        if category and whole in inside and whole not in lineage(host):
            offset = np.linalg.pinv(world_matrix(source)) @ world_matrix(whole)
            for shape in same:
                groups.setdefault(_owner(whole, category, shape.matrix @ offset), []).append(shape)
        else:
            whole = whole if category else host
            groups.setdefault(_owner(whole, category, in_metres(world_matrix(whole))), []).extend(same)
    return groups


def _owner(source: Object, category: str | None, matrix: Floats) -> _Owner:
    return _Owner(source, category, tuple(matrix.round(3).ravel().tolist()), matrix)


def _identify(line: list[Object], nouns: Collection[str]) -> tuple[Object, str | None]:
    """Which of an object and those above it is the whole thing, and what that is."""
    if not tags.has(line[0], tags.CATEGORY) and (armature := armature_of(line[0])) and is_person(armature):
        return armature, PERSON
    for source in line:
        if category := _plain(source.get(tags.CATEGORY), nouns):
            return source, category
    named = [(source, noun) for source in line if (noun := noun_in(source.name, nouns))]
    # An empty called `Ground Floor` is a storey, and its children are not the floor.
    named = [(source, noun) for source, noun in named if noun != FLOOR or source == line[0]]
    if not named:
        return line[0], None
    # A `Sofa Seat` under a `Sofa` is the same thing, and a `Book` under a `Table` is not.
    return [pair for pair in named if pair[1] == named[0][1]][-1]


def _plain(category: object, nouns: Collection[str]) -> str | None:
    if not isinstance(category, str):
        return None
    return category if category in nouns else noun_of(category) or None


def _thing(name: str, owner: _Owner, shapes: list[Shape]) -> Placed:
    """One part, in an upright frame under the middle of its footprint."""
    matrix = owner.matrix
    front = -matrix[:3, 1] / max(float(np.linalg.norm(matrix[:3, 1])), 1e-12)
    has_front = abs(front[2]) < STEEP
    heading = np.arctan2(front[0], -front[1]) if has_front else np.arctan2(matrix[1, 0], matrix[0, 0])
    frame = upright(matrix[:3, 3], float(heading))
    to_frame = np.linalg.inv(frame)
    mesh = joined([shape.moved(_rounded(to_frame @ shape.matrix)) for shape in shapes])
    low, high = mesh.bounds
    if owner.category in (None, FLOOR, PERSON) or (has_front and tags.has(owner.source, tags.CATEGORY)):
        inner = upright(np.array([*(low + high)[:2] / 2, low[2]]), 0.0)
    else:
        inner = own_frame(mesh, float(low[2]))
    part = Part(name, Mesh(to_local(inner, mesh.vertices), mesh.faces), owner.category, _labels(owner, shapes))
    return Placed(part, frame @ inner)


def _rounded(matrix: Floats) -> Floats:
    relative = matrix.copy()
    size = max(float(np.abs(relative[:3, :3]).max()), 1e-12)
    relative[:3, :3] = (relative[:3, :3] / size).round(DECIMALS) * float(f"{size:.{DECIMALS}g}")
    relative[:3, 3] = relative[:3, 3].round(DECIMALS - 1)
    return relative + 0.0  # a negative zero would change the part's key


def _labels(owner: _Owner, shapes: list[Shape]) -> Labels | None:
    """The shapes' labels, under the thing's present category: the artist may have made a chair a throne."""
    names: list[str] = []
    pieces = []
    for shape in shapes:
        own = shape.labels or Labels((), np.full(len(shape.mesh.vertices), -1))
        pieces.append(np.where(own.vertex_pieces < 0, -1, own.vertex_pieces + len(names)))
        names += [(owner.category or noun) + "".join(rest) for noun, *rest in (n.partition(":") for n in own.names)]
    return Labels(tuple(names), np.concatenate(pieces)) if names else None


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
