"""Synthetic floors of boxes, for routes and cost maps."""

import numpy as np
import trimesh

from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.locomotion.floor_plan import plan_of
from pigraph.learning.locomotion.stance import Stance

EAST, NORTH, WEST = np.pi / 2, np.pi, -np.pi / 2


def block(x, y, z=(0, 2), category="wall"):
    """Each of x, y and z is a range."""
    solid = trimesh.creation.box(bounds=np.transpose([x, y, z]))
    return Placed(Part(category, Mesh(np.array(solid.vertices), np.array(solid.faces)), category))


def plan(*things, body="man"):
    return plan_of(Room(things), builtin(body))


def pen(door=0.0):
    """Walls round (-1.5, -1.5) to (1.5, 1.5), with a door of this width in the west."""
    sides = [block((-1.6, 1.6), y) for y in ((-1.6, -1.5), (1.5, 1.6))] + [block((1.5, 1.6), (-1.6, 1.6))]
    return sides + [block((-1.6, -1.5), y) for y in ((-1.6, -door / 2), (door / 2, 1.6))]


def at(x, y, heading=np.nan):
    return Stance(np.array([x, y], float), heading)


def rng(seed=0):
    return np.random.default_rng(seed)
