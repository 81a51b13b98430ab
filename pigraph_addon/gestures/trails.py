"""Where hands go, as an overlay of tubes with a bead wherever a segment ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.catalog.palette import linear
from ...learning.geometry.mesh import Look, Material, Mesh, joined
from ..display.overlays import add_mark, new_overlay

COLOURS = {"l": ("Left", (0.15, 0.45, 1.0)), "r": ("Right", (1.0, 0.2, 0.12))}  # as the bones are
RADIUS, BEAD = 0.004, 0.014  # m
SIDES = 6
_AROUND = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)


def show_trails(key: str, paths: Mapping[str, Floats], beads: Sequence[int] = ()) -> tuple[Object, ...]:
    """`paths` (T, 3) are by side, and `beads` are rows of them. It takes the place of the earlier one of that key."""
    with new_overlay(key, f"PiGraph {key}") as collection:
        for side, points in paths.items():
            name, colour = COLOURS[side]
            tube = _tube(points)
            mesh = joined([tube, *(_bead(points[row]) for row in beads)])
            materials = Material(f"{name} trail", linear(np.array(colour))), Material("Trail bead", linear(np.ones(3)))
            slots = (np.arange(len(mesh.faces)) >= len(tube.faces)).astype(int)
            add_mark(f"{name} hand {key.split()[-1]}", mesh, Look(materials, slots), collection)
        for added in collection.objects:
            added.show_in_front = True
    return tuple(collection.objects)


def _tube(points: Floats) -> Mesh:
    """A prism for each step, since a hand turns back too sharply for rings that are shared."""
    steps = np.stack([points[:-1], points[1:]], axis=1)
    steps = steps[np.linalg.norm(steps[:, 1] - steps[:, 0], axis=1) > 1e-5]
    along = unit(steps[:, 1] - steps[:, 0])
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    rings = np.cos(_AROUND)[:, None] * across[:, None] + np.sin(_AROUND)[:, None] * np.cross(along, across)[:, None]
    one, other = np.arange(SIDES), np.roll(np.arange(SIDES), -1)
    faces = np.vstack([np.c_[one, other, other + SIDES], np.c_[one, other + SIDES, one + SIDES]])
    vertices = steps[:, :, None] + RADIUS * rings[:, None]
    return Mesh(vertices.reshape(-1, 3), (faces + 2 * SIDES * np.arange(len(steps))[:, None, None]).reshape(-1, 3))


def _bead(point: Floats) -> Mesh:
    corners = np.vstack([np.c_[np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND], (0, 0, 1), (0, 0, -1)])
    one, other, top = np.arange(SIDES), np.roll(np.arange(SIDES), -1), np.full(SIDES, SIDES)
    return Mesh(point + BEAD * corners, np.vstack([np.c_[one, other, top], np.c_[other, one, top + 1]]))
