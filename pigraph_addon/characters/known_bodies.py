"""Tells a body that has been met before, so that its weights are not read and its probes not fitted again."""

from __future__ import annotations

from collections import deque
from functools import lru_cache

import numpy as np
from bpy.types import Object
from scipy.sparse import csr_matrix

from ...learning.arrays import Floats, Ints
from ...learning.body import joints
from ...learning.body.builtin import BODIES, builtin
from ...learning.body.character import Character, Skin, blend_matrix
from ...learning.body.skeleton import Skeleton
from .. import tags
from ..reading.shapes import is_switched_on, shape_of, world_matrix
from ..scene import armature_data, bones_of, pose_bones, values
from .people import influences
from .skins import worn_by

SAME = 2e-5  # metres: single precision, some metres from the origin
TURNED, TELLING = 0.01, 0.6  # radians by which a bone must have turned on its parent, and the share that must have
_READ_LAST = deque[tuple[Skeleton, Skin]](maxlen=4)


def as_built(armature: Object) -> Character | None:
    """The built-in body, if the armature has its bones and shows just the surface that its weights would give.

    Blender hands over weights one at a time, but a posed surface whole. Any change to the mesh, the weights or the
    modifiers shows in that, as long as the person is well away from the rest pose.
    """
    name, worn = armature_data(armature).get(tags.BODY), worn_by(armature)
    if not isinstance(name, str) or name not in BODIES or len(worn) != 1 or not is_switched_on(worn[0]):
        return None
    body = builtin(name)
    if (moves := _moves(armature, body)) is None:
        return None
    shown = shape_of(worn[0]).moved(np.linalg.pinv(world_matrix(armature)) @ world_matrix(worn[0]))
    if len(shown.vertices) != len(body.skin.weights) or not np.array_equal(shown.faces, body.skin.mesh.faces):
        return None
    expected = _blend(body) @ moves[:, :3].swapaxes(1, 2).reshape(-1, 3)
    return body if np.abs(shown.vertices - expected).max() < SAME else None


def as_read_before(skeleton: Skeleton, skin: Skin) -> tuple[Skeleton, Skin]:
    """The equal pair of one of the last few rigs, for which what is derived from a body is still kept; or these."""
    for known in _READ_LAST:
        if all(map(np.array_equal, _arrays(*known), _arrays(skeleton, skin))):
            return known
    _READ_LAST.appendleft((skeleton, skin))
    return skeleton, skin


def _arrays(skeleton: Skeleton, skin: Skin) -> tuple[Floats | Ints, ...]:
    return skeleton.heads, skeleton.tails, skin.mesh.vertices, skin.mesh.faces, skin.joints, skin.weights


def _moves(armature: Object, body: Character) -> Floats | None:
    """(B, 4, 4): each bone from its rest to its pose. None if they are not the body's, or have hardly moved."""
    names, rest, posed = influences(body.skin, body.eyes)[0], bones_of(armature), pose_bones(armature)
    if len(rest) != len(names) or not all(name in rest for name in names):
        return None
    order = [rest.find(name) for name in names]
    ends = [values(rest, end, 3)[order[: joints.COUNT]] for end in ("head_local", "tail_local")]
    if np.abs(np.subtract(ends, [body.skeleton.heads, body.skeleton.tails])).max() > SAME:
        return None
    before = values(rest, "matrix_local", 16)[order]
    after = values(posed, "matrix", 16)[[posed.find(name) for name in names]]
    before, after = (each.astype(float).reshape(-1, 4, 4).swapaxes(1, 2) for each in (before, after))
    moves: Floats = after @ np.linalg.inv(before)
    bends = np.abs(moves[1 : joints.COUNT] - moves[joints.PARENTS[1:]])[:, :3, :3].max(axis=(1, 2))
    return moves if (bends > TURNED).mean() > TELLING else None


@lru_cache(maxsize=len(BODIES))
def _blend(body: Character) -> csr_matrix:
    names, carriers, weights = influences(body.skin, body.eyes)
    return blend_matrix(body.skin.mesh.vertices, carriers, weights, len(names))
