"""The pelvis, spine, neck, head and clavicles.

Every skeleton puts its spine and neck points somewhere else, so the trunk follows only the hips and the shoulders, and
a head point counts only by how far it moves from where it is when the person stands.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, dot, unit
from ..joints import INDEX, named
from ..rotations import between
from ..skeleton import Skeleton
from .frames import Frames
from .measures import (
    ENOUGH_FRAMES,
    LEFT,
    UP,
    Points,
    across,
    direction_or,
    first_of,
    middle,
    standing,
    trunk_line,
    usual,
)
from .turns import about_x, applied, in_standard_axes, limited, part_of, ramp, relative, upright_frame, within

SPINE = ("spine_01", "spine_02", "spine_03")
# How far skeletons differ in the line from hips to shoulders of someone standing straight, by tracking noise in metres.
FALSE_LEAN = ((0.0, 0.015), np.radians((6, 13)))
FREE_HIP_BEND = np.radians(25)  # thighs lift this far before the pelvis rolls back with them
LUMBAR_SHARE = 0.3  # of the rest of that lift, which the spine takes: about 20 degrees when seated
NOSE_DROP, EYE_RISE = np.radians(12), np.radians(8)  # from the ears, in a level head
CLAVICLE_NOISE = 0.008  # metres of tracking noise at which a shoulder's movement is half believed
_PAIRS = ("clavicle", "calf", "ear", "eye", "foot", "lowerarm", "hand")


def trunk(frames: Frames, skeleton: Skeleton) -> dict[str, Floats]:
    """The pelvis's world rotation and the spine's local ones."""
    points, count = frames.points, len(frames.present)
    hip_line = direction_or(across(points, "thigh", "upperarm", *_PAIRS), LEFT, count)
    shoulder_line = direction_or(across(points, "upperarm"), hip_line, count)
    own_line = _hips_to_shoulders(skeleton, np.eye(3))
    line = _true_line(frames, hip_line, own_line)
    lean = about_x(np.arctan2(own_line[1], own_line[2]))
    pelvis, chest = (_tilted(line, left) @ lean for left in (hip_line, shoulder_line))
    if "pelvis" in frames.turns and "spine_03" in frames.turns:
        pelvis, chest = _rigged(frames, "pelvis", pelvis), _rigged(frames, "spine_03", chest)
    else:
        pelvis = pelvis @ about_x(-_lumbar_bend(points, pelvis))
    bend = part_of(relative(pelvis, chest), 1 / len(SPINE))
    bend = bend if frames.turns else limited(bend, SPINE[0])
    pelvis = between(applied(pelvis, _hips_to_shoulders(skeleton, bend)), line) @ pelvis
    return {"pelvis": pelvis} | dict.fromkeys(SPINE, bend)


def _rigged(frames: Frames, name: str, estimate: Floats) -> Floats:
    """A trunk bone's own rotations, less the tilt that it has when the person stands: a rig's spine is curved."""
    turns, stands = in_standard_axes(frames.turns[name], estimate), standing(frames.points) & frames.present
    if stands.sum() < ENOUGH_FRAMES:
        return turns
    _, back, up = usual(within(turns, estimate[..., 2]), stands)
    return turns @ about_x(np.arctan2(-back, up))


def _hips_to_shoulders(skeleton: Skeleton, bend: Floats) -> Floats:
    """In the pelvis's axes, when each joint of the spine turns by `bend`."""
    offsets = {name: skeleton.offsets[joint] for name, joint in INDEX.items()}
    line = skeleton.offsets[named("clavicle", "upperarm")].sum(axis=0) / 2
    for name in reversed(SPINE):
        line = offsets[name] + applied(bend, line)
    return np.asarray(line - (offsets["thigh_l"] + offsets["thigh_r"]) / 2)


def _true_line(frames: Frames, left: Floats, own_line: Floats) -> Floats:
    """The direction from hips to shoulders, less the lean that the source's skeleton has even when standing."""
    line, level = trunk_line(frames.points), upright_frame(UP, left)
    if line is None:
        return applied(level, own_line)
    stands = standing(frames.points) & frames.present
    if stands.sum() < ENOUGH_FRAMES:
        return line
    # The mean: a tracker may lean people one way as they come and the other as they go, and a median picks a side.
    _, back, up = unit(within(level, line))[stands].mean(axis=0)
    false_lean = np.arctan2(own_line[1], own_line[2]) - np.arctan2(back, up)
    most = np.interp(frames.noise, *FALSE_LEAN)
    return applied(upright_frame(line, left) @ about_x(-np.clip(false_lean, -most, most)), UP)


