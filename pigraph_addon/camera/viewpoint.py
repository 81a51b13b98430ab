"""A camera and lamps on the staged people, for a scene that has none of its own."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...learning.arrays import Floats
from ...learning.body.joints import INDEX
from ...learning.errors import PiGraphError
from ...learning.geometry.transforms import to_local
from .. import tags
from ..characters.rigs import joint_bones
from ..reading.shapes import world_matrix
from ..scene import frame_rate, metres_per_unit, new_collection, pose_bones, scene, view_layer
from ..staging.beats import beats, read_beat
from ..writing.belongings import find, is_untouched, stamp
from .following import pan_after
from .framing import SENSOR_HEIGHT, best_view
from .lighting import aim_lamp, is_adjusted
from .pans import key_pan, stop_pan
from .studio import SIZE, add_studio
from .subjects import Subject, read_subject


def frame_people(always: bool) -> None:
    """Add what the scene lacks, and aim a camera that is as PiGraph left it at everyone who is staged.

    Unless `always`, nothing is added and the camera moves only if someone is out of its picture: takes are easier to
    compare from one place.
    """
    people = [told.person for told in beats() if told.person.visible_get()]
    if not people:
        return
    with suppress(PiGraphError):  # a rig with no mesh, alone on the floor, gives a camera nothing to see
        subjects, facing = subjects_of(people)
        subjects += [each for each in scene().objects if _is_played(each) and not each.parent]
        if (camera := scene().camera) and always:
            stop_pan(camera)
        if camera and is_untouched(camera):
            subject = read_subject(subjects)
            if always or not _sees(camera, subject):
                _aim(camera, subject, facing)
        if always:
            _add_studio(subjects, facing)
    if camera := scene().camera:
        stop_pan(camera)
    view_layer().update()


def light_and_aim(subjects: list[Object], subject: Subject, facing: float, moments: Sequence[Subject]) -> None:
    """Add what the scene lacks, and aim what is as PiGraph left it at a subject of the caller's making."""
    _add_studio(subjects, facing)
    view_layer().update()
    if (camera := scene().camera) and is_untouched(camera):
        _aim(camera, subject, facing, moments)


def follow(points: Floats) -> None:
    """Key a camera that is as PiGraph left it to keep points (T, N, 3) in its picture, from the first frame on."""
    if (camera := scene().camera) and is_untouched(camera):
        data: Any = camera.data
        if pan := pan_after(points, metres_per_unit() * np.array(camera.location), data.lens, _aspect(), frame_rate()):
            key_pan(camera, pan)


def hidden_from_camera(subject: Subject) -> float:
    """On the scale on which a face is one. Nothing is hidden from a camera that is the artist's to place."""
    if not ((camera := scene().camera) and is_untouched(camera)):
        return 0.0
    return float(subject.blockers.hidden(subject.marks, metres_per_unit() * np.array([camera.location]))[0])


def subjects_of(people: Sequence[Object]) -> tuple[list[Object], float]:
    """The people with what they use, and the way that the first one's hips face, sitting, standing or lying."""
    view_layer().update()
    used = find(handle for person in people for handle in read_beat(person).uses)
    names = joint_bones(people[0])
    left, right = (pose_bones(people[0])[str(names[INDEX[joint]])].head for joint in ("thigh_l", "thigh_r"))
    across = world_matrix(people[0])[:3, :3] @ np.array(left - right)
    return [*people, *used.values()], float(np.arctan2(across[1], across[0]))


def _is_played(source: Object) -> bool:
    return tags.has(source, tags.PLAY) or tags.has(source, tags.STORY)


def _add_studio(subjects: list[Object], facing: float) -> None:
    studio = new_collection("PiGraph studio")
    try:
        for added in add_studio(studio, subjects, facing):
            stamp(added)
    finally:
        if not studio.objects:
            bpy.data.collections.remove(studio)


def _aspect() -> float:
    """The narrower of the scene's picture and of the command's."""
    return min(SIZE[0] / SIZE[1], scene().render.resolution_x / scene().render.resolution_y)


def _sees(camera: Object, subject: Subject) -> bool:
    data: Any = camera.data
    points = to_local(np.array(camera.matrix_basis, float), subject.points)
    slopes = SENSOR_HEIGHT / (2 * data.lens) * np.array([_aspect(), 1.0])
    return bool((np.abs(points[:, :2]) <= -points[:, 2:] * slopes).all())


def _aim(camera: Object, subject: Subject, facing: float, moments: Sequence[Subject] = ()) -> None:
    data: Any = camera.data
    view = best_view(subject, facing, _aspect(), moments)
    camera.matrix_world, data.lens = Matrix(view.transform.tolist()), view.lens
    stamp(camera)
    for lamp in (other for other in scene().objects if other.type == "LIGHT" and is_untouched(other)):
        if not is_adjusted(lamp):
            aim_lamp(lamp, subject, view)
            stamp(lamp)
