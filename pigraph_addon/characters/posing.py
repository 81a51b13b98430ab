"""A Motion put on an armature, be it built in or an artist's."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from scipy.spatial.transform import Rotation

from ...learning.arrays import Floats, unit
from ...learning.body.character import Character
from ...learning.body.motion import Motion
from ...learning.body.rotations import from_quaternions, to_quaternions
from ...learning.errors import PiGraphError
from ...learning.geometry.transforms import upright
from ..reading.shapes import world_matrix
from ..scene import bones_of, frame_rate, in_metres, pose_bones, scene, values
from ..writing.keys import LINEAR, curves_of, is_animated, rotation_channel, set_values, write_action
from .bases import control_bases, plain_bases
from .bone_maps import companions
from .rigify import Controls, both_copies, controls_of, is_rigify, switches_of

AT_ONCE = 2000  # frames whose matrices are held together; each frame takes some 30 kB
MOST_MISS = 0.02  # metres between a posed bone and its joint: as deep as a body may sink into a seat
_CHANNELS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


@dataclass(frozen=True, eq=False)
class Rig:
    """An armature, and the Character that it is."""

    armature: Object
    character: Character
    to_character: Floats  # (4, 4): from the armature's space to the Character's at rest

    @property
    def hips(self) -> str:
        """The pelvis's bone, which every rig has."""
        return str(self.character.bones[0])

    @cached_property
    def controls(self) -> Controls | None:
        """Of a Rigify rig. Any other is keyed on the bones of its joints."""
        return controls_of(self.armature, self.character.bones) if is_rigify(self.armature) else None

    @cached_property
    def joints_by_bone(self) -> dict[str, int]:
        """Each bone that is a standard joint. A Rigify rig has several for one, and a prop may hang on any."""
        own = {name: joint for joint, name in enumerate(self.character.bones) if name}
        if self.controls is None:
            return own
        ends = {name: joint for limb in self.controls.limbs for name, joint in limb.ends.items()}
        return self.controls.forward | ends | both_copies(own)


def standing_place(motion: Motion, floor: float) -> Floats:
    """(4, 4): on the floor under the pelvis of the first frame, turned to its heading."""
    w, _, _, z = motion.rotations[0, 0]
    return upright(np.array([*motion.root[0, :2], floor]), 2 * float(np.arctan2(z, w)))


def rest_matrices(rig: Rig) -> Floats:
    """(J, 4, 4): from each standard joint's bone to the Character at rest. The identity where the rig has none."""
    bones = bones_of(rig.armature)
    rests = rig.to_character @ values(bones, "matrix_local", 16).reshape(-1, 4, 4).swapaxes(1, 2)
    return np.array([rests[bones.find(name)] if name else np.eye(4) for name in rig.character.bones])


def bone_matrices(rig: Rig) -> Floats:
    """(J, 4, 4): each standard joint's bone in the world as Blender now has it, in metres; the hips' if it has none."""
    evaluated = rig.armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
    bones, names = pose_bones(evaluated), rig.character.bones
    matrices = values(bones, "matrix", 16).reshape(-1, 4, 4).swapaxes(1, 2)
    posed: Floats = in_metres(world_matrix(rig.armature)) @ matrices[[bones.find(name or rig.hips) for name in names]]
    return posed


@contextmanager
def restored_on_failure(armature: Object) -> Iterator[None]:
    """Put an object's place, pose and action back if the block fails."""
    animation, bones = armature.animation_data, pose_bones(armature) if armature.pose else ()
    action, slot = (animation.action, animation.action_slot) if animation else (None, None)
    saved = [(owner, name, getattr(owner, name)[:]) for owner in (armature, *bones) for name in _CHANNELS]
    switches = {path: armature.path_resolve(path) for path in switches_of(armature)}
    try:
        yield
    except BaseException:
        if animation:
            animation.action = action
            if slot:
                animation.action_slot = slot
        for owner, name, value in saved:
            setattr(owner, name, value)
        for path, switch in switches.items():
            set_values(armature, path, [switch])
        raise


