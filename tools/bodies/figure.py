"""One person's proportions: the undressed shape, stood on shoe soles, and the joints in it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from ...learning.body.joints import INDEX
from .cast import Person
from .makehuman import MakeHuman, Rig

SOLE = 0.016  # metres between the foot and the floor
TOE_ROOM = 0.012  # metres from the longest toe to the tip of the shoe


@dataclass(frozen=True, eq=False)
class Figure:
    vertices: Floats  # (V, 3): all of MakeHuman's, with its helper meshes and markers
    heads: Floats  # (J, 3)
    tails: Floats  # (J, 3)
    size: float  # height over that of a man, by which tailoring scales

    def at(self, joint: str) -> Floats:
        position: Floats = self.heads[INDEX[joint]]
        return position


def figure_of(person: Person, source: MakeHuman, rig: Rig) -> Figure:
    """`rig` has the standard joints, in their order."""
    body = np.unique(source.quads["body"])
    vertices = source.shape(person.build)
    vertices *= person.height / np.ptp(vertices[body, 2])
    vertices -= (0, rig.place(vertices)[0][INDEX["pelvis"], 1], vertices[body, 2].min() - SOLE)
    heads, tails = rig.place(vertices)
    for joint in np.setdiff1d(np.arange(joints.COUNT), joints.PARENTS):
        skin = vertices[body][rig.weights[body, joint] > 0.5]
        toe = joints.NAMES[joint].startswith("ball")
        along = unit((tails[joint] - heads[joint]) * (1, 1, not toe))
        tails[joint] = heads[joint] + along * (((skin - heads[joint]) @ along).max() + toe * TOE_ROOM)
    return Figure(vertices, heads, tails, person.height / 1.75)
