"""Where to stand a camera so that its subjects fill the picture and nothing hides them."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..learning.arrays import Floats, unit
from ..learning.errors import PiGraphError
from ..learning.geometry.room import FLOOR
from ..learning.geometry.transforms import about_z, to_world
from .scene import scene, values
from .tags import CATEGORY

SENSOR_HEIGHT = 24.0  # mm, as of a full-frame camera
FILL = 0.84  # the share of the picture's width or height that the subjects take; the rest is margin and headroom
LYING = 0.5  # people whose height is less than this share of their length are lying down
SIGHTLINES = 40  # how many points of the people are tested for being hidden
# Choices, each with its cost as a share of the people that may be hidden before it is worth making. Set by eye.
LENSES = {55.0: 0.0, 35.0: 0.08, 24.0: 0.14, 16.0: 0.25}  # mm; the short ones fit inside a room
UPRIGHT_SWINGS = {32: 0.0, -32: 0.03, 55: 0.1, -55: 0.12, 10: 0.12, 85: 0.25, -85: 0.25, 140: 0.5, -140: 0.5}  # degrees
LYING_SWINGS = {50: 0.0, -50: 0.03, 80: 0.08, -80: 0.08, 15: 0.12, 125: 0.3, -125: 0.3}
UPRIGHT_PITCHES = {15: 0.0, 28: 0.15}  # degrees, looking down
LYING_PITCHES = {27: 0.0, 42: 0.15, 15: 0.2}


@dataclass(frozen=True, eq=False)
class Subject:
    """What a picture is of, in world space at the current frame."""

    objects: frozenset[bpy.types.Object]
    points: Floats  # (n, 3): all that must be in the picture
    stars: frozenset[bpy.types.Object]  # what must not be hidden: the people, if there are any
    star_points: Floats
    lying: bool  # whether anyone is lying down

    @property
    def centre(self) -> Floats:
        middle: Floats = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        return middle

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.points - self.centre, axis=1).max())


@dataclass(frozen=True, eq=False)
class View:
    transform: Floats  # (4, 4) of a camera, which looks down its -Z
    lens: float  # mm
    heading: float  # the side that it stands on; zero is -Y
    swing: float  # that heading, from the way the people face


def read_subject(objects: Sequence[bpy.types.Object]) -> Subject:
    """The evaluated surfaces of the objects, of their children and of the meshes that they deform. No floor."""
    wanted = {*objects, *(child for obj in objects for child in obj.children_recursive)}
    found: dict[bpy.types.Object, list[Floats]] = {}
    depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    for instance in depsgraph.object_instances:
        host = (instance.parent if instance.is_instance else instance.object).original
        data = instance.object.data
        shown = isinstance(data, bpy.types.Mesh) and len(data.vertices) and not host.hide_render
        if shown and (host in wanted or host.find_armature() in wanted) and host.get(CATEGORY) != FLOOR:
            points = to_world(np.array(instance.matrix_world, float), values(data.vertices, "co", 3))
            found.setdefault(host, []).append(points)
    if not found:
        names = ", ".join(repr(obj.name) for obj in objects) or "The picture"
        raise PiGraphError(f"{names}: has no visible surface to aim a camera at.")
    surfaces = {obj: np.vstack(parts) for obj, parts in found.items()}
    stars = [obj for obj in surfaces if obj.find_armature()] or list(surfaces)
    points, star_points = np.vstack(list(surfaces.values())), np.vstack([surfaces[obj] for obj in stars])
    rigs = {obj.find_armature() for obj in stars} - {None}
    sizes = [np.ptp(np.vstack([surfaces[obj] for obj in stars if obj.find_armature() == rig]), axis=0) for rig in rigs]
    lying = any(size[2] < LYING * np.hypot(*size[:2]) for size in sizes)
    return Subject(frozenset(surfaces), points, frozenset(stars), star_points, lying)


def best_view(subject: Subject, facing: float, aspect: float) -> View:
    """A three-quarter view from the front, or the nearest to it from which the people can be seen."""
    swings, pitches = (LYING_SWINGS, LYING_PITCHES) if subject.lying else (UPRIGHT_SWINGS, UPRIGHT_PITCHES)
    choices = itertools.product(LENSES.items(), swings.items(), pitches.items())
    targets = _spread(subject.star_points, SIGHTLINES)
    scored: list[tuple[float, View]] = []
    for cost, lens, swing, pitch in sorted((a + b + c, x, y, z) for (x, a), (y, b), (z, c) in choices):
        if any(score <= cost for score, _ in scored):
            break
        heading = facing + np.radians(swing)
        transform = _fitted(subject.points, looking(heading, np.radians(pitch)), lens, aspect)
        hidden = np.mean([clear_share(target, transform[:3, 3], subject.stars) < 1 for target in targets])
        scored.append((cost + float(hidden), View(transform, lens, heading, np.radians(swing))))
    return min(scored, key=lambda pair: pair[0])[1]


def looking(heading: float, pitch: float) -> Floats:
    """The rotation of a camera or lamp that stands on the side `heading` and looks down by `pitch`."""
    cos, sin = np.cos(pitch), np.sin(pitch)
    rotation: Floats = about_z(heading) @ np.array([[1, 0, 0], [0, sin, -cos], [0, cos, sin]])
    return rotation


def clear_share(start: Floats, end: Floats, ignored: Collection[bpy.types.Object]) -> float:
    """How much of the way from start to end is free of anything that would show in a render."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    length, ray, gone = float(np.linalg.norm(end - start)), unit(end - start), 0.0
    while gone < length:
        origin = start + gone * ray
        hit, place, _, _, obj, _ = scene().ray_cast(depsgraph, origin.tolist(), ray.tolist(), distance=length - gone)
        if not hit:
            break
        gone = max(gone, float(np.linalg.norm(np.array(place) - start)))
        if obj.original not in ignored and not obj.hide_render:
            return gone / length
        gone += 0.01
    return 1.0


def _fitted(points: Floats, rotation: Floats, lens: float, aspect: float) -> Floats:
    """The nearest camera with this rotation that has every point in its picture."""
    local = points @ rotation
    slopes = FILL * SENSOR_HEIGHT / (2 * lens) * np.array([aspect, 1.0])
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    transform = np.eye(4)
    transform[:3, :3] = rotation
    transform[:3, 3] = rotation @ np.append((high + low) / 2, ((high - low) / (2 * slopes)).max())
    return transform


def _spread(points: Floats, count: int) -> Floats:
    """Points far from each other, so that a finely meshed face or hand counts for no more than its size."""
    chosen, distances = [0], np.full(len(points), np.inf)
    for _ in range(count - 1):
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return points[chosen]