def check_obeyed(rig: Rig, motion: Motion) -> None:
    """Refuse a rig whose bones did not go to the first frame of a motion."""
    wanted = rig.character.skeleton.forward(motion.root[0], from_quaternions(motion.rotations[0]))[0]
    misses = np.linalg.norm(bone_matrices(rig)[:, :3, 3] - wanted, axis=1) * [bool(n) for n in rig.character.bones]
    if misses.max() > MOST_MISS:
        joint = int(np.argmax(misses > MOST_MISS))
        raise PiGraphError(
            f"{rig.armature.name!r} does not follow the pose: bone {rig.character.bones[joint]!r} ends up "
            f"{100 * misses[joint]:.0f} cm away. Mute its constraints and drivers, and turn off Rest Position."
        )


def pose(
    rig: Rig,
    motion: Motion,
    first_frame: float | None = None,
    turns: Mapping[str, Floats] | None = None,
    thin: bool = False,
) -> None:
    """Set a pose, or key a motion from a frame on. The armature object stays where it is.

    A pose on an animated armature is keyed too, or the next change of frame would undo it. `turns` holds the
    rotations (T, 3, 3) from their rest of further bones. With `thin`, keys that make no difference are left out.
    """
    armature, channels = rig.armature, {}
    further = dict(turning_rows(armature, name, each) for name, each in (turns or {}).items())
    for name, transforms in (_transforms(rig, motion) | further).items():
        bone = pose_bones(armature)[name]
        for channel, rows in channels_of(transforms, bone.rotation_mode).items():
            setattr(bone, channel, rows[0])
            channels[bone.path_from_id(channel)] = rows
    for path, switch in switches_of(armature).items():
        set_values(armature, path, [switch])
        channels[path] = np.full((len(motion), 1), switch)
    if len(motion) > 1 or is_animated(armature):
        start = scene().frame_current if first_frame is None else first_frame
        metres = float(np.linalg.norm(in_metres(world_matrix(armature))[:3, :3], axis=0).max()) if thin else None
        write_action(armature, f"{armature.name} (PiGraph)", frames_of(motion, start), channels, metres)


def frames_of(motion: Motion, first: float) -> Floats:
    """(T,): the scene's frames at which a motion's are played."""
    return first + np.arange(len(motion)) * frame_rate() / motion.fps


def turn_bone(armature: Object, name: str, turn: Floats) -> None:
    """Give one more bone of a posed armature a rotation (3, 3) from its rest, keyed if the pose was."""
    keyed, rows = turning_rows(armature, name, turn[None])
    bone = pose_bones(armature)[keyed]
    channel = rotation_channel(bone.rotation_mode) if keyed == name else "location"
    setattr(bone, channel, channels_of(rows, bone.rotation_mode)[channel][0])
    if is_animated(armature):
        bone.keyframe_insert(channel, frame=scene().frame_current, group=keyed)
        for curve in curves_of(armature):
            if curve.data_path == bone.path_from_id(channel):
                curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(curve.keyframe_points))


def tracked_by(armature: Object, name: str) -> str | None:
    """The control that a bone points at, as an eye of a Rigify rig does."""
    constraints: list[Any] = list(pose_bones(armature)[name].constraints)
    aims = [each for each in constraints if each.type in ("DAMPED_TRACK", "TRACK_TO") and each.target == armature]
    return next((each.subtarget for each in aims if each.enabled and each.subtarget in pose_bones(armature)), None)


