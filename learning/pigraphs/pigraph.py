"""Prototypical interaction graphs (section 5.2)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..beat import Action, spec_of
from ..body import joints
from ..geometry.scan import noun_of
from .activation import NODES
from .igraph import FEATURES
from .posture import Posture

LINK_RANGES = np.array(list(FEATURES.values()))
HEIGHT_RANGES = np.tile((-0.1, 2.4), (joints.COUNT, 1))  # m above the floor
RISE_RANGES = np.tile((-0.5, 0.5), (joints.COUNT, 1))  # m above the parent joint
VOLUME_SIDE = 2.0  # m: a cube round the pelvis, in the body's frame
VOLUME_CELLS = 20  # along a side


@dataclass(frozen=True, eq=False)
class Link:
    """The edges from one node of the body to segments with one label, and those segments."""

    node: str
    label: str
    frequency: float  # the share of frames that have such an edge
    histograms: Floats  # (features, BINS), each summing to one


@dataclass(frozen=True, eq=False)
class PiGraph:
    """What is known about one set of actions. Arrays by node follow `activation.NODES`."""

    actions: tuple[Action, ...]
    ranges: int  # how many observed ranges it was learned from
    frames: int  # and how many settled frames of them
    postures: tuple[Posture, ...]
    links: tuple[Link, ...]
    nouns: dict[str, Floats]  # by noun, (nodes,): how often each node is linked to it, P(c | j) in section 7.1
    joint_weights: Floats  # (nodes,): how often each node is linked to the object of a verb
    coactivation: Floats  # (nodes, nodes): how often two nodes are both linked to something
    joint_histograms: Floats  # (J, BINS): heights
    bone_histograms: Floats  # (J, BINS): rises
    volume: Floats  # (nodes, cells, cells, cells): how often each node's link lies in each voxel

    def __post_init__(self) -> None:
        if not self.postures or self.volume.shape != (len(NODES), *[VOLUME_CELLS] * 3):
            raise ValueError(f"{self.spec} lacks its postures or its volume")

    @property
    def spec(self) -> str:
        return spec_of(self.actions)

    @property
    def unseen(self) -> list[str]:
        """The named objects that were neither touched nor looked at."""
        met = {noun for posture in self.postures for noun in (posture.watched, *(g.noun for g in posture.grips))}
        return sorted({action.noun for action in self.actions} - met - set(self.nouns))

    def histograms(self, node: int, label: str) -> Floats | None:
        """Of a node's links to this label; failing that, to any part of the same kind of object."""
        own = [link for link in self.links if link.node == NODES[node]]
        found = [link for link in own if link.label == label] or [k for k in own if noun_of(k.label) == noun_of(label)]
        return np.sum([link.frequency * link.histograms for link in found], axis=0) if found else None


def volume_cells(points: Floats) -> tuple[Ints, Bools]:
    """The voxels (M, 3) of those points (N, 3) of the body's frame that lie in the volume, and which they are."""
    cells = np.floor((points / VOLUME_SIDE + 0.5) * VOLUME_CELLS).astype(int)
    inside = ((cells >= 0) & (cells < VOLUME_CELLS)).all(axis=1)
    return cells[inside], inside
