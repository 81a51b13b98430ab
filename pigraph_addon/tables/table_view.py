"""A camera that has the face, the hands and the things of a tabletop animation in its picture throughout."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from ...learning.errors import PiGraphError
from ...learning.geometry.scenery import UP
from ...learning.geometry.sightlines import marks_at, together
from ...learning.geometry.transforms import to_world
from ...learning.tabletop import Played
from ..camera.attention import Plane
from ..camera.subjects import BUSY_HAND, Subject, outermost, read_subject
from ..camera.viewpoint import light_and_aim
from ..reading.rooms import Set
from ..scene import scene
from ..staging.beats import staged_people

EVERY = 6  # frames
MOMENTS = 6  # at which what is hidden is judged
PAD = 0.06  # m round a joint, for the flesh and the hair
PROP = 0.05  # m from a prop's origin within which it is not taken to hide itself
BOW = 0.1  # radians: of the head, as the camera reckons it; with more, it would go round to the side
_AROUND = PAD * np.vstack([np.eye(3), -np.eye(3)])


def frame_table(played: Played, person: Object, things: Sequence[Object], found: Set, hands_only: bool) -> None:
    """Add what the scene lacks, and aim a camera that is as PiGraph left it. The legs may be out of the picture."""
    performance = played.take.performances[0]
    positions, turns = (each[::EVERY] for each in performance.motion.joints(performance.character.skeleton))
    head, hands = joints.INDEX["head"], joints.named("hand", *joints.FINGERS)
    crowns = positions[:, head] + turns[:, head] @ performance.character.skeleton.bones[head]
    seen = positions[:, hands if hands_only else ~joints.named("thigh", "calf", "foot", "ball", "pelvis")]
    body = np.vstack([seen.reshape(-1, 3), *([] if hands_only else [crowns])])
    outline = [(body[:, None] + _AROUND).reshape(-1, 3), *_swept(played, found)]
    subjects = [person, *things, *(found.objects[name] for name in performance.used if name in found.objects)]
    ahead = played.frame[:3, 1]
    with suppress(PiGraphError):  # a rig with no mesh gives a camera nothing to see
        moments = [_subject_at(frame, subjects) for frame in _telling_frames(played)]
        subject = moments[len(moments) // 2]
        if others := [other for other in staged_people() if other.visible_get()]:
            outline.append(read_subject(others).outline)
        work = positions[:, joints.named("middle_01")].reshape(-1, 3)
        marks = marks_at(work[:: len(work) // 24 + 1], 2 * BUSY_HAND, PROP)
        top = Plane(to_world(played.frame, np.array([0, 0.25, 0.0])), UP)
        subject = replace(subject, outline=outermost(np.vstack(outline)))
        moments = [replace(moment, marks=together([moment.marks, marks])) for moment in moments]
        # The head turns from thing to thing, so the camera goes by where it points on the whole.
        steady = (replace(each, gaze=unit(ahead - BOW * UP), crown=unit(UP + BOW * ahead)) for each in subject.figures)
        subject = replace(subject, fronts=(), worktops=(top,), figures=tuple(steady))
        light_and_aim(subjects, subject, float(np.arctan2(ahead[0], -ahead[1])), moments)
    scene().frame_set(scene().frame_start)


def _telling_frames(played: Played) -> list[int]:
    """Frames, from zero, that are as unlike as can be in where things are, so each lid and door is met open."""
    count = len(played.take.performances[0].motion)
    tracks = [track.transforms.reshape(count, -1) for track in played.take.tracks]
    states, frames = np.hstack([np.linspace(0, 1, count)[:, None], *tracks]), [count // 2]
    while len(frames) < min(MOMENTS, count):
        frames.append(int(np.linalg.norm(states[:, None] - states[frames], axis=2).min(axis=1).argmax()))
    return sorted(frames)


def _subject_at(frame: int, subjects: Sequence[Object]) -> Subject:
    scene().frame_set(scene().frame_start + frame)
    return read_subject(subjects)


def _swept(played: Played, found: Set) -> list[Floats]:
    """(n, 3) for each thing that moves: the corners of its box, wherever it goes."""
    added = {placed.part.name: placed for placed in played.take.performances[0].added}
    there, tracks = {t.part.name: t for t in found.room.things}, {t.name: t for t in played.take.tracks}
    swept = []
    for name, track in tracks.items():
        transforms = track.transforms[::EVERY]
        if track.parent:
            transforms = tracks[track.parent].transforms[::EVERY] @ transforms
        elif name not in added:
            transforms = transforms @ np.linalg.inv(transforms[0]) @ there[name].transform
        box = (added.get(name) or there[name]).part.mesh.bounds
        corners = np.stack(np.meshgrid(*box.T, 1.0), axis=-1).reshape(-1, 4)
        swept.append((corners @ transforms.swapaxes(1, 2)).reshape(-1, 4)[:, :3])
    return swept