def turning_rows(armature: Object, name: str, turns: Floats) -> tuple[str, Floats]:
    """The bone to key, and its locations and quaternions (T, 7), for a bone to turn by (T, 3, 3) from its rest."""
    if (target := tracked_by(armature, name)) is None:
        return name, np.c_[np.zeros((len(turns), 3)), to_quaternions(turns)]
    own, other = (np.array(pose_bones(armature)[each].bone.matrix_local, float) for each in (name, target))
    offset = other[:3, 3] - own[:3, 3]
    shifts = (own[:3, :3] @ turns @ own[:3, :3].T @ offset - offset) @ other[:3, :3]
    return target, np.c_[shifts, np.tile((1.0, 0, 0, 0), (len(turns), 1))]


def _transforms(rig: Rig, motion: Motion) -> dict[str, Floats]:
    """By bone, (T, 7): its location and its quaternion."""
    pieces: list[Floats] = []
    world = in_metres(world_matrix(rig.armature))
    soles = (world @ np.linalg.inv(rig.to_character))[2, 3]
    root = np.linalg.inv(world) @ standing_place(motion, soles) @ rig.to_character
    for start in range(0, len(motion), AT_ONCE):
        some = Motion(motion.root[start : start + AT_ONCE], motion.rotations[start : start + AT_ONCE])
        by_bone = bases_of(rig, some, world, np.broadcast_to(root, (len(some), 4, 4)))
        bases = np.array(list(by_bone.values()))
        pieces.append(np.concatenate([bases[..., :3, 3], to_quaternions(bases[..., :3, :3])], axis=-1))
    return dict(zip(by_bone, np.concatenate(pieces, axis=1), strict=True))


def bases_of(rig: Rig, motion: Motion, world: Floats, root: Floats) -> dict[str, Floats]:
    """By bone that is keyed, its transforms (T, 4, 4) from its rest.

    `world` is where the armature is, in metres, and `root` (T, 4, 4) how its topmost bone has moved in it.
    """
    skeleton, names = rig.character.skeleton, rig.character.bones
    positions, turns = motion.joints(skeleton)
    moves = np.tile(np.eye(4), (*positions.shape[:2], 1, 1))
    moves[..., :3, :3] = turns @ skeleton.bind.swapaxes(1, 2)
    moves[..., :3, 3] = positions - np.einsum("tjab,jb->tja", moves[..., :3, :3], skeleton.heads)
    moves = np.linalg.inv(world)[..., None, :, :] @ moves @ rig.to_character
    if rig.controls:
        return control_bases(rig.armature, rig.controls, names, moves, root)
    own = {name: joint for joint, name in enumerate(names) if name} | companions(rig.armature, names)
    by_bone, hips = {name: moves[:, joint] for name, joint in own.items()}, pose_bones(rig.armature)[rig.hips]
    if hips.parent:
        # The root goes along, since other bones hang from it, and hips that are connected to it cannot move alone.
        by_bone[hips.parent_recursive[-1].name] = moves[:, 0] if hips.bone.use_connect else root
    return plain_bases(rig.armature, by_bone)


def channels_of(rows: Floats, mode: str) -> dict[str, Floats]:
    """Location, scale, and the rotation in the bone's own mode, with no jump between frames."""
    quaternions = rows[:, 3:]
    channels = {"location": rows[:, :3].round(6), "scale": np.ones((len(rows), 3))}
    if mode == "QUATERNION" and len(rows) == 1:
        return channels | {"rotation_quaternion": quaternions}
    if mode == "QUATERNION":
        flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1, 1)
        return channels | {"rotation_quaternion": quaternions * np.r_[1, np.cumprod(flips)][:, None]}
    turns = Rotation.from_quat(quaternions, scalar_first=True)
    if mode == "AXIS_ANGLE":
        vectors = turns.as_rotvec()
        return channels | {"rotation_axis_angle": np.c_[np.linalg.norm(vectors, axis=1), unit(vectors)]}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # in gimbal lock the angles are not unique, but still right
        angles = turns.as_euler(mode.lower())
    return channels | {"rotation_euler": np.unwrap(angles[:, np.argsort(list(mode))], axis=0)}
