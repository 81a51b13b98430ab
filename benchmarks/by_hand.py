"""Synthetic poses as an artist sets them on a chair: angles by eye, and every contact a few centimetres off."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from ..learning.arrays import Floats, Ints, dot, unit
from ..learning.body import joints
from ..learning.body.builtin import builtin
from ..learning.body.character import Character
from ..learning.body.limits import RELAXED, both_sides
from ..learning.body.motion import Motion
from ..learning.body.rotations import from_angles, to_quaternions
from ..learning.catalog.generate import generate
from ..learning.geometry.room import Part, Placed, Room
from ..learning.geometry.transforms import about_z
from ..learning.teaching import Example
from ..pigraph_addon.characters.posing import pose
from ..pigraph_addon.characters.rigs import read_rig
from ..pigraph_addon.scene import new_object, scene
from ..pigraph_addon.writing.meshes import build_mesh

OFF = 0.02  # m between the body and the highest point of the seat
ALIKE = 25.0  # degrees of `unlikeness` within which a pose still reads as the one that was taught
LIMB_ENDS = np.flatnonzero(joints.named("spine_02", "neck", "calf", "foot", "lowerarm", "hand"))

# By verb: the heading in degrees; the pelvis's x and y; the bones whose skin is over the seat; degrees by bone.
POSES: dict[str, tuple[int, tuple[float, float], tuple[str, ...], dict[str, tuple[int, int, int]]]] = {
    "straddle": (
        180,
        (0, -0.11),
        ("pelvis",),
        {
            "pelvis": (4, 0, 0),
            "spine": (4, 0, 0),
            "head": (-12, 0, 0),
            "thigh": (-86, -46, 46),
            "calf": (88, 0, 0),
            "upperarm": (-78, -22, -72),
            "lowerarm": (-100, 0, 0),
        },
    ),
    "swivel": (
        90,
        (-0.03, -0.04),
        ("pelvis",),
        {
            "pelvis": (-8, 0, 0),
            "spine": (5, 0, -4),
            "head": (0, 0, -20),
            "thigh": (-77, -8, 8),
            "calf": (80, 0, 0),
            "foot": (5, 0, 0),
            "upperarm": (-14, -6, -22),
            "lowerarm": (-52, 0, -55),
        },
    ),
    "kneel": (
        180,
        (0, -0.13),
        ("calf",),
        {
            "pelvis": (12, 0, 0),
            "spine": (7, 0, 0),
            "head": (-22, 0, 0),
            "thigh": (-26, 0, 0),
            "calf": (100, 0, 0),
            "foot": (40, 0, 0),
            "upperarm": (-30, -4, -10),
            "lowerarm": (-38, 0, -55),
            "hand": (0, -25, 0),
        },
    ),
}


def chair() -> Part:
    return generate("chair", np.random.default_rng(0), "slat_back")


def posed(verb: str, character: Character, off: float = OFF) -> Motion:
    """The Motion, `off` metres above the seat of `chair()`."""
    heading, place, bones, degrees = POSES[verb]
    turns = from_angles(RELAXED + both_sides({"": (0, 0, 0), **degrees}))
    turns[0] = about_z(np.radians(heading)) @ turns[0]
    root, seat = np.array([*place, 0.0]), chair()
    skin = character.surface(*character.skeleton.forward(root, turns)).vertices
    lowest = skin[joints.named(*bones)[character.skin.joints[:, 0]], 2].min()
    assert seat.labels
    pieces = [number for number, name in enumerate(seat.labels.names) if name.endswith(":seat")]
    top = seat.mesh.vertices[np.isin(seat.labels.vertex_pieces, pieces), 2].max()
    return Motion((root + np.array([0, 0, top + off - lowest]))[None], to_quaternions(turns)[None])


def example(verb: str, body: str = "man", off: float = OFF) -> Example:
    return Example(builtin(body), posed(verb, builtin(body), off), Room((Placed(chair()),)))


def set_up(verb: str, armature: Object, name: str = "Chair", off: float = OFF) -> Object:
    """Pose an armature on an artist's chair, which has no labels and no tag. Returns the chair."""
    seat = new_object(name, build_mesh(name, chair().mesh, chair().look), scene().collection)
    rig = read_rig(armature)
    pose(rig, posed(verb, rig.character, off))
    return seat


def unlikeness(teacher: Character, taught: Motion, pupil: Character, staged: Motion, heading: float) -> float:
    """The mean angle in degrees between the trunks and limbs of two poses, or of one and the other's mirror image.

    The teacher's chair faces -Y and the pupil's has this heading, so sitting the wrong way round counts.
    """

    def bones(character: Character, motion: Motion, ends: Ints) -> Floats:
        positions = motion.joints(character.skeleton)[0][0]
        return unit(positions[ends] - positions[joints.PARENTS[ends]])

    theirs, mirrored = bones(pupil, staged, LIMB_ENDS) @ about_z(heading), joints.MIRRORED[LIMB_ENDS]
    ways = bones(teacher, taught, LIMB_ENDS), bones(teacher, taught, mirrored) * (-1, 1, 1)
    return min(float(np.degrees(np.arccos(dot(way, theirs).clip(-1, 1))).mean()) for way in ways)
