"""The kit of shapes. Each is a Solid, centred on the origin unless it is given its points."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints, dot, unit
from .curves import circle, level, rectangle
from .solid import Point, Points, Solid

EASED_EDGE = 0.004  # m: the radius to which a joiner breaks a sharp edge
PIPING = 0.0042  # m: the radius of upholsterer's cord in its cloth


def box(size: Point, radius: float = EASED_EDGE, cuts: tuple[int, int, int] = (1, 1, 1)) -> Solid:
    """A box with rounded edges. `cuts` divides its flat sides along each axis, so that it can be bent."""
    half = np.asarray(size) / 2
    radius = min(radius, 0.95 * half.min())
    return gridded_box([np.linspace(radius - h, h - radius, n + 1) for h, n in zip(half, cuts, strict=True)], radius)


def gridded_box(stations: list[Floats], radius: float) -> Solid:
    """All that lies within `radius` of a box, whose sides are divided at the rising X, Y and Z `stations`."""
    facets = 1 if radius < 0.012 else 2 if radius < 0.058 else 3
    rim = radius * np.tan(np.linspace(0, np.pi / 4, facets + 1)[1:])
    axes = [np.concatenate([s[0] - rim[::-1], s, s[-1] + rim]) for s in stations]
    cells, faces, seams = _lattice(*map(len, axes))
    points = np.stack([axis[cell] for axis, cell in zip(axes, cells, strict=True)], axis=1)
    core = np.clip(points, [s[0] for s in stations], [s[-1] for s in stations])
    return Solid(core + radius * unit(points - core), faces, seams)


def sliced_box(stations: list[Floats], radius: float, joints: list[int]) -> list[Solid]:
    """A gridded box cut across at these of its Y stations. Bent alike, the slices look like one shape."""
    across, along, up = stations

    def between(first: int, last: int) -> Solid:
        low, high = along[first] if first else -np.inf, along[last] if last in joints else np.inf
        whole = gridded_box([across, along[first : last + 1], up], radius)
        return whole.warped(lambda x, y, z: (x, np.clip(y, low, high), z))

    return [between(first, last) for first, last in pairwise([0, *joints, len(along) - 1])]


def cushion(size: Point, radius: float = 0.025, crown: float = 0.02, cuts: tuple[int, int] = (8, 8)) -> Solid:
    """A boxed cushion lying flat. Its top and bottom swell by `crown`, and `size` includes that."""
    width, depth, thickness = size
    half = thickness / 2 - crown
    radius = min(radius, 0.95 * half)
    # Stations crowd towards the seams, where the cloth bends most.
    spans = [np.sin(np.linspace(-1.2, 1.2, n + 1)) / np.sin(1.2) for n in cuts]
    spans.append(np.linspace(-1, 1, 3))
    stations = [span * (h - radius) for span, h in zip(spans, (width / 2, depth / 2, half), strict=True)]

    def stuff(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        u, v, w = 2 * x / width, 2 * y / depth, z / half
        swell = (1 - np.abs(u) ** 2.8) * (1 - np.abs(v) ** 2.8)
        # The seams and the corners are drawn in, so that the sides bulge.
        return (
            x - crown * u * (0.2 * w**2 + 0.3 * v**4),
            y - crown * v * (0.2 * w**2 + 0.45 * u**4),
            z + crown * w * swell,
        )

    return gridded_box(stations, radius).warped(stuff)


def pillow(size: Point) -> Solid:
    """Two cloths sewn edge to edge and stuffed, lying flat: full in the middle, with pointed corners."""
    width, depth, thickness = size
    hem, span = 0.008, np.sin(np.linspace(-1.45, 1.45, 13)) / np.sin(1.45)

    def stuff(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        u, v = np.minimum(np.abs(x) / (width / 2 - hem), 1), np.minimum(np.abs(y) / (depth / 2 - hem), 1)
        fill = ((1 - u**3) * (1 - v**2.6)) ** 0.42
        sag = 0.3 * thickness * (1 - fill) * (0.4 + 0.6 * u * v)  # of the hem, most at the corners
        return x * (0.96 + 0.04 * v**2), y * (0.95 + 0.05 * u**2), z * (1 + (thickness / 2 / hem - 1) * fill) - sag

    return gridded_box([span * (width / 2 - hem), span * (depth / 2 - hem), np.zeros(1)], hem).warped(stuff)


def loft(rings: Floats, closed: bool = False) -> Solid:
    """The skin over rings (R, N, 3). Each end is capped by a fan from its mean, unless the rings form a loop."""
    count, around = rings.shape[:2]
    vertices = rings.reshape(-1, 3)
    if not closed:
        vertices = np.vstack([vertices, rings[0].mean(axis=0), rings[-1].mean(axis=0)])
    faces = _skin(count, around, closed)
    a, b, c = vertices[faces].transpose(1, 0, 2)
    return Solid(vertices, faces if dot(a, np.cross(b, c)).sum() > 0 else faces[:, ::-1])


def lathe(profile: Points, sides: int = 32) -> Solid:
    """A profile of (radius, height) points spun about Z, with flat ends. Every radius is above zero."""
    radii, heights = np.asarray(profile, float).T
    return loft(radii[:, None, None] * level(circle(1, sides), 0.0) + heights[:, None, None] * np.array([0, 0, 1]))


def extrusion(outline: Floats, height: float, bevel: float = EASED_EDGE) -> Solid:
    """An anticlockwise outline (N, 2) raised along Z, with rounded rims.

    All of the outline must be in sight of the origin, from which its ends are filled, and no corner of it may be
    tighter than the bevel.
    """
    edges = unit(np.roll(outline, -1, 0) - outline)
    inwards = unit(edges + np.roll(edges, 1, 0))[:, ::-1] * (-1, 1)
    angles = np.linspace(0, np.pi / 2, 3 if bevel < 0.012 else 5)
    rim = [(bevel * (1 - np.sin(a)), height / 2 - bevel * (1 - np.cos(a))) for a in angles]
    steps = [(inset, -z) for inset, z in rim] + rim[::-1]
    solid = loft(np.array([level(outline + inset * inwards, z) for inset, z in steps]))
    solid.vertices[-2:, :2] = 0
    seams = [ring * len(outline) + np.arange(len(outline)) for ring in (len(rim) // 2, len(steps) - 1 - len(rim) // 2)]
    return replace(solid, seams=tuple(seams))


def sweep(path: Points, section: Floats, scale: float | Point = 1.0, across: Point = (1, 0, 0)) -> Solid:
    """A section (N, 2) drawn along a path, and scaled at each point of it.

    The section's X keeps as near as it can to `across`, along which the path must never run.
    """
    points = np.asarray(path, float)
    steps = unit(np.diff(points, axis=0))
    tangents = np.vstack([steps[:1], steps[:-1] + steps[1:], steps[-1:]])
    return loft(_rings(points, tangents, section, scale, across))


def tube(path: Points, radius: float | Point, sides: int = 12) -> Solid:
    """A round bar along a path, with one radius or one for each point."""
    steps = unit(np.diff(np.asarray(path, float), axis=0))
    return sweep(path, circle(1, sides), radius, across=np.linalg.svd(steps)[2][-1])


def hoop(loop: Floats, radius: float, sides: int = 10) -> Solid:
    """A round bar bent into a closed and roughly flat loop (n, 3)."""
    tangents = unit(np.roll(loop, -1, 0) - loop) + unit(loop - np.roll(loop, 1, 0))
    normal = np.cross(loop - loop.mean(axis=0), tangents).sum(axis=0)
    return loft(_rings(loop, tangents, circle(1, sides), radius, normal), closed=True)


def piping(solid: Solid) -> list[Solid]:
    """A cord along each of the solid's seams."""
    return [hoop(solid.vertices[seam], PIPING, sides=5) for seam in solid.seams]


