"""Where a take's furniture and pins were when it was made, and how they have moved since."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.geometry.transforms import to_world
from ..reading.shapes import world_matrix
from ..scene import in_metres
from ..writing.belongings import find, handle_of, held_by
from .pin_objects import pins_of

MOVED = 1e-3  # the change in a number of a matrix that counts as a move
LANDMARKS, ASTRAY = 12, 0.002  # vertices of a mesh that are noted, and metres by which a move may fail to explain them
ARMATURE = ""  # among the places, that of the person's own object


@dataclass(frozen=True)
class Whereabouts:
    """In metres, by handle. A take that was saved without them has none."""

    places: dict[str, list[float]] = field(default_factory=dict)  # world matrices
    landmarks: dict[str, list[float]] = field(default_factory=dict)  # these outlast applying a transform
    floor: float | None = None
    eyeline: list[float] | None = None
    pins: dict[str, list[float]] = field(default_factory=dict)  # by part, the point at which the take keeps it


def noted(
    person: Object, uses: Iterable[str], floor: float, eyeline: Floats | None, pins: Mapping[str, list[float]]
) -> Whereabouts:
    """As things are now. For a part of a scan, the scan is noted."""
    objects = find(each for handle in uses for each in (handle, handle.rpartition("/")[0]))
    objects |= {handle_of(prop): prop for prop in held_by(person)}
    places = {handle: place_of(source).ravel().tolist() for handle, source in (objects | {ARMATURE: person}).items()}
    landmarks = {handle: _landmarks(source).round(5).ravel().tolist() for handle, source in objects.items()}
    return Whereabouts(places, landmarks, float(floor), None if eyeline is None else eyeline.tolist(), dict(pins))


def whereabouts_from(record: Mapping[str, Any], renamed: Callable[[str], str]) -> Whereabouts:
    def table(name: str, *shape: int) -> dict[str, list[float]]:
        return {key: np.array(row, float).reshape(shape).ravel().tolist() for key, row in record.get(name, {}).items()}

    places, landmarks = (
        {renamed(handle): row for handle, row in rows.items()} for rows in (table("places", 16), table("landmarks", -1))
    )
    floor, eyeline = record.get("floor"), record.get("eyeline")
    eyeline = eyeline and np.array(eyeline, float).reshape(3).tolist()
    return Whereabouts(places, landmarks, None if floor is None else float(floor), eyeline, table("pins", 3))


def moved_since(person: Object, then: Whereabouts) -> tuple[str, ...]:
    """The names of the furniture and the pins that have moved without the person. Only matrices are read."""
    own = own_move(person, then)

    def has_moved(source: Object, before: Floats) -> bool:
        return all(np.abs(place_of(source) - move @ before).max() > MOVED for move in (np.eye(4), own))

    things = {handle: source for handle, source in find(then.places).items() if source.parent != person}
    furniture = [s.name for handle, s in things.items() if has_moved(s, np.reshape(then.places[handle], (4, 4)))]
    pins = [
        empty.name
        for part, empty in pins_of(person).items()
        if np.abs(place_of(empty)[:3, 3] - then.pins.get(part, [np.inf] * 3)).max() > MOVED
    ]
    return (*furniture, *pins)


def moves_since(then: Whereabouts) -> dict[Object, Floats]:
    """For each object that is elsewhere, the transform (4, 4) that took it there. It may scale."""
    moves = {source: _move(source, handle, then) for handle, source in find(then.places).items()}
    return {source: move for source, move in moves.items() if np.abs(move - np.eye(4)).max() > MOVED}


def own_move(person: Object, then: Whereabouts) -> Floats:
    """How the artist has moved the armature object."""
    if ARMATURE not in then.places:
        return np.eye(4)
    return place_of(person) @ np.linalg.pinv(np.reshape(then.places[ARMATURE], (4, 4)))


def place_of(source: Object) -> Floats:
    return in_metres(world_matrix(source))


def _move(source: Object, handle: str, then: Whereabouts) -> Floats:
    """By its matrix, unless its vertices tell of another move, as after Apply or a move in Edit Mode."""
    move: Floats = place_of(source) @ np.linalg.pinv(np.reshape(then.places[handle], (4, 4)))
    now, before = _landmarks(source), np.array(then.landmarks.get(handle, []))
    if (
        not len(now)
        or before.size != now.size
        or np.abs(to_world(move, before := before.reshape(-1, 3)) - now).max() < ASTRAY
    ):
        return move
    # The least departure from no move at all, so that landmarks in one plane leave the third direction alone.
    middle, fitted = before.mean(axis=0), np.eye(4)
    shifts = now - before
    fitted[:3, :3] += np.linalg.lstsq(before - middle, shifts - shifts.mean(axis=0), rcond=1e-3)[0].T
    fitted[:3, 3] = now.mean(axis=0) - fitted[:3, :3] @ middle
    return fitted if np.abs(to_world(fitted, before) - now).max() < ASTRAY else move


def _landmarks(source: Object) -> Floats:
    mesh: Any = source.data
    if source.type != "MESH" or not len(mesh.vertices):
        return np.zeros((0, 3))
    numbers = np.linspace(0, len(mesh.vertices) - 1, LANDMARKS).round().astype(int).tolist()
    return to_world(place_of(source), np.array([mesh.vertices[number].co for number in numbers], float))
