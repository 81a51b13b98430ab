"""The least distance between contact surfaces, along paths that keep to the voxels and so go through nothing."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import dijkstra

from ...arrays import Bools, Floats, Ints, dot
from .voxels import Voxels, members

MOST_WORK = 100_000  # border voxels times voxels. A larger node is quicker to walk across each time than to tabulate
SHORTEST = 1e-6  # metres; a sparse matrix takes a length of zero for no link


def voxel_paths(voxels: Voxels, voxel_nodes: Ints, voxel_objects: Ints) -> csr_matrix:
    """(V, V), symmetric: the length of each link. As in the paper, one between two nodes is a voxel long."""
    first, second = voxels.pairs[np.equal(*voxel_objects[voxels.pairs.T])].T
    apart = voxels.points.take(first, axis=0) - voxels.points.take(second, axis=0)
    lengths = np.where(voxel_nodes[first] == voxel_nodes[second], np.sqrt(dot(apart, apart)) + SHORTEST, voxels.size)
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    return csr_matrix((np.tile(lengths, 2), ends), shape=(len(voxel_nodes), len(voxel_nodes)))


def distances_from(paths: csr_matrix, voxel_nodes: Ints, node: int, count: int, limit: float = np.inf) -> Floats:
    """(count,): from one node to each; infinite beyond `limit`."""
    lengths = dijkstra(paths, indices=np.flatnonzero(voxel_nodes == node), min_only=True, limit=limit)
    least = np.full(count + 1, np.inf)  # the last is for the voxels of no node
    np.minimum.at(least, voxel_nodes, lengths)
    return least[:count]


def distance_table(paths: csr_matrix, voxel_nodes: Ints, node_objects: Ints, voxel_objects: Ints) -> Floats:
    """(N, N), by the paper's two steps: across each node from border to border, and then over the borders alone."""
    count = len(node_objects)
    borders, kept = _border_paths(paths, voxel_nodes, count)
    table = np.full((count, count), np.inf)
    for thing in np.unique(node_objects):
        own = np.flatnonzero(kept & (voxel_objects == thing))
        within, nodes = borders[own][:, own], voxel_nodes[own]
        for node in np.unique(nodes[nodes >= 0]):
            table[node] = distances_from(within, nodes, node, count)
    np.fill_diagonal(table, 0)
    return np.minimum(table, table.T)


def _border_paths(paths: csr_matrix, voxel_nodes: Ints, count: int) -> tuple[csr_matrix, Bools]:
    """The paths with the inner voxels of nodes replaced by links across them, and the voxels that are left."""
    links = paths.tocoo()
    on_border = np.zeros(len(voxel_nodes), bool)
    on_border[links.row[voxel_nodes[links.row] != voxel_nodes[links.col]]] = True
    kept, crossings = np.ones_like(on_border), []
    for own in members(voxel_nodes, count):
        border = on_border[own]
        if not border.all() and border.sum() * len(own) <= MOST_WORK:
            kept[own[~border]] = False
            if border.any():
                first, second, lengths = _across(paths[own][:, own], border)
                crossings.append((own[first], own[second], lengths))
    left = kept[links.row] & kept[links.col]
    rows, columns, lengths = map(
        np.concatenate, zip((links.row[left], links.col[left], links.data[left]), *crossings, strict=True)
    )
    return coo_matrix((lengths, (rows, columns)), shape=paths.shape).tocsr(), kept


def _across(paths: csr_matrix, on_border: Bools) -> tuple[Ints, Ints, Floats]:
    """The shortest paths between the border voxels of one node: their two ends and their lengths.

    A path that starts or ends with a step along the border is two shorter ones, and is left out.
    """
    border = np.flatnonzero(on_border)
    lengths, before = (found[:, border] for found in dijkstra(paths, indices=border, return_predecessors=True))
    inward = (before >= 0) & ~on_border[before.clip(0)]
    first, second = np.nonzero(inward & inward.T & (paths[border][:, border].toarray() == 0))
    return border[first], border[second], lengths[first, second]
