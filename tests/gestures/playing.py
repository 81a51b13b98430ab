"""Plays a schema, and measures the result from the joints alone."""

from functools import cache

import numpy as np

from pigraph.learning.arrays import unit
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX
from pigraph.learning.gestures.files import schema_from_json
from pigraph.learning.gestures.layering import layered
from pigraph.learning.gestures.places import Setting
from pigraph.learning.gestures.schema import Schema
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing

FPS = 30
A, B, C = [0.1, 0.33, -0.15], [0.34, 0.33, -0.15], [0.3, 0.3, 0.1]


@cache
def stand(body="woman", heading=0.0):
    return standing(builtin(body), Stance(np.zeros(2), heading))


class Played:
    def __init__(self, schema, base=None, body="woman", setting=None, **options):
        schema = schema if isinstance(schema, Schema) else schema_from_json(schema)
        self.skeleton = builtin(body).skeleton
        self.result = layered(schema, builtin(body), base or stand(body), setting or Setting(), **options)
        self.positions, self.turns = self.result.motion.joints(self.skeleton)

    def joint(self, name):
        return self.positions[:, INDEX[name]]

    def tip(self, name="index_03_r"):
        return self.joint(name) + self.turns[:, INDEX[name]] @ self.skeleton.bones[INDEX[name]]

    def in_frame(self, points, joint, origin):
        return np.einsum("tba,tb->ta", self.turns[:, INDEX[joint]], points - origin) * (-1, -1, 1)

    def in_chest(self, points):
        shoulders = self.skeleton.heads[[INDEX["upperarm_l"], INDEX["upperarm_r"]]].mean(axis=0)
        chest = INDEX["spine_03"]
        origin = self.positions[:, chest] + self.turns[:, chest] @ (shoulders - self.skeleton.heads[chest])
        return self.in_frame(points, "spine_03", origin)

    def wrist(self, side="r"):
        return self.in_chest(self.joint(f"hand_{side}"))

    def palm(self):
        """The way that the right one faces, in the world."""
        return self.turns[:, INDEX["hand_r"], :, 0]

    def curl(self, finger):
        first, last = (self.turns[:, INDEX[name], :, 2] for name in ("hand_r", f"{finger}_03_r"))
        return angles(first, last)

    def face(self):
        return -self.turns[:, INDEX["head"], :, 1]


def path(at=1.0, hand="right", **fields):
    """One segment that begins at a second."""
    return Played({"start": at, "hand": hand, "segments": [{"path": fields}]})


def angles(one, other):
    return np.degrees(
        np.arccos((unit(np.asarray(one, float)) * unit(np.asarray(other, float))).sum(axis=-1).clip(-1, 1))
    )


def gaps(points, place):
    return np.linalg.norm(points - place, axis=-1)


def visits(points, place, within=0.02):
    near = gaps(points, place) < within
    return int((near[1:] & ~near[:-1]).sum())


def speeds(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1) * FPS
