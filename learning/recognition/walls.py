"""The walls of a room that is one mesh."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..arrays import Bools, Floats, unit
from ..geometry.mesh import Mesh
from ..geometry.transforms import about_z, upright, wrapped

UPRIGHT = np.sin(np.radians(20))  # of a face's normal from level
ALONG = np.cos(np.radians(30))  # and from a wall's
THICK = 0.06  # m on either side of a wall's plane
LEAST_AREA, LEAST_HEIGHT = 2.0, 1.5  # square metres, and m from the floor to its top
SOLID = 0.45  # the least share of its outline that it fills, as the front of a bookcase does not
TURNS = np.radians(np.arange(0, 180, 1.0))
MOST_VOTES, MOST_TRIED = 3000, 16  # faces, and planes


def walls_in(mesh: Mesh, free: Bools, middle: Floats) -> Iterator[tuple[Floats, Bools]]:
    """Among the `free` faces above a floor at z = 0: each wall's frame, which faces `middle`, and its faces."""
    areas, normals = np.linalg.norm(mesh.face_vectors, axis=1), unit(mesh.face_vectors)
    corners = mesh.vertices.take(mesh.faces, axis=0)
    centres, left = mesh.centres - middle, free & (np.abs(normals[:, 2]) < UPRIGHT)
    for _ in range(MOST_TRIED):
        if areas[left].sum() < LEAST_AREA:
            return
        heading, offset = _fullest_plane(*(each.compress(left, axis=0) for each in (centres, normals, areas)))
        inwards = about_z(heading)[:, 1]
        own = left & (np.abs(normals @ inwards) > ALONG) & (np.abs(centres @ inwards - offset) < THICK)
        if areas[own].sum() < LEAST_AREA:
            return
        left &= ~own
        length, top = np.ptp(corners[own] @ about_z(heading)[:, 0]), corners[own, :, 2].max()
        if top > LEAST_HEIGHT and areas[own].sum() > SOLID * length * top:
            yield upright(middle + offset * inwards, float(wrapped(heading + np.pi * (offset < 0)))), own


def _fullest_plane(centres: Floats, normals: Floats, areas: Floats) -> tuple[float, float]:
    """The heading of its frame, and its distance along that frame's Y."""
    shares = np.cumsum(areas) / areas.sum()
    voters, votes = np.unique(np.searchsorted(shares, (np.arange(MOST_VOTES) + 0.5) / MOST_VOTES), return_counts=True)
    directions = about_z(TURNS)[:, :, 1].T
    agreement = np.abs(normals[voters] @ directions)
    voter, turn = np.nonzero(agreement > ALONG)
    offsets = (centres[voters] @ directions)[voter, turn]
    step = max(THICK / 3, float(np.ptp(offsets)) / MOST_VOTES)
    bins = ((offsets - offsets.min()) / step).astype(int)
    weights, width = votes[voter] * np.square(np.square(np.square(agreement[voter, turn]))), bins.max() + 1
    counts = np.bincount(turn * width + bins, weights, len(TURNS) * width).reshape(-1, width)
    best, place = np.unravel_index(uniform_filter1d(counts, 3, mode="constant").argmax(), counts.shape)
    return float(TURNS[best]), float(offsets[(turn == best) & (np.abs(bins - place) <= 1)].mean())
