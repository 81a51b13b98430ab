"""An armature and its meshes as a Character."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from ...learning.body.builtin import builtin
from ...learning.body.character import Character, Skin
from ...learning.body.joints import INDEX, PARENTS
from ...learning.body.limits import HUMAN_LIMITS
from ...learning.body.rotations import hanging_frame
from ...learning.body.skeleton import Skeleton
from ...learning.errors import PiGraphError
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.room import PERSON
from ...learning.geometry.transforms import to_world
from .. import tags
from ..reading.shapes import world_matrix
from ..scene import armature_data, bones_of, in_metres
from .bone_maps import check_complete, mapped_bones
from .known_bodies import SAME, as_built, as_read_before
from .people import is_built_in
from .posing import Rig
from .rest_pose import filled_skeleton
from .rigify import is_metarig
from .skins import read_skin

HEIGHTS = (0.4, 3.5)  # metres, from a baby to a giant: outside them the units are wrong
UNEVEN = 1.01  # the ratio of an armature's greatest scale to its least, past which turning a bone would stretch it
UPRIGHT = np.cos(np.radians(20))  # a rest pose this near an axis of its armature stands along that axis
BACKWARDS = 0.5  # the share of a foot's length by which it points behind, where left and right are mixed up
REFERENCE = "man"  # the built-in body that lends its proportions to what a rig lacks


def is_person(armature: Object) -> bool:
    if armature.get(tags.CATEGORY):
        return bool(armature[tags.CATEGORY] == PERSON)
    try:
        joint_bones(armature)
    except PiGraphError:
        return False
    return not is_metarig(armature) or bool(armature.children)


def joint_bones(armature: Object) -> tuple[str | None, ...]:
    """The armature's bone for each standard joint."""
    bones = mapped_bones(armature)
    check_complete(armature, bones)
    return tuple(bones.values())


def read_rig(armature: Object) -> Rig:
    """An armature that moves no mesh is given the skin of a built-in body."""
    bones = joint_bones(armature)
    if bones == joints.NAMES and (body := as_built(armature)) and abs(_scale(armature) - 1) < SAME:
        return Rig(armature, Character(body.name, body.skeleton, body.skin), np.eye(4))
    rest = [bones_of(armature)[name] if name else None for name in bones]
    heads = np.array([bone.head_local if bone else (np.nan,) * 3 for bone in rest], float)
    skin = read_skin(armature, bones)
    to_character = np.diag([_scale(armature)] * 3 + [1.0])
    if is_built_in(armature) and all(bones):
        tails = np.array([bone.tail_local for bone in rest if bone], float)
        skeleton = Skeleton(to_world(to_character, heads), to_world(to_character, tails))
    else:
        to_character = _standing_up(heads, skin, to_character)
        skeleton = filled_skeleton(to_world(to_character, heads), builtin(REFERENCE).skeleton)
        if (unit(skeleton.heads[joints.named("ball")] - skeleton.heads[joints.named("foot")])[:, 1] > BACKWARDS).all():
            raise PiGraphError(f"{armature.name!r} has its feet backwards. Swap left and right in its bone map.")
    if skin:
        skin = replace(skin, mesh=Mesh(to_world(to_character, skin.mesh.vertices), skin.mesh.faces))
    # A joint with no bone cannot turn.
    limits = HUMAN_LIMITS * np.array([name is not None for name in bones])[:, None, None]
    name = str(armature_data(armature).get(tags.BODY, armature.name))
    character = Character(name, *as_read_before(skeleton, skin or _borrowed_skin(skeleton)), bones, limits)
    if not HEIGHTS[0] <= character.height <= HEIGHTS[1]:
        raise PiGraphError(f"{armature.name!r} is {character.height:.3g} m tall. Scale it to the size of a person.")
    return Rig(armature, character, to_character)


def _scale(armature: Object) -> float:
    """Metres in a unit of the armature's space."""
    linear = in_metres(world_matrix(armature))[:3, :3]
    scales = np.linalg.svd(linear, compute_uv=False)
    if np.linalg.det(linear) <= 0 or scales[0] > UNEVEN * scales[-1]:
        raise PiGraphError(f"{armature.name!r} has a negative or uneven scale. Apply its scale first.")
    return float(scales.mean())


def _standing_up(heads: Floats, skin: Skin | None, scaling: Floats) -> Floats:
    """(4, 4): what stands a rest pose upright on the origin, facing -Y, whichever way its armature has it."""
    feet, shoulders = (heads[joints.named(name)].mean(axis=0) for name in ("foot", "upperarm"))
    up = unit(shoulders - feet)
    if np.abs(up).max() > UPRIGHT:
        up = np.sign(up) * (np.abs(up) == np.abs(up).max())
    left = sum(heads[INDEX[f"{name}_l"]] - heads[INDEX[f"{name}_r"]] for name in ("thigh", "upperarm"))
    transform = scaling.copy()
    transform[:3, :3] = scaling[:3, :3] @ hanging_frame(-up, np.cross(left, up)).T
    upright = to_world(transform, heads)
    if skin:
        soles = to_world(transform, skin.mesh.vertices)[:, 2].min()
    else:
        reference, ankle = builtin(REFERENCE).skeleton, INDEX["foot_l"]
        leg = np.linalg.norm(upright[ankle] - upright[PARENTS[PARENTS[ankle]]])
        soles = upright[ankle, 2] - reference.heads[ankle, 2] * leg / reference.leg_length
    transform[:3, 3] = -upright[0, 0], -upright[0, 1], -soles
    return transform


def _borrowed_skin(skeleton: Skeleton) -> Skin:
    lender = builtin(REFERENCE)
    lender = lender.scaled(skeleton.leg_length / lender.skeleton.leg_length)
    return replace(lender.skin, mesh=lender.surface(skeleton.heads, skeleton.bind))
