"""The gestures of a reel, laid over its joined motion at the scene's frame rate."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..geometry.mesh import Mesh
from ..geometry.room import Placed
from ..geometry.transforms import to_world
from ..gestures.layering import layered
from ..gestures.places import Setting, Thing
from ..gestures.schema import Schema
from ..gestures.trunk import EYES, Gaze
from ..locomotion.clip import FPS
from ..locomotion.joining import cut
from ..pigraphs.spots import middle_of
from ..settling.limbs import ARMS, closed
from ..settling.poses import HEAD
from ..settling.waiting import AT_THE_HEAD
from .casting import Carried

SPARE = round(2 * FPS)  # frames by which a gesture may outlast what was planned from one pose
Bodies = Mapping[str, tuple[Character, Motion]]  # by actor


class Layer(NamedTuple):
    name: str  # of the gesture that it is, or is part of
    schema: Schema
    first: int  # a frame at FPS
    last: int  # about where it ends
    hand: str | None
    setting: Setting
    sights: Mapping[str, Placed | Carried]


class Overlaid(NamedTuple):
    motion: Motion
    gazes: list[tuple[int, Gaze]]  # each with its first frame; a later one outranks an earlier
    notes: list[str]


def things_of(sights: Mapping[str, Placed | Carried], bodies: Bodies) -> dict[str, Thing]:
    things = {}
    for name, sight in sights.items():
        if isinstance(sight, Placed):
            mesh = sight.part.mesh
            things[name] = Thing(middle_of(sight), Mesh(to_world(sight.transform, mesh.vertices), mesh.faces))
        else:
            things[name] = Thing(_path(*bodies[sight.actor], sight.joint))
    return things


def overlaid(actor: str, layers: Sequence[Layer], bodies: Bodies) -> Overlaid:
    """`bodies` are everyone's motions without gestures."""
    character, motion = bodies[actor]
    motion, gazes, notes = replace(motion, rotations=motion.rotations.copy()), [], []
    for layer in layers:
        first, last = (round(frame * motion.fps / FPS) for frame in (layer.first, layer.last + SPARE))
        span = slice(first, last)
        base, seen = cut(motion, span), {name: (who, cut(own, span)) for name, (who, own) in bodies.items()}
        setting = replace(layer.setting, things=things_of(layer.sights, seen))
        made = layered(layer.schema, character, base, setting, 0, layer.hand)
        after = _with_the_head(character, base, cut(made.motion, slice(len(base))), made.frames, setting.holding)
        motion.rotations[span] = after.rotations
        gazes.append((first + made.frames.start, Gaze(*(each[: len(base) - made.frames.start] for each in made.gaze))))
        notes += [f"{actor}'s {layer.name!r}: {note}" for note in made.notes]
    return Overlaid(motion, gazes, notes)


def _with_the_head(
    character: Character, before: Motion, after: Motion, frames: range, sides: Collection[str]
) -> Motion:
    """A hand that holds a phone to the ear, or a cup to the lips, goes with the head as that turns."""
    span, skeleton, rotations = slice(frames.start, frames.stop), character.skeleton, after.rotations.copy()
    for arm in (arm for arm in ARMS if arm.side in sides):
        (places, turns), body = (cut(each, span).joints(skeleton) for each in (before, after))
        offsets, move = places[:, arm.end] - places[:, HEAD], body[1][:, HEAD] @ turns[:, HEAD].swapaxes(1, 2)
        if np.linalg.norm(offsets, axis=1).max() < AT_THE_HEAD:
            ends = body[0][:, HEAD] + dot(move, offsets[:, None]), move @ turns[:, arm.end]
            angles = closed(skeleton, arm, body, to_angles(rotations[span, arm.chain]), *ends)
            rotations[span, arm.chain] = to_quaternions(from_angles(angles))
    return replace(after, rotations=rotations)


def _path(character: Character, motion: Motion, joint: str) -> Floats:
    """(T, 3): of the face, or of the far end of any other bone."""
    number, bones = joints.INDEX[joint], character.skeleton.bones
    positions, turns = (each[:, number] for each in motion.joints(character.skeleton))
    return np.asarray(positions + turns @ (np.linalg.norm(bones[number]) * EYES if joint == "head" else bones[number]))
