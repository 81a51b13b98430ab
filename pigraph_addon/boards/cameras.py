"""A Shot as a camera and a timeline marker, and back."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ...learning.arrays import unit
from ...learning.coverage.setups import SENSOR
from ...learning.coverage.shots import Shot
from ..reading.shapes import world_matrix
from ..scene import in_metres, metres_per_unit, new_object, scene

CLIPPING, DRAWN = (0.05, 300.0), 0.25  # m: the nearest and farthest that it sees, and its size in the viewport


def write_shot(shot: Shot, label: str, first_frame: int, collection: Collection) -> Object:
    """`first_frame` is the scene's for the Take's frame zero."""
    data, metres = bpy.data.cameras.new(f"Shot {label}"), metres_per_unit()
    data.sensor_fit, data.sensor_width, data.lens = "HORIZONTAL", SENSOR, shot.lens
    data.clip_start, data.clip_end, data.display_size = (length / metres for length in (*CLIPPING, DRAWN))
    camera, transform = new_object(f"Shot {label}", data, collection), shot.transform.copy()
    transform[:3, 3] /= metres
    camera.matrix_world = Matrix(transform.tolist())
    marker = scene().timeline_markers.new(label, frame=first_frame + shot.first)
    marker.camera, marker.select = camera, False
    return camera


def read_shot(camera: Object, moments: tuple[str, ...], size: str, subject: str) -> Shot:
    """As the camera stands now. Its lens is given for the usual sensor, whatever the artist made of that."""
    data: Any = camera.data
    transform, frame = in_metres(world_matrix(camera)), np.array([each[:] for each in data.view_frame(scene=scene())])
    transform[:3, :3] = unit(transform[:3, :3].T).T
    lens = SENSOR * -frame[0, 2] / np.ptp(frame[:, 0]) if data.type == "PERSP" else data.lens
    return Shot(0, moments, size, subject, transform, round(float(lens), 3))
