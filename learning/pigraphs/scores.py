"""The paper's scores of a snapshot (section 7.4)."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..body import joints, regions
from ..body.character import Character
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.room import Placed, Room
from ..geometry.scenery import Scenery, world_bounds
from ..geometry.transforms import to_local, to_world
from . import von_mises
from .frames import Frames
from .igraph import extract
from .pigraph import PiGraph
from .posture import Posture, bone_lengths, length_shares
from .setting import Setting
from .similarity import in_volume, to_pigraph

POSE_WEIGHT, OBJECT_WEIGHT, INTERACTION_WEIGHT = 1.0, 10.0, 4.0
LEAST_LENGTH_SPREAD = 0.006  # of the limbs' total length: about what separates two adults
SCORED = ~joints.named(*joints.FINGERS)
OVERLAP = 0.02  # m; surfaces that cut into each other by less are touching
OBJECT_POINTS = 300


class Scores(NamedTuple):
    pose: float  # at most 0, for the mean pose on a body of the mean proportions
    objects: float  # 0 to 1
    interaction: float  # 0 to 1

    @property
    def total(self) -> float:
        return POSE_WEIGHT * self.pose + OBJECT_WEIGHT * self.objects + INTERACTION_WEIGHT * self.interaction


def score(posed: Posed, posture: Posture, pigraph: PiGraph | None, setting: Setting) -> Scores:
    return Scores(
        pose_score(posed, posture),
        object_score(list(setting.things.values())),
        interaction_score(posed, pigraph, setting) if pigraph else 0.0,
    )


def pose_score(posed: Posed, posture: Posture) -> float:
    """The mean log likelihood of the angles and bone lengths, less that of their means, less the self collision."""
    concentrations = posture.spreads**-2.0
    likely, likeliest = (
        von_mises.log_density(a, posture.angles, concentrations) for a in (posed.pose.angles, posture.angles)
    )
    angles = float((likely - likeliest)[SCORED].sum(axis=1).mean())
    return angles + proportion_score(posed.character, posture) - self_collision(posed)


def proportion_score(character: Character, posture: Posture) -> float:
    """The mean log likelihood of a body's bone lengths under a posture's Gaussians, less that of their means."""
    mean, spread = posture.lengths
    misses = (length_shares(bone_lengths(character.skeleton)) - mean) / np.hypot(spread, LEAST_LENGTH_SPREAD)
    return float(-np.minimum(misses[SCORED] ** 2, 9).mean() / 2)


def self_collision(posed: Posed) -> float:
    """The share of the probes of forearms, hands, calves and feet that lie in another limb or the trunk."""
    probes = probes_of(posed.character)
    centres, radii, _ = posed.balls(probes)
    inside = []
    for side in joints.SIDES:
        for limb in (regions.ARM, regions.LEG):
            ends, others = regions.named(*limb[1:], side=side), ~regions.named(*limb, side=side)
            own, other = ends[probes.regions], others[probes.regions]
            gaps = cdist(centres[own], centres[other]) - radii[own, None] - radii[other]
            inside.append(gaps.min(axis=1) < -OVERLAP)
    return float(np.concatenate(inside).mean())


def object_score(things: list[Placed]) -> float:
    """One less the collision, as a mean over the pairs of objects."""
    return 1 - float(np.mean([collision(one, other) for one, other in combinations(things, 2)] or [0]))


def collision(one: Placed, other: Placed) -> float:
    """The share of the smaller object's surface that is in or against the other, above what it stands on."""
    (low, high), (least, most) = world_bounds(one), world_bounds(other)
    if (np.minimum(high, most) - np.maximum(low, least) < (0, 0, OVERLAP)).any():
        return 0.0
    small, large = sorted((one, other), key=lambda thing: np.ptp(thing.part.mesh.bounds, axis=0).prod())
    points = field_of(small.part).surfels.points
    points = points[points[:, 2] > small.part.mesh.bounds[0, 2] + OVERLAP]
    points = to_world(small.transform, points[:: len(points) // OBJECT_POINTS + 1])
    distance = field_of(large.part).nearest(to_local(large.transform, points), OVERLAP).distance
    return float((distance < OVERLAP / 2).sum() / max(len(points), 1))


def interaction_score(posed: Posed, pigraph: PiGraph, setting: Setting) -> float:
    """The similarity of the snapshot's iGraph to the PiGraph, and its agreement with the interaction volume."""
    nouns = {
        n: noun for noun, own in setting.things.items() for n, thing in enumerate(setting.room.things) if thing is own
    }
    # The rest of a scan tells nothing of the action, and cutting it into segments takes longer than posing.
    things = tuple(t for t in setting.room.things if not t.part.scanned or t in setting.things.values())
    graphs = extract(Frames.of(posed.character, posed.pose.motion()), Scenery(Room(things, setting.room.floor)), nouns)
    return float(to_pigraph(graphs, pigraph)[0] + in_volume(graphs, pigraph)[0]) / 2
