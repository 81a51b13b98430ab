"""Flat shapes, lines and words that lie on the floor. Each is triangles (F, 3, 2), in metres."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Collection

from ...learning.arrays import Floats, unit
from ...learning.catalog.palette import linear
from ...learning.geometry.mesh import Look, Material, Mesh
from ...learning.locomotion.stance import Ground
from ..reading.shapes import triangles
from .heat_overlay import LIFT
from .overlays import add_mark

LAYER = 0.004  # m between what is drawn and what is drawn over it


class Mark(NamedTuple):
    shape: Floats
    colour: Floats | tuple[float, float, float]  # sRGB
    layer: int = 0


def rectangle(low: Floats, high: Floats) -> Floats:
    corners: Floats = np.where([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]], high, low)
    return corners


def disc(place: Floats, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 25)
    rim = place + radius * np.c_[np.cos(angles), np.sin(angles)]
    return np.stack([np.broadcast_to(place, rim[1:].shape), rim[:-1], rim[1:]], axis=1)


def stroked(segments: Floats, width: float) -> Floats:
    """Of segments (S, 2, 2)."""
    a, b = segments[:, 0], segments[:, 1]
    left = unit(b - a)[:, ::-1] * (-width / 2, width / 2)
    return np.concatenate([np.stack([a - left, b - left, b + left], 1), np.stack([a - left, b + left, a + left], 1)])


def lettered(text: str, place: Floats, size: float, align: str = "CENTER") -> Floats:
    """In Blender's own font, read from -Y."""
    font: Any = bpy.data.curves.new("words", "FONT")
    font.body, font.align_x, font.align_y, font.resolution_u = text, align, "CENTER", 3
    holder = bpy.data.objects.new("words", font)
    try:
        mesh = triangles(holder.to_mesh())
    finally:
        typeface = font.font  # which Blender loaded for it, unless the file had it already
        bpy.data.batch_remove([holder, font])
        if not typeface.users:
            bpy.data.fonts.remove(typeface)
    letters: Floats = place + size * mesh.vertices[mesh.faces][..., :2]
    return letters


def lay(name: str, marks: Sequence[Mark], ground: Ground, collection: Collection) -> None:
    """As one object."""
    marks = [mark for mark in marks if len(mark.shape)]
    if not marks:
        return
    colours, slots = np.unique([np.round(mark.colour, 3) for mark in marks], axis=0, return_inverse=True)
    counts, flat = [len(mark.shape) for mark in marks], np.concatenate([mark.shape for mark in marks]).reshape(-1, 2)
    layers = np.repeat([mark.layer for mark in marks], 3 * np.array(counts))
    _, firsts, faces = np.unique(np.c_[flat.round(5), layers], axis=0, return_index=True, return_inverse=True)
    vertices = np.c_[flat[firsts], ground(flat[firsts]) + LIFT + LAYER * layers[firsts]]
    materials = tuple(Material(f"Map {bytes(np.uint8(255 * c)).hex()}", linear(c), 1.0) for c in colours)
    add_mark(name, Mesh(vertices, faces.reshape(-1, 3)), Look(materials, slots.ravel().repeat(counts)), collection)
