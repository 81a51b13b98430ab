"""One person's proportions: the undressed shape, stood on shoe soles, and the joints in it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...learning.arrays import Floats, Ints, unit
from ...learning.body import joints
from ...learning.body.joints import INDEX
from .cast import Person
from .makehuman import MakeHuman, Rig
from .surface import Surface, ramp

SOLE = 0.016  # metres between the foot and the floor
TOE_ROOM = 0.012  # metres from the longest toe to the tip of the shoe
MAN = 1.75  # metres: the height for which tailoring gives its lengths


@dataclass(frozen=True, eq=False)
class Figure:
    vertices: Floats  # (V, 3): all of MakeHuman's, with its helper meshes and markers
    heads: Floats  # (J, 3)
    tails: Floats  # (J, 3)
    size: float  # height over that of a man
    eyes: Floats  # (2, 3): the middles of the left and the right eyeball
    eye_radius: float

    def at(self, joint: str) -> Floats:
        position: Floats = self.heads[INDEX[joint]]
        return position

    def along_arm(self, points: Floats) -> Floats:
        """(N,): 0 level with the shoulder, 1 with the elbow and 2 with the wrist, on either arm."""
        points = np.c_[np.abs(points[:, 0]), points[:, 1:]]
        shoulder, elbow, wrist = (self.at(f"{bone}_l") for bone in ("upperarm", "lowerarm", "hand"))
        upper, lower = ((points - elbow) @ bone / (bone @ bone) for bone in (elbow - shoulder, wrist - elbow))
        return np.asarray(1 + upper + ramp(upper + lower, -0.3, 0.3) * (lower - upper))


def figure_of(person: Person, source: MakeHuman, rig: Rig) -> Figure:
    """`rig` has the standard joints, in their order."""
    body = np.unique(source.quads["body"])
    built = source.shape(person.build.targets)
    scale = person.build.height / np.ptp(built[body, 2])
    origin = np.array([0, rig.place(built)[0][INDEX["pelvis"], 1], built[body, 2].min() - SOLE / scale])
    heads, tails = _joints((built - origin) * scale, body, rig)
    details = {name.replace("*", side): share for name, share in person.face.targets.items() for side in joints.SIDES}
    vertices = (source.shape(person.build.targets | details) - origin) * scale
    eyes = np.array([vertices[np.unique(source.quads[f"helper-{side}-eye"])] for side in joints.SIDES])
    radius = float(np.linalg.norm(eyes[0] - eyes[0].mean(axis=0), axis=1).mean())
    return Figure(vertices, heads, tails, person.build.height / MAN, eyes.mean(axis=1), radius)


def skin_of(figure: Figure, source: MakeHuman, weights: Floats) -> Surface:
    """The whole undressed surface, with its quads split along diagonals that mirror left and right."""
    quads = source.quads["body"]
    turned = np.where((source.base[quads, 0].mean(axis=1) < 0)[:, None], np.roll(quads, 1, axis=1), quads)
    faces = np.concatenate([turned[:, :3], turned[:, [0, 2, 3]]])
    chart = 1000 * (source.base - source.base[np.unique(source.quads["helper-l-eye"])].mean(axis=0) * (0, 1, 1))
    return Surface(figure.vertices, faces, weights, chart, np.full(len(faces), "skin")).only(np.ones(len(faces), bool))


def _joints(vertices: Floats, body: Ints, rig: Rig) -> tuple[Floats, Floats]:
    """Heads and tails, with each chain's last bone carried on to the surface."""
    heads, tails = rig.place(vertices)
    for joint in np.setdiff1d(np.arange(joints.COUNT), joints.PARENTS):
        skin = vertices[body][rig.weights[body, joint] > 0.5]
        toe = joints.NAMES[joint].startswith("ball")
        along = unit((tails[joint] - heads[joint]) * (1, 1, not toe))
        tails[joint] = heads[joint] + along * (((skin - heads[joint]) @ along).max() + toe * TOE_ROOM)
    return heads, tails
