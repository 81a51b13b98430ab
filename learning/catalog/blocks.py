"""Flat-sided shapes, for what must not look rounded and for what comes by the dozen."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from .curves import level, rectangle
from .shapes import EASED_EDGE, gridded_box, loft
from .solid import Point, Points, Solid, shells

_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_FACES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def blocks(sizes: Point | Points, centres: Point | Points = (0, 0, 0)) -> Solid:
    """Boxes with sharp edges, of twelve faces each. Either argument is one row or one for each box."""
    middles, spans = (np.asarray(rows, float).reshape(-1, 1, 3) for rows in (centres, sizes))
    return shells(middles + spans * _CORNERS, _FACES)


def panel(size: Point, radius: float = EASED_EDGE / 2) -> Solid:
    """A box with rounded edges. A second line inside each edge keeps smooth shading off its flat sides."""
    half = np.asarray(size) / 2
    radius = min(radius, 0.45 * half.min())
    ends = [np.array([h - radius] if h < 10 * radius else [h - 2 * radius, h - radius]) for h in half]
    return gridded_box([np.append(-end[::-1], end) for end in ends], radius)


def prism(outline: Floats, bottom: float, top: float) -> Solid:
    """A convex outline (N, 2) raised between two heights, with sharp rims."""
    return loft(np.array([level(outline, bottom), level(outline, top)]))


def plate(width: float, depth: float, height: float, reach: float, bevel: float) -> Solid:
    """A slab on z = 0 with corners rounded by `reach`, rims by `bevel`, and faces that are shaded flat."""
    rim = [(1.2 * bevel, 0.0), (bevel, 0.0), (0.3 * bevel, 0.3 * bevel), (0.0, bevel)]
    steps = rim + [(inset, height - z) for inset, z in rim[::-1]]
    outline = rectangle(width, depth, reach, 6)
    return loft(np.array([level(outline * (1 - 2 * inset / np.array([width, depth])), z) for inset, z in steps]))


def keycaps(places: Floats, height: float, taper: float) -> Solid:
    """Keys on z = 0, from rows of x, y, width and depth. Each side leans in by `taper`."""
    size, edge = 0.02, 0.0005
    steps = [(0.0, 0.0), (taper, height - edge), (taper + edge, height)]
    if taper < edge:  # a flat key, whose edge is sharp
        steps = [(0.0, 0.0), (taper, height)]
    cap = loft(np.array([level(rectangle(size - 2 * inset, size - 2 * inset, 0.001, 2), z) for inset, z in steps]))
    sides = np.sign(cap.vertices[:, :2].round(6))
    shifts = places[:, None, :2] + sides * (places[:, None, 2:] - size) / 2
    return shells(cap.vertices + np.pad(shifts, ((0, 0), (0, 0), (0, 1))), cap.faces)
