"""The voxels of a bare point cloud."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_matrix

from ...arrays import Bools, Floats, Ints, dot
from .voxels import BITS, Voxels, cell_keys, no_voxels, sums, touching

CHUNK = 1 << 18  # points that are binned at once, so that memory and cache misses do not grow with the cloud
LEAST_POINTS = 6  # in a cell and the 26 round it; fewer are strays, and fit no plane
LEAST_SHARE = 0.02  # of the points that are usually there: in a dense cloud, strays too are many
FLAT = 0.15  # the variance across a neighbourhood over the lesser one along it, up to which its plane is trusted
ENOUGH_POINTS = 40  # in a neighbourhood, for its cells to have shapes of their own
LAYER = 0.8  # voxels: two cells whose points are nearer along the normal hold one noisy surface
SPILL = 0.25  # so do two of which one has less than this share of the other's points
_ROWS, _COLUMNS = np.triu_indices(3)


def cloud_voxels(points: Floats, size: float) -> Voxels:
    """One layer of voxels, each with the plane through its own points and those of the voxels that touch it."""
    origin = np.median(points[:: len(points) // 1000 + 1], axis=0).astype(float)
    chunks = [_binned(points[start : start + CHUNK] - origin, size) for start in range(0, len(points), CHUNK)]
    keys, cells = np.unique(np.concatenate([keys for keys, _ in chunks]), return_inverse=True)
    moments = sums(cells, np.concatenate([moments for _, moments in chunks]))
    around = _with_neighbours(np.hstack([moments, _scatter(moments)]), touching(keys))
    normals = _normals(around[:, :10], around[:, 10:])
    kept = ~_strays(moments, around, normals, size)
    if not kept.any():
        return no_voxels(size)
    keys, moments, normals = keys[kept], moments[kept], normals[kept]
    hosts = _hosts(keys, moments, normals, size)
    left, voxels = np.unique(hosts, return_inverse=True)
    moments = sums(voxels, moments)
    areas = size**2 / np.abs(normals[left]).max(axis=1)
    return Voxels(size, moments[:, 1:4] / moments[:, :1] + origin, normals[left], areas, touching(keys[left]), False)


def _binned(points: Floats, size: float) -> tuple[Ints, Floats]:
    """The cells, and the moments (C, 10) of each: its count, three sums and six sums of products."""
    keys, cells = np.unique(cell_keys(points, np.zeros(3), size), return_inverse=True)
    axes = np.ascontiguousarray(points.T)
    return keys, sums(cells, np.vstack([np.ones(len(points)), axes, axes[_ROWS] * axes[_COLUMNS]]).T)


def _with_neighbours(moments: Floats, pairs: Ints) -> Floats:
    links = coo_matrix((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(moments), len(moments)))
    return np.asarray(moments + links @ moments + links.T @ moments)


def _normals(around: Floats, within_cells: Floats) -> Floats:
    """Where both sides of a board were seen, a neighbourhood is a block, but each of its cells is still flat."""
    normals, roughness = _planes(_scatter(around))
    rough = np.flatnonzero((roughness > FLAT) & (around[:, 0] >= ENOUGH_POINTS))
    others, their_roughness = _planes(within_cells[rough])
    better = their_roughness < roughness[rough]
    normals[rough[better]] = others[better]
    return normals


def _scatter(moments: Floats) -> Floats:
    """(C, 6): the sums of products about the mean."""
    scatter: Floats = moments[:, 4:] - moments[:, 1 + _ROWS] * moments[:, 1 + _COLUMNS] / moments[:, :1]
    return scatter


def _planes(scatter: Floats) -> tuple[Floats, Floats]:
    """The normals of least squares, and the variance along each as a share of the next least."""
    matrices = np.zeros((len(scatter), 3, 3))
    matrices[:, _ROWS, _COLUMNS] = scatter
    variances, axes = np.linalg.eigh(matrices, UPLO="U")
    return axes[..., 0], (variances[:, 0] + 1e-12) / (np.abs(variances[:, 1]) + 1e-12)


def _strays(moments: Floats, around: Floats, normals: Floats, size: float) -> Bools:
    """Cells with few points near them, and nearly empty ones that hover over a surface."""
    counts, near = moments[:, 0], around[:, 0]
    heights = np.abs(dot(moments[:, 1:4] / counts[:, None] - around[:, 1:4] / near[:, None], normals))
    hovering = (heights > size / 2) & (counts <= np.maximum(1, LEAST_SHARE * near))
    return np.asarray(hovering | (near < max(LEAST_POINTS, LEAST_SHARE * np.median(near))))


def _hosts(keys: Ints, moments: Floats, normals: Floats, size: float) -> Ints:
    """For each cell itself, or the fuller one next to it along the normal into which noise has spilt its surface."""
    counts, means, own = moments[:, 0], moments[:, 1:4] / moments[:, :1], np.arange(len(keys))
    step = np.int64(1) << BITS * (2 - np.abs(normals).argmax(axis=1))
    hosts = own
    for wanted in (keys - step, keys + step):
        other = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        fuller = (counts[other] > counts[hosts]) | ((counts[other] == counts[hosts]) & (other < hosts))
        near = np.abs(dot(means[other] - means, normals)) < LAYER * size
        spilt = near | (counts < SPILL * counts[other])
        hosts = np.where((keys[other] == wanted) & fuller & spilt, other, hosts)
    final: Ints = hosts[hosts]
    return final
