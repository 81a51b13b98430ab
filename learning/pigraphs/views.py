"""What a PiGraph holds, as plain arrays that are ready to draw (Figures 4, 5, 7 and 9)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..body.character import Character
from ..body.pose import Pose, Posed
from ..body.probes import skin_regions
from ..geometry.mesh import Mesh
from .activation import NODES
from .histograms import BINS
from .igraph import FEATURES
from .pigraph import VOLUME_CELLS, VOLUME_SIDE, PiGraph

FAINTEST = 0.02  # a voxel or a link that is active less often is not shown


class Voxels(NamedTuple):
    """In the body's frame: the pelvis at the origin, facing -Y."""

    centres: Floats  # (N, 3)
    sizes: Floats  # (N,), metres: a cube's volume is in proportion to how often it is touched
    nodes: Ints  # (N,), into NODES: the node that touches it most


class Curve(NamedTuple):
    node: str
    label: str  # `noun` or `noun:part`
    frequency: float
    edges: Floats  # (BINS + 1,)
    shares: Floats  # (BINS,)


def weighted_body(pigraph: PiGraph, character: Character) -> tuple[Mesh, Floats]:
    """The skin in the commonest posture's mean pose, in the body's frame, and each vertex's joint weight (0 to 1)."""
    posture = max(pigraph.postures, key=lambda each: each.weight)
    skin = Posed(character, Pose(np.zeros(3), 0.0, posture.angles)).skin()
    return skin, pigraph.joint_weights[skin_regions(character)]


def joint_weights(pigraph: PiGraph) -> dict[str, float]:
    return dict(zip(NODES, pigraph.joint_weights.tolist(), strict=True))


def interaction_volume(pigraph: PiGraph) -> Voxels:
    strongest = pigraph.volume.max(axis=0)
    cells = np.argwhere(strongest > FAINTEST)
    side = VOLUME_SIDE / VOLUME_CELLS
    sizes = side * np.cbrt(strongest[tuple(cells.T)] / max(float(strongest.max()), FAINTEST))
    return Voxels((cells + 0.5) * side - VOLUME_SIDE / 2, sizes, pigraph.volume.argmax(axis=0)[tuple(cells.T)])


def curves(pigraph: PiGraph, feature: str) -> list[Curve]:
    """One feature's histogram for each link, commonest first. `feature` is a key of `igraph.FEATURES`."""
    row, edges = list(FEATURES).index(feature), np.linspace(*FEATURES[feature], BINS + 1)
    links = sorted((link for link in pigraph.links if link.frequency > FAINTEST), key=lambda link: -link.frequency)
    return [Curve(link.node, link.label, link.frequency, edges, link.histograms[row]) for link in links]
