"""Cuts a room that is one mesh into its furniture, its floor, its walls and the rest."""

from __future__ import annotations

from collections import Counter

import numpy as np

from ..arrays import Bools, Floats, unit
from ..geometry.cache import by_content
from ..geometry.mesh import Mesh
from ..geometry.pieces import submesh
from ..geometry.room import FLOOR, Part, Placed
from ..geometry.transforms import to_local, upright
from ..geometry.walls import WALL
from .furniture import furniture_in
from .walls import walls_in

LIKELY = 0.3  # a room is full of things that are a little like a seat, so a lesser guess is none
UNEVEN = 0.1  # m by which a scanned floor, with its rugs, strays from its height
LEVEL = 0.7  # the least upward part of the normal of a face of the floor
LEAST_FLOOR = 1.0  # square metres
OVERHEAD = 2.15  # m; what is higher is kept apart, so that no field is built for it unless someone reaches up
OVERHANG = 0.15  # m by which the corner of a face may leave the box of its piece
REST, ABOVE = "rest", "overhead"


@by_content(maxsize=8)
def carved(room: Part) -> tuple[Placed, ...]:
    """Of triangles whose floor is at z = 0. Each face is in one of the parts, which are named after their nouns."""
    mesh, seen, things = room.mesh, Counter[str](), []
    corners, heights = mesh.vertices.take(mesh.faces, axis=0), mesh.vertices[:, 2].take(mesh.faces.T)
    centres, areas = mesh.centres, np.linalg.norm(mesh.face_vectors, axis=1)
    free = np.ones(len(mesh.faces), bool)

    def take(faces: Bools, name: str, frame: Floats | None = None, guesses: dict[str, float] | None = None) -> None:
        if not faces.any():
            return
        free[faces], seen[name] = False, seen[name] + 1
        piece = submesh(mesh, np.zeros(len(mesh.vertices), bool), faces)[0]
        part = Part(
            name + f".{seen[name]}" * (seen[name] > 1),
            piece,
            None if name in (REST, ABOVE) else name,
            guesses=guesses or {},
        )
        things.append(Placed(part) if frame is None else in_frame(part, frame, 0.0))

    low = np.abs(heights).max(axis=0) < UNEVEN
    floor = low & (np.abs(unit(mesh.face_vectors)[:, 2]) > LEVEL)
    if areas[floor].sum() > LEAST_FLOOR:
        take(floor, FLOOR)
    found = [each for each in furniture_in(mesh, in_a_room=True) if each.odds >= LIKELY]
    for each in sorted(found, key=lambda each: each.form.measures["level"]):  # a chair before the table over it
        own = free & each.holds(centres)
        own[own] = each.holds(corners[own], OVERHANG).all(axis=1)
        take(own, each.noun, each.form.frame, {noun: odds for noun, odds in each.guesses.items() if odds >= LIKELY})
    ground = floor if areas[floor].sum() > LEAST_FLOOR else np.ones_like(floor)
    middle = np.average(centres[ground], axis=0, weights=areas[ground] + 1e-12) * (1, 1, 0)
    for frame, own in walls_in(mesh, free.copy(), middle):
        take(own, WALL, frame, {WALL: 1.0})
    take(free & (heights.min(axis=0) > OVERHEAD), ABOVE)
    take(free.copy(), REST)
    return tuple(things)


def in_frame(part: Part, frame: Floats, base: float | None = None) -> Placed:
    """The same geometry in a frame with these axes, under the middle of its footprint, at its foot or at `base`."""
    local = Mesh(to_local(frame, part.mesh.vertices), part.mesh.faces)
    origin = np.append(local.bounds[:, :2].mean(axis=0), local.bounds[0, 2] if base is None else base - frame[2, 3])
    own = Part(part.name, Mesh(local.vertices - origin, local.faces), part.category, guesses=part.guesses)
    return Placed(own, frame @ upright(origin, 0.0))
