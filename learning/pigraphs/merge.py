"""Two PiGraphs of one action as one, as if their ranges had been learned together, but with no posture changed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .activation import NODES
from .pigraph import Link, PiGraph
from .supports import Priors


def merged(first: PiGraph, second: PiGraph) -> PiGraph:
    """Every range counts the same."""
    ranges = first.ranges + second.ranges
    share = second.ranges / ranges
    sources = ((first, 1 - share), (second, share))

    def mean(one: Floats, other: Floats) -> Floats:
        return (1 - share) * one + share * other

    postures = [replace(each, weight=each.weight * part) for graph, part in sources for each in graph.postures]
    unlinked, nouns = np.zeros(len(NODES)), sorted({*first.nouns, *second.nouns})
    return replace(
        first,
        ranges=ranges,
        frames=first.frames + second.frames,
        postures=tuple(sorted(postures, key=lambda posture: -posture.weight)),
        links=_links([replace(k, frequency=k.frequency * part) for graph, part in sources for k in graph.links]),
        nouns={noun: mean(first.nouns.get(noun, unlinked), second.nouns.get(noun, unlinked)) for noun in nouns},
        joint_weights=mean(first.joint_weights, second.joint_weights),
        coactivation=mean(first.coactivation, second.coactivation),
        joint_histograms=mean(first.joint_histograms, second.joint_histograms),
        bone_histograms=mean(first.bone_histograms, second.bone_histograms),
        volume=mean(first.volume, second.volume),
    )


def merged_priors(first: Priors, second: Priors, share: float) -> Priors:
    """`share` is the second's, for the kinds of object that both have seen."""
    priors = first | second
    for child in first.keys() & second.keys():
        one, other = first[child], second[child]
        priors[child] = {p: (1 - share) * one.get(p, 0) + share * other.get(p, 0) for p in sorted(one | other)}
    return priors


def _links(links: list[Link]) -> tuple[Link, ...]:
    """Those of one label and node become one, in the order in which learning lists them."""
    groups: dict[tuple[str, int], list[Link]] = {}
    for link in links:
        groups.setdefault((link.label, NODES.index(link.node)), []).append(link)
    return tuple(_summed(groups[key]) for key in sorted(groups))


def _summed(links: list[Link]) -> Link:
    frequencies = [link.frequency for link in links]
    histograms = np.average([link.histograms for link in links], axis=0, weights=frequencies)
    return replace(links[0], frequency=sum(frequencies), histograms=histograms)
