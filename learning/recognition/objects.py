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
from .furniture import TABLE_HIGH, Found, furniture_in
from .shapes import is_seat
from .tops import LOWEST, NARROWEST

STANDING = 0.12  # m above the floor, within which an object stands on it
LARGEST = 4.5  # m; a longer object is a room or a piece of one
TOUCHING = 0.02  # m between the boxes of the pieces of one thing
SURE = 0.4  # of a guess that is taken before looking at what the object touches
MOST_OF_IT = 0.6  # of an object's surface, which lies in the box of the piece that it belongs to
LOOSELY = 0.06  # m round that box
UNDER_A_BUNK = 0.95  # m; the ceiling of a second look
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
    if not small or (len(found) > 1 and found[1].odds > SURE and _share(found[0], part.mesh) < MOST_OF_IT):
        if any(piece.part.guesses for piece in carved(part)):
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
            yield _as(members, (_found(_on_the_floor(members, floor)[1]) or found)[0], frame)


def _together(group: list[Placed], floor: float) -> Iterator[Known]:
    frame, part = _on_the_floor(group, floor)
    found = _found(part)
    if len(group) > 1 and len(found) > 1:
        found = _found_apart(part)
    for each in found:
        members = [thing for thing in group if len(group) == 1 or _share(each, _in(frame, thing)) > MOST_OF_IT]
        if members:
            group = [thing for thing in group if thing not in members]
            yield _as(members, each, frame)


@by_content(maxsize=1024)
def _found(part: Part) -> list[Found]:
    found = furniture_in(part.mesh, in_a_room=False)
    if (not found or found[0].odds < SURE) and part.mesh.bounds[1, 2] > UNDER_A_BUNK + STANDING:
        below = furniture_in(part.mesh, in_a_room=False, ceiling=UNDER_A_BUNK)
        return [each for each in below if is_seat(each.noun) and each.odds > SURE] or found
    return found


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


def _as(members: Sequence[Placed], found: Found, frame: Floats) -> Known:
    """The members as one part. `frame` is the one that they were measured in."""
    part = Part(members[0].part.name, _joined(frame, members), found.noun, guesses=found.guesses)
    return Known(
        _moved(in_frame(part, found.form.frame), frame, part.name), tuple(thing.part.name for thing in members)
    )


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