def _tilted(line: Floats, left: Floats) -> Floats:
    """A frame half-way between one along the trunk and one square to the line of the hips or shoulders."""
    line = unit(line)
    return upright_frame(line - left * dot(line, left)[:, None] / 2, left)


def _lumbar_bend(points: Points, frame: Floats) -> Floats:
    """Positions do not show the pelvis's tilt. People round their lower back as their thighs near their chest."""
    knees, hips = middle(points, "calf"), middle(points, "thigh")
    if knees is None or hips is None:  # unseen legs stay under the body
        return np.asarray(np.arctan2(frame[:, 2, 1], frame[:, 2, 2]) * 1.5)
    _, back, up = within(frame, knees - hips).T
    lift = np.arctan2(-back, -up)
    return np.asarray(LUMBAR_SHARE * np.maximum(lift - FREE_HIP_BEND, 0))


def neck(frames: Frames, chest: Floats) -> dict[str, Floats]:
    """Local rotations of the neck and the head, which share the head's turn; none if it was not tracked."""
    if "head" in frames.turns:
        head: Floats | None = in_standard_axes(frames.turns["head"], _along_head_bone(frames, chest))
    else:
        head = first_of(_face(frames.points), _nodded(frames, chest))
    if head is None:
        return {}
    half = part_of(relative(chest, head), 0.5)
    return {name: half if frames.turns else limited(half, name) for name in ("neck_01", "head")}


def _along_head_bone(frames: Frames, chest: Floats) -> Floats:
    if "crown" not in frames.points:
        return chest
    crown = frames.points["crown"] - frames.points["head"]
    return upright_frame(crown, chest[..., 0]) if dot(crown, chest[..., 2]).mean() > 0 else chest


def _face(points: Points) -> Floats | None:
    left, ears, eyes = across(points, "ear"), middle(points, "ear"), middle(points, "eye")
    front = first_of(points.get("nose"), eyes)
    if left is None or ears is None or front is None:
        return None
    return upright_frame(np.cross(front - ears, left), left) @ about_x(-NOSE_DROP if "nose" in points else EYE_RISE)


def _nodded(frames: Frames, chest: Floats) -> Floats | None:
    """From one point on the head, which cannot show a turn to the side."""
    points = frames.points
    top = first_of(*map(points.get, ("crown", "head", "nose")), middle(points, "ear"), middle(points, "eye"))
    base = first_of(middle(points, "upperarm"), points.get("spine_03"))
    if top is None or base is None:
        return None
    line = unit(top - base)
    level = upright_frame(UP, chest[..., 0])
    stands = standing(points) & frames.present
    neutral = usual(within(level if stands.sum() >= ENOUGH_FRAMES else chest, line), stands, frames.present)
    nodded: Floats = between(applied(chest, neutral * (0, 1, 1)), line) @ chest
    return nodded


def clavicle(frames: Frames, skeleton: Skeleton, chest: Floats, side: str) -> dict[str, Floats]:
    """From how far the shoulder is from where it is while the arm hangs."""
    points, name = frames.points, f"upperarm_{side}"
    base = first_of(points.get(f"clavicle_{side}"), points.get("spine_03"))
    if base is None or name not in points:
        return {}
    shoulder = within(chest, points[name] - base)
    arm = unit(within(chest, points.get(f"lowerarm_{side}", base) - points[name]))
    hangs = frames.present & (ramp(arm[:, 2], -0.7, -0.9) > 0.5)
    shift = (shoulder - usual(shoulder, hangs, frames.present)) / (1 + (frames.noise / CLAVICLE_NOISE) ** 2)
    bone = skeleton.offsets[INDEX[name]]
    return {f"clavicle_{side}": limited(between(bone, bone + shift * (0, 1, 1)), f"clavicle_{side}")}
