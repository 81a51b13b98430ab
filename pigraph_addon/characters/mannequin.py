"""Someone to pose by hand."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from ...learning.body.builtin import builtin
from ...learning.body.limits import RELAXED
from ...learning.body.motion import Motion
from ...learning.body.rotations import from_angles, to_quaternions
from ...learning.geometry.transforms import upright
from ..scene import all_or_nothing, in_units, metres_per_unit, new_collection, scene, view_layer
from ..writing.writer import new_rig
from .posing import pose


def add_figure(body: str = "man") -> Object:
    """Add a built-in person at the 3D cursor, to be posed by hand. Dragging a hand or a foot bends its limb."""
    character = builtin(body)
    place = np.array(scene().cursor.location, float) * metres_per_unit()
    standing = Motion(character.skeleton.heads[:1] + place, to_quaternions(from_angles(RELAXED))[None])
    with all_or_nothing():
        rig = new_rig("Figure", character, new_collection("PiGraph figure"))
        rig.armature.matrix_world, rig.armature.show_in_front = in_units(upright(place, 0.0)), True
        view_layer().update()
        pose(rig, standing)
    if rig.armature.pose:
        rig.armature.pose.use_auto_ik = True
    return rig.armature
