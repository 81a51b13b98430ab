"""From how bones are to move, to the transforms that Blender keeps for them, for all frames at once.

A move (T, 4, 4) takes a bone from its rest to its pose in the armature's space. A basis is what is keyed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ..learning.arrays import Floats, dot, unit
from ..learning.body.rotations import between, from_vectors
from .rigify import ROOT, TORSO, Controls, Limb, both_copies
from .scene import bones_of, pose_bones

STRAIGHT = 0.02  # the sine of a bend below which a limb does not show which way it bends


def plain_bases(armature: Object, moves: Mapping[str, Floats]) -> dict[str, Floats]:
    """For these bones and all above them, which stay at rest."""
    above = dict.fromkeys(each.name for name in moves for each in bones_of(armature)[name].parent_recursive)
    return _at_rest(above, moves) | _bases(armature, moves, moves)


def control_bases(
    armature: Object, controls: Controls, bones: Sequence[str | None], moves: Floats, root: Floats
) -> dict[str, Floats]:
    """For a Rigify rig's controls, from the moves (T, J, 4, 4) of the standard joints and the root's."""
    own = both_copies({name: joint for joint, name in enumerate(bones) if name})
    known = {name: moves[:, joint] for name, joint in own.items()}
    keyed = {name: moves[:, joint] for name, joint in controls.forward.items()}
    keyed |= {ROOT: root} if ROOT in bones_of(armature) else {}
    # The torso turns with the hips and carries the pivot, so that the spine's controls only turn.
    pivot, keyed[TORSO] = _head(armature, controls.pivot[0]), moves[:, 0].copy()
    keyed[TORSO][:, :3, 3] += _moved(moves[:, controls.pivot[1]], pivot) - _moved(moves[:, 0], pivot)
    for limb in controls.limbs:
        rests = [_head(armature, str(bones[joint])) for joint in limb.joints[:3]]
        hinged = _hinged(rests, moves[:, list(limb.joints[:3])], _hinge(armature, limb, rests))
        keyed |= {name: moves[:, joint] for name, joint in limb.ends.items()}
        keyed |= {name: hinged for name in (limb.upper, limb.pole) if name}
        known |= _swung(armature, limb, known | keyed, _moved(moves[:, limb.joints[2]], rests[2]))
    return _at_rest(controls.resting, keyed) | _bases(armature, keyed, known | keyed)


def _bases(armature: Object, names: Iterable[str], moves: Mapping[str, Floats]) -> dict[str, Floats]:
    bases = {}
    for name in names:
        bone = bones_of(armature)[name]
        rest = np.array(bone.matrix_local, float)
        basis = np.linalg.inv(_carried(armature, name, moves) @ rest) @ moves[name] @ rest
        if not bone.use_inherit_rotation:
            basis[:, :3, :3] = (np.linalg.inv(rest) @ moves[name] @ rest)[:, :3, :3]
        if not bone.use_local_location:  # it is then along its parent's axes
            axes = np.array(bone.parent.matrix_local, float)[:3, :3] if bone.parent else np.eye(3)
            basis[:, :3, 3] = basis[:, :3, 3] @ (axes.T @ rest[:3, :3]).T
        bases[name] = basis
    return bases


def _at_rest(names: Iterable[str], moves: Mapping[str, Floats]) -> dict[str, Floats]:
    return dict.fromkeys(names, np.broadcast_to(np.eye(4), next(iter(moves.values())).shape))


def _carried(armature: Object, name: str, moves: Mapping[str, Floats]) -> Floats:
    return next((moves[above] for above in carriers(armature, name) if above in moves), np.eye(4))


def carriers(armature: Object, name: str) -> Iterator[str]:
    """A bone's ancestors, upwards. Rigify's switchable parents are the weighted targets of an Armature constraint."""
    bones: Any = pose_bones(armature.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    for _ in range(len(bones)):
        switched = [each for each in bones[name].constraints if each.type == "ARMATURE"]
        chosen = [each.subtarget for one in switched for each in one.targets if each.weight and each.subtarget in bones]
        if not chosen and not bones[name].parent:
            return
        yield (name := chosen[0] if chosen else bones[name].parent.name)


def _hinged(rests: list[Floats], moves: Floats, hinge: Floats) -> Floats:
    """The move of a limb's upper bone, rolled so that the lower one gets to its end by turning about a hinge (3,)."""
    top, middle, end = (_moved(moves[:, number], rest) for number, rest in enumerate(rests))
    upper, lower = unit(np.diff(rests, axis=0))
    along, onward = unit(middle - top), unit(end - middle)
    hinge = hinge if np.cross(upper, lower) @ hinge >= 0 else -hinge
    # Turned by t, the lower bone is at an angle to the upper whose cosine is fixed + a cos t + b sin t.
    fixed = (upper @ hinge) * (lower @ hinge)
    a, b = upper @ lower - fixed, upper @ np.cross(hinge, lower)
    angles = np.arctan2(b, a) + np.arccos(np.clip((dot(along, onward) - fixed) / np.hypot(a, b), -1, 1))
    bent = np.cross(upper, from_vectors(np.outer(angles, hinge)) @ lower)
    own, straight = np.einsum("tab,tb->ta", moves[:, 0, :3, :3], bent), STRAIGHT * moves[:, 0, :3, :3] @ hinge
    wanted = np.cross(along, onward)
    wanted, own = wanted * np.where(dot(wanted, straight) < 0, -1, 1)[:, None] + straight, own + straight
    roll = np.arctan2(dot(np.cross(own, wanted), along), dot(own, wanted))
    return _about(top, from_vectors(along * roll[:, None])) @ moves[:, 0]


def _hinge(armature: Object, limb: Limb, rests: list[Floats]) -> Floats:
    """The axis that IK leaves a knee or an elbow."""
    for bone in pose_bones(armature)[limb.upper].children if limb.upper else ():
        if len(free := np.flatnonzero([not bone.lock_ik_x, not bone.lock_ik_y, not bone.lock_ik_z])) == 1:
            return np.array(bone.bone.matrix_local, float)[:3, free[0]]
    return unit(np.cross(rests[1] - rests[0], rests[2] - rests[1]))


def _swung(armature: Object, limb: Limb, moves: Mapping[str, Floats], target: Floats) -> dict[str, Floats]:
    """The move of the bone above a limb's upper IK control, which points at the hand or the foot."""
    swing = pose_bones(armature)[limb.upper].parent if limb.upper else None
    if not swing or not any(each.type == "DAMPED_TRACK" for each in swing.constraints):
        return {}
    carried = np.broadcast_to(_carried(armature, swing.name, moves), (len(target), 4, 4))
    head, along = _moved(carried, _head(armature, swing.name)), np.array(swing.bone.matrix_local, float)[:3, 1]
    return {swing.name: _about(head, between(carried[:, :3, :3] @ along, target - head)) @ carried}


def _head(armature: Object, name: str) -> Floats:
    return np.array(bones_of(armature)[name].head_local, float)


def _moved(moves: Floats, point: Floats) -> Floats:
    moved: Floats = moves[:, :3, :3] @ point + moves[:, :3, 3]
    return moved


def _about(centres: Floats, turns: Floats) -> Floats:
    moves = np.tile(np.eye(4), (len(turns), 1, 1))
    moves[:, :3, :3], moves[:, :3, 3] = turns, centres - np.einsum("tab,tb->ta", turns, centres)
    return moves
