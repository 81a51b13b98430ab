"""Whether an object that is to be added gets in the way of the person, or of what is there."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats, unit, within
from ..body import regions
from ..body.goals.aim import EYES, HEAD
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import Scenery, world_bounds
from ..geometry.transforms import to_local, to_world
from .posture import Posture
from .setting import Setting
from .spots import at_spots

DEPTH_SPREAD = 0.012  # m of the body inside it, for one standard deviation
YIELDING = 0.03  # m that cost nothing where the body is to touch it, since the solver moves that far
APART = 0.014  # m between two objects
FOOT = 0.03  # m above the floor, below which lie rugs and the noise of scans
SIGHTED = np.array([(0.5, 0.5, 0.6), *((x, y, 0.7) for x in (0.22, 0.78) for y in (0.3, 0.75))])  # as shares of its box
GLANCE, MOST_POINTS = 120, 2500  # points of it that are tested


def in_the_body(part: Part, noun: str, transforms: Floats, posed: Posed, posture: Posture) -> Floats:
    """(N,): the cost of the object at each place (N, 4, 4). Arms, and legs that are to lie on it, will make way."""
    touching = {regions.kind(c.region) for c in posture.contacts if c.target == noun and not c.own}
    legs = () if touching & {"calf", "heel", "toes"} else regions.LEG
    probes = probes_of(posed.character).of(*regions.TRUNK, *legs).where(slice(None, None, 2))
    centres, radii, _ = posed.balls(probes)
    local = (centres - transforms[:, None, :3, 3]) @ transforms[:, :3, :3]
    near = ((local > part.mesh.bounds[0] - radii.max()) & (local < part.mesh.bounds[1] + radii.max())).all(axis=-1)
    distances = np.full(near.shape, np.inf)
    if near.any():  # a field takes time to build, and a TV across the room needs none
        distances[near] = field_of(part).nearest(local[near], float(radii.max())).distance
    sunk = np.maximum(radii - distances - YIELDING * bool(touching & {*regions.TRUNK, "upperarm"}), 0)
    costs: Floats = (sunk.max(axis=1) / DEPTH_SPREAD) ** 2 + (sunk > 0).sum(axis=1)
    return costs


def in_the_furniture(part: Part, transforms: Floats, setting: Setting, support: str) -> Bools:
    """(N,): the places at which it is seen at a glance to cut something. `obstructs` looks closely."""
    points = part.mesh.vertices
    points = points[:: len(points) // GLANCE + 1] @ transforms[:, :3, :3].swapaxes(1, 2) + transforms[:, None, :3, 3]
    others = tuple(thing for thing in setting.room.things if thing.part.name != support)
    gaps = Scenery(Room(others, -np.inf)).nearest(points.reshape(-1, 3), APART).distance.reshape(points.shape[:2])
    cut: Bools = ((gaps < APART) & (points[..., 2] > setting.room.floor + FOOT)).any(axis=1)
    return cut


def obstructs(trial: Placed, setting: Setting, apart: float = APART) -> bool:
    """Whether it cuts something, or comes nearer to it than `apart`."""
    low, high = world_bounds(trial)
    for number, (other_low, other_high) in setting.scenery.standing.items():
        other = setting.room.things[number]
        if (low > other_high + apart).any() or (high < other_low - apart).any() or other.part.name == trial.support:
            continue
        points = to_world(trial.transform, field_of(trial.part).surfels.points)
        local = to_local(other.transform, points[points[:, 2] > setting.room.floor + FOOT])
        least, most = other.part.mesh.bounds
        near = local.take(within(local, least - apart, most + apart), 0)
        for some in (near[::25], near[:: len(near) // MOST_POINTS + 1]):  # most cuts show in a few points
            if len(some) and field_of(other.part).nearest(some, apart).distance.min() < apart:
                return True
    return False


def is_hidden(trial: Placed, setting: Setting, posed: Posed) -> bool:
    """Whether other things are before its middle and all of its corners."""
    eyes = np.tile(posed.point(HEAD, EYES), (len(SIGHTED), 1))
    lines = at_spots(trial, SIGHTED) - eyes
    own = [trial, *(setting.things[noun] for noun in setting.held)]  # people look past their own cup
    others = Scenery(Room(tuple(thing for thing in setting.room.things if thing not in own), -np.inf))
    lengths = np.linalg.norm(lines, axis=1)
    return bool((cast(others, eyes, unit(lines), float(lengths.max())).distance < lengths - 0.1).all())
