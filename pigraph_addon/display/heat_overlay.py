"""A heat map, its best places and the predicted labels, as objects that lie on the scene's geometry."""

from __future__ import annotations

import numpy as np
from bpy.types import Collection
from scipy import ndimage

from ...learning.analysis.heat import HeatMap
from ...learning.analysis.labels import Predicted
from ...learning.arrays import Floats, Ints
from ...learning.catalog.palette import linear
from ...learning.geometry.mesh import Look, Material, Mesh, joined
from ...learning.geometry.scenery import UP
from ...learning.geometry.transforms import to_world, upright
from ..reading.scans import label_colour
from .overlays import add_mark

SHADES, FAINTEST = 10, 0.08  # steps of heat, and the least that is drawn
LIFT = 0.015  # m above the surface
FLAKE = 0.03  # m; a cell that is level with no neighbour, as on a spindle, gets no tile
DOT = 0.011  # m from the middle of a labelled voxel's mark to its corners
ARROW = np.array([(0, -0.26, 0), (0.08, 0, 0), (0, -0.05, 0), (-0.08, 0, 0)])  # m, at heading zero
_TILE = Mesh(
    np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]), np.array([(0, 1, 2), (0, 2, 3)])
)
_MARK = Mesh(
    np.array([(1.0, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]),
    np.array([(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]),
)


def heat_colour(heat: Floats) -> Floats:
    """sRGB (..., 3): from pale to a saturated green, as in the paper's Figure 13."""
    colour: Floats = (0.86, 0.88, 0.8) + heat[..., None] * np.array([-0.86, -0.16, -0.68])
    return colour


def draw_overlay(heat: HeatMap, labels: Predicted, collection: Collection) -> None:
    relief, floor = heat.space.relief, heat.space.room.floor
    level = ndimage.maximum_filter(relief.heights, 2) - ndimage.minimum_filter(relief.heights, 2) < FLAKE
    warm = (heat.heat > FAINTEST) & ndimage.binary_dilation(level)
    centres = np.c_[relief.centres(np.argwhere(warm)), relief.heights[warm] + floor + LIFT]
    draw_tiles(centres, relief.cell, heat.heat[warm], np.eye(4), collection)
    for number, noun in enumerate(labels.nouns):
        points = labels.points[labels.labels == number]
        colour = (Material(f"Predicted {noun}", label_colour(noun)),)
        add_mark(f"Predicted {noun}", *_copies(_MARK, DOT, points, colour, np.zeros(len(points), int)), collection)
    frames = [upright(place.position + 3 * LIFT * UP, place.heading) for place in heat.places]
    if arrows := [Mesh(to_world(frame, ARROW), _TILE.faces) for frame in frames]:
        look = Look((Material("Best place", (0.01, 0.01, 0.012)),), np.zeros(2 * len(arrows), int))
        add_mark("Best places", joined(arrows), look, collection)


def draw_tiles(centres: Floats, size: float, heat: Floats, frame: Floats, collection: Collection) -> None:
    """Level squares at points (N, 3) of a frame, each in the shade of its heat from 0 to 1."""
    shades = tuple(
        Material(f"Heat {n / SHADES:.1f}", linear(heat_colour(np.array(n / SHADES)))) for n in range(SHADES + 1)
    )
    mesh, look = _copies(_TILE, size, centres, shades, np.rint(SHADES * heat).astype(int))
    add_mark("Heat", Mesh(to_world(frame, mesh.vertices), mesh.faces), look, collection)


def _copies(
    shape: Mesh, size: float, centres: Floats, materials: tuple[Material, ...], slots: Ints
) -> tuple[Mesh, Look]:
    faces = shape.faces + len(shape.vertices) * np.arange(len(centres))[:, None, None]
    mesh = Mesh((centres[:, None] + size * shape.vertices).reshape(-1, 3), faces.reshape(-1, 3))
    return mesh, Look(materials, slots.repeat(len(shape.faces)))
