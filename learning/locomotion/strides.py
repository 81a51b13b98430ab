"""The part of a motion graph that serves one behaviour, in pieces of a fifth of a second, for searching."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats, Ints, dot, unit
from ..body.character import Character
from ..body.rotations import from_quaternions
from ..errors import PiGraphError, unknown
from .behaviours import BEARINGS, RUN, STAND, WALK, facings_of, path_of
from .clip import FPS, reference
from .graph import MotionGraph
from .stance import ahead_of, heading_along

GRID = 6  # frames between nodes
DRIFTING = 0.25  # m/s below which the way that they face says more of their course than the way that they move
JUMP, UNLIKE = 0.35, 0.05  # the cost of any transition, and the m of distance that cost one more
RESTLESS = 0.45  # radians from the usual way of standing, over all joints, that cost one
CRUISING = 72  # the percentile of a behaviour's speeds; those below are mostly of starts, stops and turns
AMISS = 5.0  # the cost of a second of another behaviour


@dataclass(frozen=True, eq=False)
class Strides:
    """A node is a frame. An edge plays on from `source` to `leaves`, and then from `enters` to `target`.

    Edges are in the order of their sources. Lengths are the reference body's, and times are at FPS.
    """

    graph: MotionGraph
    behaviour: str
    path: Floats  # (2 N, 2): the pelvis over the ground at each frame, without its sway
    courses: Floats  # (2 N,): the heading of that path, unwrapped
    steps: Floats  # (2 N,): m along it since the frame before
    source: Ints  # (E,), as are all below
    leaves: Ints
    enters: Ints
    target: Ints
    costs: Floats  # of its transition, and of other behaviours in it

    @property
    def bearing(self) -> float:
        """The way that they go, from the way that they face."""
        return BEARINGS.get(self.behaviour, 0.0)

    def _over(self, totals: Floats) -> Floats:
        change: Floats = totals[self.leaves] - totals[self.source] + totals[self.target] - totals[self.enters]
        return change

    @cached_property
    def lengths(self) -> Floats:
        return self._over(np.cumsum(self.steps))

    @cached_property
    def turns(self) -> Floats:
        return self._over(self.courses)

    @cached_property
    def seconds(self) -> Floats:
        return self._over(np.arange(len(self.steps)) / FPS)

    @cached_property
    def stands(self) -> Bools:
        """(2 N,): where a walk may begin and end."""
        return self.graph.showing(STAND)

    @cached_property
    def unease(self) -> Floats:
        """(2 N,): the cost of beginning or ending there, since someone who looks round or waves is standing too."""
        rotations = self.graph.rotations[:, 1:]
        usual = np.median(rotations[self.stands[: len(rotations)]], axis=0)
        angles = 2 * np.arccos(np.abs(dot(rotations, unit(usual))).clip(max=1))
        return np.tile((angles**2).sum(axis=1) / RESTLESS**2, 2)

    @cached_property
    def pace(self) -> float:
        """Its usual m/s once it is under way."""
        return float(np.percentile(self.steps[self.graph.showing(self.behaviour) & self.graph.core], CRUISING) * FPS)

    @cached_property
    def _firsts(self) -> Ints:
        return np.searchsorted(self.source, np.arange(len(self.steps) + 1))

    def out_of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """All edges that leave these nodes, and for each the index of its node among them."""
        counts = self._firsts[nodes + 1] - self._firsts[nodes]
        owners = np.repeat(np.arange(len(nodes)), counts)
        return (self._firsts[nodes] + counts - np.cumsum(counts))[owners] + np.arange(len(owners)), owners

    def frames(self, edges: Ints) -> Ints:
        """Those that a path of edges plays, from its first node on."""
        ends = np.c_[self.source[edges], self.leaves[edges], self.enters[edges], self.target[edges]].reshape(-1, 2)
        return np.concatenate([ends[0, :1], *(np.arange(low, high) + 1 for low, high in ends)])


def scales_of(graph: MotionGraph, character: Character, speed: float = 1.0) -> tuple[float, float]:
    """What lengths and times are multiplied by for this body. Legs swing as pendulums do, so short ones step faster."""
    size = character.skeleton.leg_length / reference().skeleton.leg_length
    return size, float(np.sqrt(size)) / (graph.speed * speed)


@lru_cache(maxsize=8)
def strides_of(graph: MotionGraph, behaviour: str) -> Strides:
    """Frames of other behaviours are used only where this one cannot start or stop without them."""
    if behaviour not in graph.gaits:
        raise unknown("behaviour", behaviour, graph.gaits)
    own = graph.showing(behaviour)
    near = own | graph.showing(STAND, *[WALK] * (behaviour == RUN))
    for allowed in (near, near | np.isin(graph.owners, graph.owners[own]), graph.core):
        usable = _between_stands(graph, allowed & graph.core)
        if usable[own].sum() > (own & graph.core).sum() / 2:
            break
    if not (usable & own).any():
        raise PiGraphError(f"The motion graph has no way from standing into {behaviour!r} and back.")
    path, courses, steps = _courses(graph, BEARINGS.get(behaviour, 0.0))
    return Strides(graph, behaviour, path, courses, steps, *_edges(graph, usable, own))


def _between_stands(graph: MotionGraph, allowed: Bools) -> Bools:
    keep, stands = sparse.diags(allowed.astype(float)), np.flatnonzero(allowed & graph.showing(STAND))
    links = (keep @ graph.links @ keep).tocsr()
    links.eliminate_zeros()
    if not len(stands):
        return np.zeros(len(allowed), bool)
    out, back = (dijkstra(each, indices=stands, unweighted=True, min_only=True) for each in (links, links.T))
    usable: Bools = np.isfinite(out + back)
    return usable


@lru_cache(maxsize=8)
def _courses(graph: MotionGraph, bearing: float) -> tuple[Floats, Floats, Floats]:
    pieces, cuts = [], np.cumsum([clip.frames for clip in graph.clips])[:-1]
    pelvis = np.split(from_quaternions(graph.rotations[:, 0]), cuts)
    own = [(path_of(root), facings_of(turns)) for root, turns in zip(np.split(graph.root, cuts), pelvis, strict=True)]
    for path, facings in [*own, *((path * (-1, 1), -facings) for path, facings in own)]:
        velocities = np.gradient(path, axis=0) * FPS
        slow = DRIFTING * np.exp(-dot(velocities, velocities) / (2 * DRIFTING) ** 2)
        courses = np.unwrap(heading_along(velocities + slow[:, None] * ahead_of(facings + bearing)))
        pieces.append((path, courses, dot(velocities, ahead_of(courses)).clip(0) / FPS))
    path, courses, steps = (np.concatenate(column) for column in zip(*pieces, strict=True))
    return path, courses, steps


def _edges(graph: MotionGraph, usable: Bools, own: Bools) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """Runs of usable frames are cut at every GRID frames and at their ends, and where standing begins or ends."""
    runs, stands = np.cumsum(np.append(0, np.diff(graph.owners) | np.diff(usable))), graph.showing(STAND)
    cuts = np.append(True, np.diff(runs) > 0) | np.append(np.diff(runs) > 0, True)
    cuts |= (np.arange(len(usable)) % GRID == 0) | (stands & ~(np.roll(stands, 1) & np.roll(stands, -1)))
    nodes = np.flatnonzero(usable & cuts)
    plain = np.flatnonzero(np.diff(runs[nodes]) == 0)
    one, other = graph.transitions[:, :2].T.astype(int)
    kept = usable[one] & usable[other + 1]
    one, other = one[kept], other[kept]
    source = nodes[np.append(plain, np.searchsorted(nodes, one, "right") - 1)]
    target = nodes[np.append(plain + 1, np.searchsorted(nodes, other, "right"))]
    leaves, enters = np.append(nodes[plain + 1], one), np.append(nodes[plain + 1], other)
    amiss = np.cumsum(~own) * AMISS / FPS
    costs = np.append(np.zeros(len(plain)), JUMP + (graph.transitions[kept, 2] / UNLIKE) ** 2)
    costs += amiss[leaves] - amiss[source] + amiss[target] - amiss[enters]
    order = np.argsort(source, kind="stable")
    return source[order], leaves[order], enters[order], target[order], costs[order]
