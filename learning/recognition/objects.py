"""What the unnamed objects of a set are. A piece of furniture may be many objects, and an object many pieces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.cache import by_content
from ..geometry.mesh import Mesh, joined
from ..geometry.normals import components
from ..geometry.room import Part, Placed
from ..geometry.scenery import world_bounds
from ..geometry.transforms import to_world, upright
from .boxed import boxed
from .carving import carved, in_frame
from .furniture import PLAIN, TABLE_HIGH, Found, furniture_in
from .shapes import is_seat
from .tops import LOWEST, NARROWEST
from .wholes import as_a_whole

STANDING = 0.12  # m above the floor, within which an object stands on it
LARGEST = 4.5  # m; a longer object is a room or a piece of one
TOUCHING = 0.02  # m between the boxes of the pieces of one thing
SURE = 0.4  # of a guess that is taken before looking at what the object touches
MOST_OF_IT = 0.6  # of an object's surface, which lies in the box of the piece that it belongs to
A_SET = 0.5  # of the surface of an object, which must be furniture for it to be cut up
LOOSELY = 0.06  # m round that box
UNDER_A_BUNK = 0.95  # m; the ceiling of a second look
LOFT, RAILED = (1.5, 2.3), 0.75  # m: the heights of a loft bed, and of one with rails that stands on the floor
DECIMALS = 4  # of a transform; rounded, it stays the same when everything is moved


class Known(NamedTuple):
    thing: Placed
    members: tuple[str, ...]  # the names of the objects that it is made of, or cut from; the largest first
    fronted: bool = True  # or its front and back look alike


def recognised(things: Sequence[Placed], floor: float) -> list[Known]:
    """All the geometry of these uncategorised things, with a category and a front wherever its shape shows them."""
    left = sorted(things, key=lambda thing: -np.ptp(thing.part.mesh.bounds, axis=0)[:2].prod())
    known: list[Known] = []

    def take(found: Iterator[Known]) -> None:
        known.extend(new := list(found))
        used = {name for each in new for name in each.members}
        left[:] = [thing for thing in left if thing.part.name not in used]

    take(
        each
        for thing in left
        if (each := _by_box(thing, floor)) and each.thing.part.guesses[each.thing.part.category or ""] > SURE
    )
    for thing in [thing for thing in left if _may_stand(world_bounds(thing), floor)]:
        if thing in left:
            take(_alone(thing, left, floor))
    for group in _touching([thing for thing in left if np.ptp(thing.part.mesh.bounds, axis=0).max() < LARGEST]):
        if _may_stand(np.vstack([world_bounds(thing) for thing in group]), floor):
            take(_together(group, floor))
    take(each for thing in left if (each := _by_box(thing, floor)))
    return known + [Known(thing, (thing.part.name,)) for thing in left]


def _may_stand(corners: Floats, floor: float) -> bool:
    low, high = corners.min(axis=0), corners.max(axis=0)
    return bool(low[2] < floor + STANDING and high[2] > floor + LOWEST and (high - low)[:2].min() > NARROWEST)


def _alone(thing: Placed, things: Sequence[Placed], floor: float) -> Iterator[Known]:
    """A whole seat with its loose cushions, a whole table, or a set that was joined. A mere slab may be a piece."""
    frame, part = _on_the_floor([thing], floor)
    small = np.ptp(part.mesh.bounds, axis=0).max() < LARGEST
    found = _found(part) if small else []
    if not small or _is_a_set(part, found):
        known = sum(_area(piece.part.mesh) for piece in carved(part) if piece.part.category)
        if any(piece.part.guesses for piece in carved(part)) and (not small or known > A_SET * _area(part.mesh)):
            yield from (
                Known(_moved(piece, frame, f"{thing.part.name}/{piece.part.name}"), (thing.part.name,))
                for piece in carved(part)
            )
    elif found and found[0].odds > SURE:
        measures, seat = found[0].form.measures, is_seat(found[0].noun)
        if measures["backed"] > 0.5 if seat else measures["level"] > TABLE_HIGH:
            near = [
                t
                for t in things
                if seat and t is not thing and _overlap(world_bounds(t), world_bounds(thing)[None], LOOSELY)[0]
            ]
            members = [thing, *(t for t in near if _share(found[0], _in(frame, t)) > MOST_OF_IT)]
            yield from _as(members, (_found(_on_the_floor(members, floor)[1]) or found)[0], frame)


def _is_a_set(part: Part, found: list[Found]) -> bool:
    """Of several pieces. The backs of chairs that are drawn up to a table look like parts of it."""
    if len(found) > 1 and found[1].odds > SURE and _share(found[0], part.mesh) < MOST_OF_IT:
        return True
    table = bool(found) and not is_seat(found[0].noun) and found[0].form.measures["level"] > TABLE_HIGH
    pieces = _found_apart(part) if table else []
    return len(pieces) > 1 and any(is_seat(p.noun) and p.odds > PLAIN and p.form.measures["back"] > 0 for p in pieces)


def _together(group: list[Placed], floor: float) -> Iterator[Known]:
    frame, part = _on_the_floor(group, floor)
    found = _found(part)
    if len(group) > 1 and len(found) > 1:
        found = _found_apart(part)
    for each in found:
        members = [thing for thing in group if len(group) == 1 or _share(each, _in(frame, thing)) > MOST_OF_IT]
        for known in _as(members, each, frame) if members else ():
            group = [thing for thing in group if thing not in members]
            yield known


@by_content(maxsize=1024)
def _found(part: Part) -> list[Found]:
    found = furniture_in(part.mesh, in_a_room=False)
    if (not found or found[0].odds < SURE) and part.mesh.bounds[1, 2] > UNDER_A_BUNK + STANDING:
        below = furniture_in(part.mesh, in_a_room=False, ceiling=UNDER_A_BUNK)
        found = [each for each in below if is_seat(each.noun) and each.odds > SURE] or found
    return found if found and is_seat(found[0].noun) else _loft_bed(part.mesh) or found


def _loft_bed(mesh: Mesh) -> list[Found]:
    """It is a railed bed, once the floor is raised to it. What stands under it is part of it."""
    if not LOFT[0] < mesh.bounds[1, 2] < LOFT[1] or np.ptp(mesh.bounds, axis=0)[:2].min() < UNDER_A_BUNK:
        return []
    lift = np.array([0, 0, mesh.bounds[1, 2] - RAILED])
    beds = (each for each in furniture_in(Mesh(mesh.vertices - lift, mesh.faces), False) if each.noun == "bed")
    railed = [each for each in beds if each.odds > SURE and each.form.measures["arms"] > 0.5]
    return [replace(each, form=replace(each.form, box=each.form.box + np.outer((0, 1), lift))) for each in railed[:1]]


@by_content(maxsize=256)
def _found_apart(part: Part) -> list[Found]:
    return furniture_in(part.mesh, in_a_room=True)


def _by_box(thing: Placed, floor: float) -> Known | None:
    frame, part = _on_the_floor([thing], floor)
    inner, guesses, fronted = _boxed(part)
    if not guesses:
        return None
    named = Part(thing.part.name, part.mesh, next(iter(guesses)), guesses=guesses)
    return Known(_moved(in_frame(named, inner), frame, named.name), (named.name,), fronted)


@by_content(maxsize=4096)
def _boxed(part: Part) -> tuple[Floats, dict[str, float], bool]:
    return boxed(part.mesh)


def _as(members: Sequence[Placed], found: Found, frame: Floats) -> Iterator[Known]:
    """The members as one part, unless together they are no such thing. `frame` is the one they were measured in."""
    part = Part(members[0].part.name, _joined(frame, members))
    if whole := as_a_whole(found, part):
        thing = in_frame(Part(part.name, part.mesh, whole.noun, guesses=whole.guesses), whole.form.frame)
        yield Known(_moved(thing, frame, part.name), tuple(member.part.name for member in members))


def _moved(thing: Placed, frame: Floats, name: str) -> Placed:
    return Placed(replace(thing.part, name=name), frame @ thing.transform)


def _on_the_floor(things: Sequence[Placed], floor: float) -> tuple[Floats, Part]:
    """A frame on the floor under the first, and all of them in it. Moving them together leaves that part the same."""
    frame = upright(np.append(things[0].transform[:2, 3], floor), things[0].heading)
    return frame, Part("", _joined(frame, things))


def _in(frame: Floats, thing: Placed) -> Mesh:
    relative = (np.linalg.inv(frame) @ thing.transform).round(DECIMALS) + 0.0
    return Mesh(to_world(relative, thing.part.mesh.vertices), thing.part.mesh.faces)


def _joined(frame: Floats, things: Sequence[Placed]) -> Mesh:
    return joined([_in(frame, thing) for thing in things])


def _share(found: Found, mesh: Mesh) -> float:
    areas = np.linalg.norm(mesh.face_vectors, axis=1)
    return float(areas @ found.holds(mesh.vertices[mesh.faces], LOOSELY).mean(axis=1) / max(areas.sum(), 1e-12))


def _area(mesh: Mesh) -> float:
    return float(np.linalg.norm(mesh.face_vectors, axis=1).sum())


def _overlap(box: Floats, boxes: Floats, gap: float) -> Bools:
    meets: Bools = ((box[0] < boxes[:, 1] + gap) & (boxes[:, 0] < box[1] + gap)).all(axis=1)
    return meets


def _touching(things: Sequence[Placed]) -> list[list[Placed]]:
    boxes = np.reshape([world_bounds(thing) for thing in things], (-1, 2, 3))
    pairs = [(one, other) for one, box in enumerate(boxes) for other in np.flatnonzero(_overlap(box, boxes, TOUCHING))]
    groups: dict[int, list[Placed]] = {}
    for group, thing in zip(
        components(len(things), *np.reshape(pairs, (-1, 2)).T.astype(int)).tolist(), things, strict=True
    ):
        groups.setdefault(group, []).append(thing)
    return list(groups.values())
