"""From how bones are to move, to the transforms that Blender keeps for them, for all frames at once.

A move (T, 4, 4) takes a bone from its rest to its pose in the armature's space. A basis is what is keyed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, dot, unit
from ...learning.body.rotations import between, from_vectors
from ..scene import bones_of, pose_bones
from .rigify import ROOT, TORSO, Controls, Limb, both_copies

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
        hinged = _hinged(rests, moves[:, list(limb.joints[:3])])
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


def _hinged(rests: list[Floats], moves: Floats) -> Floats:
    """The move of a limb's upper bone, rolled so that the lower one bends about the axis that IK gives it."""
    top, middle, end = (_moved(moves[:, number], rest) for number, rest in enumerate(rests))
    along, axis = unit(middle - top), moves[:, 0, :3, :3] @ unit(np.cross(rests[1] - rests[0], rests[2] - rests[1]))
    wanted = np.cross(along, unit(end - middle))
    wanted = wanted * np.where(dot(wanted, axis) < 0, -1, 1)[:, None] + STRAIGHT * axis
    roll = np.arctan2(dot(np.cross(axis, wanted), along), dot(axis, wanted))
    return _about(top, from_vectors(along * roll[:, None])) @ moves[:, 0]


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
