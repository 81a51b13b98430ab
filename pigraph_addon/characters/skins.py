"""The meshes that an armature moves, as the Skin of a Character."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np
from bpy.types import ArmatureModifier, Object

from ...learning.arrays import Floats
from ...learning.body import joints
from ...learning.body.character import Skin
from ...learning.geometry.mesh import Mesh, joined
from .. import tags
from ..reading.nouns import HANDY, noun_in
from ..reading.shapes import evaluated_mesh, shape_of, world_matrix
from ..scene import armature_data, bones_of, scene, view_layer
from .bases import carriers
from .bone_maps import companions
from .rigify import both_copies, is_rigify


def armature_of(source: Object) -> Object | None:
    """The armature that deforms an object, or carries it."""
    for modifier in source.modifiers:
        if isinstance(modifier, ArmatureModifier) and modifier.object:
            return modifier.object
    return source.parent if source.parent and source.parent.type == "ARMATURE" else None


def is_prop(source: Object) -> bool:
    """Whether something on an armature is a thing in its own right, rather than the person or what they wear."""
    return tags.has(source, tags.CATEGORY) or (source.parent_type == "BONE" and noun_in(source.name) in HANDY)


def worn_by(armature: Object) -> list[Object]:
    """The shown meshes that it moves; the hidden ones if none is shown."""
    worn = [o for o in scene().objects if o.type == "MESH" and not is_prop(o) and armature_of(o) == armature]
    return [source for source in worn if source.visible_get() and not source.hide_render] or worn


def read_skin(armature: Object, bones: tuple[str | None, ...]) -> Skin | None:
    """What it wears at rest, in the armature's space. None if it moves no mesh."""
    joint_of = carrying_joints(armature, bones)
    meshes, shares = [], []
    with _at_rest(armature):
        to_armature = np.linalg.inv(world_matrix(armature))
        for source in sorted(worn_by(armature), key=lambda source: source.name_full):
            mesh, weights = shape_of(source).moved(to_armature @ world_matrix(source)), _weights(source, joint_of)
            carried = weights.any(axis=1)
            faces = (np.cumsum(carried) - 1)[mesh.faces[carried[mesh.faces].all(axis=1)]]
            meshes.append(Mesh(mesh.vertices[carried], faces))
            shares.append(weights[carried])
    if not any(len(mesh.faces) for mesh in meshes):
        return None
    weights = np.concatenate(shares)
    strongest = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    kept = np.take_along_axis(weights, strongest, axis=1).astype(float)
    return Skin(joined(meshes), strongest, kept / kept.sum(axis=1, keepdims=True))


def carrying_joints(armature: Object, bones: Sequence[str | None]) -> dict[str, int]:
    """For each bone, the standard joint that is or carries it. The pelvis stands for what is above it."""
    own = companions(armature, bones) | {name: joint for joint, name in enumerate(bones) if name}
    if is_rigify(armature):
        own = both_copies(own)
    return {
        bone.name: next((own[name] for name in chain([bone.name], carriers(armature, bone.name)) if name in own), 0)
        for bone in bones_of(armature)
    }


def _weights(source: Object, joint_of: dict[str, int]) -> Floats:
    """(V, J), not normalised."""
    data = evaluated_mesh(source)
    weights = np.zeros((len(data.vertices), joints.COUNT), np.float32)
    if source.parent_type == "BONE" and source.parent_bone in joint_of:
        weights[:, joint_of[source.parent_bone]] = 1
        return weights
    of_group = {group.index: joint_of[group.name] for group in source.vertex_groups if group.name in joint_of}
    groups = [vertex.groups for vertex in data.vertices]
    table = np.array([number for own in groups for each in own for number in (each.group, each.weight)]).reshape(-1, 2)
    owners = np.array([of_group.get(group, -1) for group in range(int(table[:, 0].max(initial=0)) + 1)])
    owners, vertices = owners[table[:, 0].astype(int)], np.repeat(np.arange(len(groups)), list(map(len, groups)))
    np.add.at(
        weights.ravel(), (vertices * joints.COUNT + owners)[owners >= 0], table[owners >= 0, 1].astype(np.float32)
    )
    return weights


@contextmanager
def _at_rest(armature: Object) -> Iterator[None]:
    position = armature_data(armature).pose_position
    armature_data(armature).pose_position = "REST"
    masks: list[Any] = [
        m for child in armature.children if (m := child.modifiers.get(tags.HANDS_ONLY)) and m.show_viewport
    ]
    for mask in masks:
        mask.show_viewport = False
    try:
        view_layer().update()
        yield
    finally:
        armature_data(armature).pose_position = position
        for mask in masks:
            mask.show_viewport = True
        view_layer().update()
