"""How like a PiGraph an interaction is (section 7.4.3)."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints
from .activation import GAZE, NODES
from .histograms import likelihood
from .igraph import EDGE, SEGMENT, IGraphs
from .pigraph import LINK_RANGES, PiGraph, volume_cells

GAZE_WEIGHT = CONTACT_WEIGHT = 1.0  # equal, as in the paper


def to_pigraph(graphs: IGraphs, pigraph: PiGraph) -> Floats:
    """(F,), 0 to 1: how well each node's best link matches the PiGraph's histograms."""
    matches = np.zeros(len(graphs.labels))
    for row, (node, label) in enumerate(zip(graphs.links.node.tolist(), graphs.labels, strict=True)):
        if (counts := pigraph.histograms(node, label)) is not None:
            likely = likelihood(counts, graphs.features[row : row + 1], LINK_RANGES)[0]
            matches[row] = likely[SEGMENT].mean() * likely[EDGE].mean()
    return _over_nodes(graphs, pigraph, np.arange(len(matches)), matches)


def in_volume(graphs: IGraphs, pigraph: PiGraph) -> Floats:
    """(F,), 0 to 1: how well the links lie in the PiGraph's interaction volume."""
    cells, inside = volume_cells(graphs.points)
    nodes = graphs.links.node[inside]
    peaks = np.maximum(pigraph.volume.max(axis=(1, 2, 3)), 1e-9)
    return _over_nodes(graphs, pigraph, np.flatnonzero(inside), pigraph.volume[nodes, *cells.T] / peaks[nodes])


def _over_nodes(graphs: IGraphs, pigraph: PiGraph, rows: Ints, matches: Floats) -> Floats:
    """The mean of each node's best match, weighted by how often the PiGraph has that node linked."""
    best = np.zeros((len(graphs), len(NODES)))
    np.maximum.at(best, (graphs.links.frame[rows], graphs.links.node[rows]), matches)
    weights = np.diag(pigraph.coactivation) * np.where(np.arange(len(NODES)) == GAZE, GAZE_WEIGHT, CONTACT_WEIGHT)
    mean: Floats = best @ weights / max(float(weights.sum()), 1e-9)
    return mean
