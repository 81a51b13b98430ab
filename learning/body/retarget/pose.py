"""The whole body, from the trunk outwards."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...errors import PiGraphError
from ...recording import Capture
from .. import joints
from ..builtin import builtin
from ..character import Character
from ..joints import INDEX, NAMES, PARENTS, SIDES
from ..limits import RELAXED
from ..motion import Motion
from ..rotations import from_angles, to_quaternions
from ..skeleton import Skeleton
from ..track import Space, Track
from .feet import flat_foot, foot
from .frames import Frames, even_frames
from .hands import fingers, hand
from .limbs import ARM, LEG, limb, out_of_reach
from .measures import Points, spans, stature, trunk_line
from .space import USUAL_STATURE, floor_under, in_world
from .trunk import SPINE, clavicle, neck, trunk
from .turns import applied

STAND_INS = ("man", "woman", "boy", "girl")  # the old bodies differ from these in build, not in size
LEG_WEIGHT = 4.0  # legs count most in a stand-in's size, since they decide whether its feet reach the floor
MAX_SETTLING = 0.15  # metres; someone who is further from the floor throughout is on top of something
NOISY_SOLES, RIGGED_SOLES = 30.0, 12.0  # percent of frames in which the skin may dip below the floor
SOLE_FRAMES = 24  # in which the skin's lowest point is looked for
_ANCHORS = (("thigh_l", "thigh_r"), ("pelvis",), ("upperarm_l", "upperarm_r"), *((name,) for name in NAMES))


def capture(track: Track, body: str | None = None) -> Capture:
    """A track on a built-in body of the actor's size: the named one, or else the one that needs least scaling."""
    track, frames = _prepared(track)
    sizes = {name: _size(frames, builtin(name)) for name in ([body] if body else STAND_INS)}
    name = min(sizes, key=lambda name: abs(np.log(sizes[name])))
    character = builtin(name).scaled(sizes[name])
    motion, measured = _posed(frames, character.skeleton)
    if track.space is Space.FLOOR:
        motion = _settled(motion, character, frames)
    return Capture(character, motion, frames.present, measured, frames.noise, frames.bone_lengths)


def retarget(track: Track, character: Character) -> Motion:
    """A track on a body of any size. Strides grow with the legs, except in a scan, where the hips keep their path."""
    track, frames = _prepared(track)
    size = _size(frames, character)
    motion, _ = _posed(frames, character.scaled(size).skeleton)
    if track.space is Space.FLOOR:
        return _settled(replace(motion, root=motion.root / size), character, frames)
    floor = floor_under(frames.points)
    return replace(motion, root=np.column_stack([motion.root[:, :2], floor + (motion.root[:, 2] - floor) / size]))


def shows_body(track: Track) -> bool:
    """Whether any standard joint was ever seen."""
    return not track.points().keys().isdisjoint(NAMES)


def _prepared(track: Track) -> tuple[Track, Frames]:
    if not shows_body(track):
        raise PiGraphError(f"{track.source}: has no joint of a human body among {', '.join(track.names[:8])}.")
    (track,) = in_world([track])
    frames = even_frames(track)
    if frames.points.keys().isdisjoint(NAMES) or not frames.present.any():
        raise PiGraphError(f"{track.source}: has no frame that shows enough of a body.")
    return track, frames


def _size(frames: Frames, character: Character) -> float:
    """The actor's size over the character's."""
    own = spans({name: character.skeleton.heads[joint, None] for name, joint in INDEX.items()})
    tracked = spans({name: point[frames.present] for name, point in frames.points.items()})
    legs = {pair for pair in tracked if pair[1].startswith(("calf", "foot"))}
    if not tracked:
        return (stature(frames.points) or USUAL_STATURE) / character.height
    weights = {pair: LEG_WEIGHT if pair in legs else float(not (legs and frames.turns)) for pair in tracked}
    return sum(weights[pair] * tracked[pair] for pair in tracked) / sum(weights[pair] * own[pair] for pair in tracked)


