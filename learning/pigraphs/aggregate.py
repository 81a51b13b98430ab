"""From the iGraphs of an action to its PiGraph (section 6.2)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.scan import noun_of
from .activation import NODES
from .histograms import histogram
from .mixture import postures_of
from .observation import Observation
from .pigraph import HEIGHT_RANGES, LINK_RANGES, RISE_RANGES, VOLUME_CELLS, Link, PiGraph, volume_cells

ENGAGED = 0.4  # of the weight that the object bears in a good range; in one with less the person never got there


def engaged(observations: Sequence[Observation]) -> list[Observation]:
    """The ranges of one action in which the person did arrive."""
    usual = np.quantile([each.borne for each in observations], 0.75)
    return [o for o in observations if o.borne >= ENGAGED * usual or any(h.grips for h in o.handlings.values())]


def aggregate(observations: Sequence[Observation]) -> PiGraph:
    """Every range counts the same, so that one long sitting does not drown the others."""
    graphs = [each.graphs for each in observations]
    weights = np.concatenate([np.full(len(each), 1 / len(each) / len(graphs)) for each in graphs])
    starts = np.cumsum([0, *map(len, graphs)])
    frame = np.concatenate([each.links.frame + start for each, start in zip(graphs, starts, strict=False)])
    node = np.concatenate([each.links.node for each in graphs])
    labels = np.array([label for each in graphs for label in each.labels], str)
    nouns = np.array([noun_of(label) for label in labels], str)
    features = np.concatenate([each.features for each in graphs])

    def linked(rows: Bools) -> Floats:
        """(F, nodes): one where a node has any of these links."""
        table = np.zeros((len(weights), len(NODES)))
        table[frame[rows], node[rows]] = 1
        return table

    links = []
    for label in np.unique(labels).tolist():
        frequencies = weights @ linked(labels == label)
        for number in np.flatnonzero(frequencies).tolist():
            rows = (labels == label) & (node == number)
            counts = histogram(features[rows], LINK_RANGES, weights[frame[rows]] / weights[frame[rows]].sum())
            links.append(Link(NODES[number], label, float(frequencies[number]), counts))
    volume = np.zeros((len(NODES), *[VOLUME_CELLS] * 3))
    cells, inside = volume_cells(np.concatenate([each.points for each in graphs]))
    np.add.at(volume, (node[inside], *cells.T), weights[frame[inside]])
    active, actions = linked(np.ones(len(node), bool)), tuple(sorted(observations[0].actions))
    return PiGraph(
        actions,
        len(graphs),
        len(weights),
        postures_of(observations),
        tuple(links),
        {noun: weights @ linked(nouns == noun) for noun in np.unique(nouns).tolist() if noun},
        weights @ linked(np.isin(nouns, [action.noun for action in actions])),
        active.T @ (weights[:, None] * active),
        histogram(np.concatenate([each.heights for each in graphs]), HEIGHT_RANGES, weights),
        histogram(np.concatenate([each.rises for each in graphs]), RISE_RANGES, weights),
        np.minimum(volume, 1),
    )
