"""Rays cast into a Room."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, columns
from .cache import by_content
from .mesh import Mesh
from .room import Part
from .scenery import Scenery
from .transforms import to_local

RayScene = Any  # embreex has no types


class Hits(NamedTuple):
    distance: Floats  # (N,); infinite where nothing is hit within reach
    thing: Ints  # into the room's things; -1 for the endless floor
    face: Ints


def cast(scenery: Scenery, origins: Floats, directions: Floats, reach: float) -> Hits:
    """The first hit of each ray (N, 3). Directions have length one."""
    to_floor = np.full(len(origins), np.inf)
    np.divide(scenery.room.floor - origins[:, 2], directions[:, 2], out=to_floor, where=directions[:, 2] < 0)
    hits = Hits(np.where(to_floor > 0, to_floor, np.inf), np.full(len(origins), -1), np.full(len(origins), -1))
    ends = columns(origins), columns(origins + reach * directions)
    least, most = np.minimum(*ends), np.maximum(*ends)
    for number, (low, high) in scenery.standing.items():
        thing = scenery.room.things[number]
        near = np.flatnonzero(((least < high[:, None]) & (most > low[:, None])).all(axis=0))
        if not len(near) or not len(thing.part.mesh.faces):
            continue
        starts, along = to_local(thing.transform, origins[near]), directions[near] @ thing.transform[:3, :3]
        found = _tracer(thing.part).run(starts.astype(np.float32), along.astype(np.float32), output=1)
        closer = (found["primID"] >= 0) & (found["tfar"] < hits.distance[near])
        near = near[closer]
        hits.distance[near], hits.thing[near], hits.face[near] = found["tfar"][closer], number, found["primID"][closer]
    hits.distance[hits.distance > reach] = np.inf
    return hits


def ray_scene(meshes: Sequence[Mesh]) -> RayScene:
    from embreex import mesh_construction, rtcore_scene

    scene = rtcore_scene.EmbreeScene()
    for mesh in meshes:
        mesh_construction.TriangleMesh(scene, mesh.vertices.astype(np.float32), mesh.faces.astype(np.int32))
    return scene


@by_content(maxsize=64)
def _tracer(part: Part) -> RayScene:
    return ray_scene([part.mesh])