class _Pose:
    """Local rotations as they are found, and where they put the joints. A joint that has none is at rest."""

    def __init__(self, skeleton: Skeleton, local: dict[str, Floats]) -> None:
        self.skeleton, self.local = skeleton, local
        self.root = np.zeros((len(local["pelvis"]), 3))

    def world(self, name: str) -> tuple[Floats, Floats]:
        """A joint's positions and rotations."""
        if name == "pelvis":
            return self.root, self.local[name]
        position, turn = self.world(NAMES[PARENTS[INDEX[name]]])
        position = position + applied(turn, self.skeleton.offsets[INDEX[name]])
        return position, turn @ self.local[name] if name in self.local else turn

    def turn(self, name: str) -> Floats:
        return self.world(name)[1]

    def move_onto(self, points: Points) -> None:
        """Put the hips, or else the nearest joints that were tracked, in their tracked place."""
        anchors = next(names for names in _ANCHORS if all(name in points for name in names))
        self.root = self.root + np.mean([points[name] - self.world(name)[0] for name in anchors], axis=0)


def _posed(frames: Frames, skeleton: Skeleton) -> tuple[Motion, Bools]:
    """The motion, and (J,) which joints it measures."""
    pose = _Pose(skeleton, trunk(frames, skeleton))
    pose.move_onto(frames.points)
    pose.root += out_of_reach(frames, skeleton, {side: pose.world(f"thigh_{side}")[0] for side in SIDES})
    pose.local |= neck(frames, pose.turn("spine_03"))
    guessed = set(SPINE if trunk_line(frames.points) is None else ())
    for side in SIDES:
        _arm(pose, frames, side)
        pose.local |= limb(frames, skeleton, LEG, side, *pose.world(f"thigh_{side}"))
        shin = pose.turn(f"calf_{side}")
        pose.local |= foot(frames, skeleton, shin, side)
        if f"foot_{side}" not in pose.local:
            pose.local[f"foot_{side}"] = flat_foot(shin, side)
            guessed.add(f"foot_{side}")
    rotations = np.tile(to_quaternions(from_angles(RELAXED)), (len(pose.root), 1, 1))
    for name, turns in pose.local.items():
        rotations[:, INDEX[name]] = to_quaternions(turns)
    measured = np.array([name in pose.local and name not in guessed for name in joints.NAMES])
    return Motion(pose.root, rotations, frames.fps), measured


def _arm(pose: _Pose, frames: Frames, side: str) -> None:
    upper, lower, wrist = (f"{bone}_{side}" for bone in ARM.bones)
    pose.local |= clavicle(frames, pose.skeleton, pose.turn("spine_03"), side)
    pose.local |= limb(frames, pose.skeleton, ARM, side, *pose.world(upper))
    if lower in pose.local and (found := hand(frames, pose.turn(upper), pose.turn(lower), side)):
        pose.local |= {lower: pose.local[lower] @ found[0], wrist: found[1]}
        pose.local |= fingers(frames, pose.skeleton, pose.turn(wrist), side)


def sole_height(motion: Motion, character: Character, present: Bools, percentile: float = NOISY_SOLES) -> float:
    """The height of the skin's lowest point in the lower frames; a runner is in the air in the others."""
    seen = np.flatnonzero(present)
    chosen = seen[np.unique(np.linspace(0, len(seen) - 1, SOLE_FRAMES).astype(int))]
    poses = zip(*Motion(motion.root[chosen], motion.rotations[chosen]).joints(character.skeleton), strict=True)
    return float(np.percentile([character.surface(*pose).vertices[:, 2].min() for pose in poses], percentile))


def on_soles(motion: Motion, character: Character) -> Motion:
    """Moved up or down until the soles are on z = 0."""
    return replace(motion, root=motion.root - (0, 0, sole_height(motion, character, np.ones(len(motion), bool))))


def _settled(motion: Motion, character: Character, frames: Frames) -> Motion:
    lowest = sole_height(motion, character, frames.present, RIGGED_SOLES if frames.turns else NOISY_SOLES)
    return replace(motion, root=motion.root - (0, 0, lowest)) if abs(lowest) < MAX_SETTLING else motion
