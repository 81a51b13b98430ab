"""A Room in which what has no label or name is known by its shape."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.cache import by_content
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import Scenery, world_bounds
from ..geometry.splats import splats
from ..geometry.transforms import to_local, upright
from .carving import ABOVE, OVERHEAD, carved, in_frame
from .objects import Known
from .shapes import is_seat

AGAINST = 0.3  # m from a screen, at which the room on its two sides is compared


def with_furniture(scanned: Room) -> Room:
    """The room of a scan with its unlabelled part cut up, and with faces in place of bare points."""
    things: list[Placed] = []
    for thing in scanned.things:
        if not len(thing.part.mesh.faces):
            points = thing.part.mesh.vertices
            high = (points[:, 2] > scanned.floor + OVERHEAD) & (thing.part.category is None)  # half of a room's points
            above, below = (replace(thing.part.mesh, vertices=points[which]) for which in (high, ~high))
            things += [Placed(Part(ABOVE, above))] * bool(high.any())
            thing = replace(thing, part=replace(thing.part, mesh=_splats(Part("", below)), labels=None))
        mesh, lift = thing.part.mesh, upright(np.array([0, 0, scanned.floor]), 0.0)
        if thing.part.category is None and len(mesh.faces):
            pieces = carved(Part("", Mesh(mesh.vertices - lift[:3, 3], mesh.faces)))
            things += [replace(piece, transform=lift @ piece.transform) for piece in pieces]
        else:
            things.append(thing)
    return replace(scanned, things=tuple(things))


@by_content(maxsize=32)
def _splats(cloud: Part) -> Mesh:
    return splats(cloud.mesh.vertices)


def facing_the_room(known: Known, things: Sequence[Placed]) -> Placed:
    """A screen whose two sides look alike faces away from what it stands against, or else towards the seats."""
    thing = known.thing
    if known.fronted:
        return thing
    others = tuple(other for other in things if other.part.name != thing.part.name)
    sides = world_bounds(thing).mean(axis=0) + np.outer((-AGAINST, AGAINST), thing.transform[:3, 1])
    walls = Room(tuple(other for other in others if world_bounds(other)[1, 2] > sides[0, 2] + AGAINST), -np.inf)
    before, behind = np.abs(Scenery(walls).nearest(sides, AGAINST).distance).clip(0, AGAINST)
    seats = [to_local(thing.transform, t.transform[:3, 3]) for t in others if is_seat(t.part.category)]
    nearest = min(seats, key=lambda point: np.hypot(*point[:2]), default=to_local(thing.transform, np.zeros(3)))
    if before < behind if abs(before - behind) > AGAINST / 10 else nearest[1] > 0:
        turned = in_frame(thing.part, upright(np.zeros(3), np.pi))
        return replace(thing, part=turned.part, transform=thing.transform @ turned.transform)
    return thing


def taken_for(thing: Placed, nouns: Collection[str], aliases: Mapping[str, str]) -> Placed:
    """A thing that is known only by its shape is the likeliest of the nouns that were said, if it may be any."""
    guesses = dict(thing.part.guesses)
    for word, noun in aliases.items():
        if guesses.get(word, 0) > guesses.get(noun, 0):
            guesses[noun] = guesses[word]
    said = max((noun for noun in guesses if noun in nouns), key=guesses.__getitem__, default=thing.part.category)
    return (
        thing
        if said == thing.part.category
        else replace(thing, part=replace(thing.part, category=said, guesses=guesses))
    )
