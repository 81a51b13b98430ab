"""The cameras of a batch: drawn at random where they see the people, or the room's own."""

from __future__ import annotations

from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.batches.job import Cameras
from ...learning.batches.keypoints import FACE
from ...learning.batches.samples import Labelled
from ...learning.batches.sighting import Camera
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.transforms import wrapped
from ...learning.geometry.views import looking
from ..camera.framing import SENSOR_HEIGHT, View, fitted
from ..camera.lighting import aim_lamp
from ..camera.studio import STUDIO, new_camera
from ..camera.subjects import Subject
from ..drawing.rays import eye_of
from ..scene import metres_per_unit, scene

DRAWS = 48
ENOUGH = 0.55  # of each person in sight. A desk hides a third of whoever sits at it, and that is wanted
SPOILT = 0.5  # what is left of that with a head out of sight, and again from behind a wall
OFF_WALL = 0.2  # m
NEAREST, CLEAR = 1.0, 0.9  # m from the subject's middle, within which nothing is a wall; and of the way to one
FLIP = np.diag([1.0, -1.0, -1.0, 1.0])  # between Blender's camera axes and OpenCV's


def drawn_camera(wish: Cameras, subject: Subject, facing: float, labels: Labelled, rng: np.random.Generator) -> Object:
    """The first draw that sees enough of everyone, or else the best. In a small room, it backs against a wall."""
    views = [_drawn(wish, subject, facing, rng) for _ in range(DRAWS)]
    best, most = views[0], 0.0
    for view in (*views, *(_indoors(each, subject) for each in views)):
        if (seen := _worth(_pinhole(view, wish), subject, labels)) > most:
            best, most = view, seen
        if most >= ENOUGH:
            break
    if not most:
        raise PiGraphError(f"None of {DRAWS} cameras sees everyone. Widen cameras.swing, pitch or lens.")
    camera = new_camera(subject, best)
    scene().collection.objects.link(camera)
    return camera


def named_camera(name: str) -> Object:
    cameras = {source.name: source for source in scene().objects if source.type == "CAMERA" and not source.get(STUDIO)}
    if name not in cameras:
        raise unknown("camera", name, cameras)
    data: Any = cameras[name].data
    if data.type != "PERSP":
        raise PiGraphError(f"The camera {name!r} has no perspective lens.")
    return cameras[name]


def look_through(source: Object, subject: Subject, facing: float) -> Camera:
    """Make it the scene's camera, and turn PiGraph's own lamps to the side that it sees."""
    scene().camera = source
    eye, size = eye_of(source, np.zeros(3)), (scene().render.resolution_x, scene().render.resolution_y)
    heading = float(np.arctan2(eye.transform[0, 2], -eye.transform[1, 2]))
    view = View(np.array(source.matrix_world, float), 0.0, heading, float(wrapped(heading - facing)) or 1e-6)
    for lamp in [each for each in scene().objects if each.type == "LIGHT"]:
        aim_lamp(lamp, subject, view)
    return Camera(eye.transform @ FLIP, size / np.abs(eye.span), -eye.corner / eye.span * size, size, eye.near)


def _drawn(wish: Cameras, subject: Subject, facing: float, rng: np.random.Generator) -> View:
    spans = wish.lens, wish.pitch, wish.swing, wish.fill
    lens, pitch, swing, fill = (rng.uniform(np.min(span), np.max(span)) for span in spans)
    transform, heading = np.eye(4), facing + np.radians(swing)
    transform[:3, :3] = looking(heading, np.radians(pitch))
    place = fitted(subject.outline, transform[None, :3, :3], lens, wish.size[0] / wish.size[1], fill)[0]
    transform[:3, 3] = place / metres_per_unit()
    return View(transform, lens, heading, np.radians(swing))


def _worth(camera: Camera, subject: Subject, labels: Labelled) -> float:
    """How much is seen of whoever is seen least."""
    heads = (labels.sight.share_seen(camera, each.keypoints[: len(FACE)], each.object) for each in labels.people)
    outside = any(wall.normal @ (camera.transform[:3, 3] - wall.point) < OFF_WALL for wall in subject.walls)
    return float(min(labels.shares_seen(camera)) * SPOILT ** (outside + (min(heads) < 0.5)))


def _indoors(view: View, subject: Subject) -> View:
    line = view.transform[:3, 3] * metres_per_unit() - subject.centre
    start = subject.centre + NEAREST * unit(line)
    reach = NEAREST + CLEAR * float(subject.surroundings.first(start[None], unit(line)[None])[0][0])
    transform = view.transform.copy()
    transform[:3, 3] = (subject.centre + unit(line) * min(reach, float(np.linalg.norm(line)))) / metres_per_unit()
    return View(transform, view.lens, view.heading, view.swing)


def _pinhole(view: View, wish: Cameras) -> Camera:
    transform: Floats = view.transform @ FLIP
    transform[:3, 3] *= metres_per_unit()
    width, height = wish.size
    return Camera(transform, np.full(2, height * view.lens / SENSOR_HEIGHT), np.array(wish.size) / 2, (width, height))
