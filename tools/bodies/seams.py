"""Growing a surface from its openings, and sewing pieces into one closed skin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...learning.arrays import Floats, Ints, unit
from ...learning.geometry.mesh import Mesh
from .surface import Surface

LEFT = np.array([1.0, 0.0, 0.0])
UP = np.array([0.0, 0.0, 1.0])


def opening(surface: Surface, near: Floats) -> Ints:
    """The vertices round the hole whose middle is nearest to a point, in the order in which the faces wind."""
    count, edges = len(surface.vertices), surface.edges
    following = dict(edges[~np.isin(edges @ (count, 1), edges @ (1, count))].tolist())
    loops = []
    while following:
        loop = [next(iter(following))]
        while (vertex := following.pop(loop[-1])) != loop[0]:
            loop.append(vertex)
        loops.append(np.array(loop))
    return min(loops, key=lambda loop: float(np.linalg.norm(surface.vertices[loop].mean(axis=0) - near)))


def evened(surface: Surface, loop: Ints, count: int, rounds: int = 1) -> tuple[Floats, Floats]:
    """Points (count, 3) evenly spaced round an opening from its front, slightly smoothed, and their weights."""
    x, y, _ = (surface.vertices[loop] - surface.vertices[loop].mean(axis=0)).T
    loop = np.roll(loop, -np.abs(np.arctan2(x, -y)).argmin())
    shares, wanted = _shares(surface.vertices[loop]), np.arange(count) / count
    columns = np.hstack([surface.vertices[loop], surface.weights[loop]]).T
    values = np.stack([np.interp(wanted, shares, column, period=1) for column in columns], axis=1)
    for _ in range(rounds):
        values = (2 * values + np.roll(values, 1, axis=0) + np.roll(values, -1, axis=0)) / 4
    return values[:, :3], values[:, 3:]


def axis_of(ring: Floats) -> Floats:
    """The direction about which a ring (N, 3) turns anticlockwise. For an opening it points into the surface."""
    return unit(np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0))


def tube(rings: Floats, weights: Floats, paint: str | Sequence[object]) -> Surface:
    """Faces through rings (R, N, 3). Weights broadcast to (R, N, B); paint is one name, one a band, or one a quad."""
    bands, count = len(rings) - 1, rings.shape[1]
    index = np.arange(rings.size // 3).reshape(-1, count)
    a, b = index, np.roll(index, -1, axis=1)
    faces = np.stack([b[:-1], a[:-1], a[1:], b[:-1], a[1:], b[1:]], axis=-1).reshape(-1, 3)
    names = np.atleast_1d(np.array(paint))
    names = np.broadcast_to(names.reshape(len(names), -1), (bands, count))
    weights = np.broadcast_to(weights, (*index.shape, weights.shape[-1])).reshape(index.size, -1)
    return Surface(rings.reshape(-1, 3), faces, weights, np.zeros((index.size, 3)), np.repeat(names.ravel(), 2))


def extended(surface: Surface, loop: Ints, piece: Surface, count: int, close: bool = False) -> Surface:
    """A tube with `count` vertices a ring, sewn by its first ring to an opening; `close` caps its other end."""
    first = np.arange(count) + len(surface.vertices)
    last = first + len(piece.vertices) - count
    if axis_of(piece.vertices[:count]) @ axis_of(surface.vertices[loop]) < 0:
        piece, first, last = _flipped(piece), first[::-1], last[::-1]
    whole = _zipped(joined(surface, piece), loop, first, piece.paint[0])
    return capped(whole, last, piece.paint[-1]) if close else whole


def sewn(one: Surface, other: Surface, material: str, *places: Floats) -> Surface:
    """Two surfaces joined at the openings that they have near each place."""
    whole = joined(one, other)
    for place in places:
        whole = _zipped(whole, opening(one, place), opening(other, place)[::-1] + len(one.vertices), material)
    return whole


def capped(surface: Surface, loop: Ints, material: str) -> Surface:
    """An opening closed by a fan."""
    vertices, weights, chart = (
        np.vstack([values, values[loop].mean(axis=0)]) for values in (surface.vertices, surface.weights, surface.chart)
    )
    fan = np.c_[np.roll(loop, -1), loop, np.full(len(loop), len(surface.vertices))]
    return _with_faces(replace(surface, vertices=vertices, weights=weights, chart=chart), fan, material)


def solid(rings: Floats, weights: Floats, paint: str | Sequence[object]) -> Surface:
    """A tube closed at both ends and wound outwards."""
    piece, first = tube(rings, weights, paint), np.arange(rings.shape[1])
    closed = capped(
        capped(piece, first[::-1], piece.paint[0]), first + len(piece.vertices) - len(first), piece.paint[-1]
    )
    volume = (Mesh(closed.vertices, closed.faces).face_vectors * closed.vertices[closed.faces[:, 0]]).sum()
    return closed if volume > 0 else _flipped(closed)


def rings_along(path: Floats, radii: Floats | float, count: int, across: Floats) -> Floats:
    """Circles (R, count, 3) square to a path (R, 3). `across` is any direction that the path never takes."""
    tangents = unit(np.gradient(path, axis=0))
    u = unit(np.cross(tangents, across))
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)[:, None]
    circles = np.cos(angles) * u[:, None] + np.sin(angles) * np.cross(tangents, u)[:, None]
    return np.asarray(path[:, None] + np.reshape(radii, (-1, 1, 1)) * circles)


def joined(*pieces: Surface) -> Surface:
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
    return Surface(
        np.concatenate([piece.vertices for piece in pieces]),
        np.concatenate([piece.faces + start for piece, start in zip(pieces, starts, strict=True)]),
        np.concatenate([piece.weights for piece in pieces]),
        np.concatenate([piece.chart for piece in pieces]),
        np.concatenate([piece.paint for piece in pieces]),
    )


def _zipped(surface: Surface, one: Ints, other: Ints, material: str) -> Surface:
    """A strip between two loops that run the same way, advancing on whichever is behind."""
    points = surface.vertices
    other = np.roll(other, -np.linalg.norm(points[other] - points[one[0]], axis=1).argmin())
    arrivals = np.concatenate(
        [(shares + np.append(shares[1:], 1)) / 2 for shares in (_shares(points[one]), _shares(points[other]))]
    )
    on_one = np.argsort(arrivals, kind="stable") < len(one)
    i: Ints = np.cumsum(on_one) - on_one
    j = np.arange(len(i)) - i
    ahead = np.where(on_one, one.take(i + 1, mode="wrap"), other.take(j + 1, mode="wrap"))
    return _with_faces(surface, np.c_[ahead, one.take(i, mode="wrap"), other.take(j, mode="wrap")], material)


def _shares(ring: Floats) -> Floats:
    """How far round a ring each of its points is, from zero to just under one."""
    lengths = np.linalg.norm(np.roll(ring, -1, axis=0) - ring, axis=1)
    return np.asarray((np.cumsum(lengths) - lengths) / lengths.sum())


def _with_faces(surface: Surface, faces: Ints, material: str) -> Surface:
    paint = np.concatenate([surface.paint, np.full(len(faces), material)])
    return replace(surface, faces=np.concatenate([surface.faces, faces]), paint=paint)


def _flipped(surface: Surface) -> Surface:
    return replace(surface, faces=surface.faces[:, ::-1])