def leg(top: Point, foot: Point, widths: tuple[float, float], square: bool = False) -> Solid:
    """A leg that tapers from one width to the other. Its ends are level however it is splayed."""
    section = rectangle(1, 1, 0.14) if square else circle(0.5, 14)
    ends = np.array([level(section * width, 0.0) + end for end, width in zip((top, foot), widths, strict=True)])
    return loft(ends)


def _rings(points: Floats, tangents: Floats, section: Floats, scale: float | Point, across: Point) -> Floats:
    second = unit(np.cross(tangents, across))
    frames = np.stack([unit(np.cross(second, tangents)), second], axis=1)
    rings: Floats = points[:, None] + np.reshape(scale, (-1, 1, 1)) * (section @ frames)
    return rings


def _triangles(grid: Ints) -> Ints:
    """Two triangles for each square of a grid of vertex numbers."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.reshape(np.stack([a, b, c, a, c, d], axis=-1), (-1, 3))


@lru_cache(maxsize=256)
def _skin(count: int, around: int, closed: bool) -> Ints:
    grid = np.pad(np.arange(count * around).reshape(count, around), ((0, int(closed)), (0, 1)), mode="wrap")
    if closed:
        return _triangles(grid)
    hub = np.full(around, count * around)
    caps = [np.column_stack([hub, grid[0, :-1], grid[0, 1:]]), np.column_stack([hub + 1, grid[-1, 1:], grid[-1, :-1]])]
    return np.vstack([_triangles(grid), *caps])


@lru_cache(maxsize=256)
def _lattice(*counts: int) -> tuple[tuple[Ints, ...], Ints, tuple[Ints, ...]]:
    """The outside of a block of points: each one's place along the axes, the triangles, and the two level rims."""
    outside = np.ones(counts, bool)
    outside[1:-1, 1:-1, 1:-1] = False
    number = np.cumsum(outside).reshape(counts) - 1
    sides = [number[-1], number[0].T, number[:, -1].T, number[:, 0], number[..., -1], number[..., 0].T]
    rims = [np.concatenate([s[:-1, 0], s[-1, :-1], s[:0:-1, -1], s[0, :0:-1]]) for s in sides[4:]]
    return np.nonzero(outside), np.vstack([_triangles(side) for side in sides]), tuple(rims)
