"""An animation from a text in the open scene: taking the earlier one down, keying the new one, and its camera."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object

from ...learning.body import joints
from ...learning.errors import PiGraphError
from ...learning.locomotion.stance import stance_of as stance_in
from ...learning.take import Take
from .. import tags
from ..camera.pans import remove_pans
from ..camera.subjects import outermost, read_subject
from ..camera.viewpoint import follow, hidden_from_camera, light_and_aim
from ..characters.posing import Rig
from ..reading.rooms import Set
from ..scene import LONGEST_NAME, new_collection, on_failure, scene
from ..staging.stances import stance_of
from ..writing.belongings import body_of
from ..writing.dismantling import Borrowed, Dismantling, places_of
from ..writing.keys import action_of
from ..writing.writer import Written, write_take
from .story_records import SavedPart, read_part, save_part, walkers

COLLECTION = "PiGraph animation"
MOMENTS = 5  # at which what the camera cannot see is judged
REACHES, HIDDEN = (np.inf, 2.0, 0.0), 0.7  # m round the telling moment, tried in turn until less than this is hidden
PAD = 0.22  # m round a joint, for the head above it and the flesh


class Earlier(Dismantling):
    """With the scene at its first frame."""

    def __init__(self, undo: ExitStack) -> None:
        if elsewhere := scene().frame_current != scene().frame_start:
            on_failure(undo, scene().frame_set, scene().frame_current)
        self.parts = {person: read_part(person) for person in walkers()}
        lent = (Borrowed(person, part.before, part.action) for person, part in self.parts.items() if part.before)
        super().__init__(undo, tags.STORY, (), next(lent, None))
        if elsewhere:
            scene().frame_set(scene().frame_start)

    def finish(self) -> None:
        names, markers = {name for part in self.parts.values() for name in part.markers}, scene().timeline_markers
        for marker in [marker for marker in markers if marker.name in names]:
            markers.remove(marker)
        if self.rig:
            del self.rig[tags.DEEDS]
        remove_pans()
        super().finish()


def write_story(
    take: Take, deeds: Sequence[Sequence[tuple[str, int]]], found: Set, rig: Rig | None, earlier: Earlier
) -> tuple[Written, list[SavedPart]]:
    """The keys, and what `keep_story` is to note once the earlier animation is gone."""
    own = found.members
    stood = places_of(source for track in take.tracks for source in own.get(track.name, ()))
    parts = [
        SavedPart(p.beat.source, p.beat.seed, _names(p.beat.actor, d))
        for p, d in zip(take.performances, deeds, strict=True)
    ]
    if rig:
        action = action_of(rig.armature)
        parts[0] = replace(parts[0], before=stance_of(rig.armature), action=action.name if action else "")
    if (home := next((each for each in earlier.homes if each.name.startswith(COLLECTION)), None)) is None:
        home = new_collection(COLLECTION)
        on_failure(earlier.undo, bpy.data.collections.remove, home)
    earlier.homes.add(home)
    rigs = {take.performances[0].beat.id: rig} if rig else {}
    written, name = write_take(take, found.room.floor, rigs, not found.has_floor, home, own=own), uuid.uuid4().hex
    for source in (*written.keyed, *written.people):
        if keys := action_of(source):
            keys[tags.STORY] = name
            if source in stood:
                tags.write_record(keys, tags.STOOD, stood[source])
    for performance, person, things in zip(take.performances, written.people, written.things, strict=True):
        for made in (*things.values(), *(() if rig and person == rig.armature else (person, *body_of(person)))):
            made[tags.STORY] = name
        for each in (each for each in performance.added if each.support != performance.beat.actor):
            things[each.part.name][tags.FURNITURE] = True
    return written, parts


def keep_story(
    people: Sequence[Object], parts: Sequence[SavedPart], deeds: Sequence[Sequence[tuple[str, int]]]
) -> None:
    for person, part, own in zip(people, parts, deeds, strict=True):
        save_part(person, part)
        for name, (_, frame) in zip(part.markers, own, strict=True):
            scene().timeline_markers.new(name, frame=frame).select = False


def _names(actor: str, deeds: Sequence[tuple[str, int]]) -> list[str]:
    """The brackets keep a deed from being read as the start or the end of an action's range."""
    return [f"{actor[:20]} ({text}".encode()[: LONGEST_NAME - 1].decode(errors="ignore") + ")" for text, _ in deeds]


def frame_story(take: Take, subjects: list[Object]) -> None:
    """Add what the scene lacks, and aim a camera that is as PiGraph left it at all the ground that is covered.

    From that place it then pans and zooms with the people. Where walls leave no place from which to see it all, it is
    placed for what is near the telling moment, and stands still unless it can see them throughout.
    """
    ends = joints.named("head", "hand", "ball")
    points = [p.motion.joints(p.character.skeleton)[0][:, ends, None] for p in take.performances]
    around = (np.concatenate(points, axis=1) + PAD * np.vstack([np.eye(3), -np.eye(3)[:2]])).reshape(
        len(points[0]), -1, 3
    )
    swept = around[::6].reshape(-1, 3)
    first, motion = scene().frame_start, take.performances[0].motion
    # The camera takes the side that the first person faces while they are lowest, which is in their pose, if any.
    telling = len(motion) - 1 - int((motion.root[::-1, 2] < motion.root[:, 2].min() + 0.1).argmax())
    with suppress(PiGraphError):  # a rig with no mesh gives a camera nothing to see
        moments = []
        for frame in (telling, *np.linspace(0, len(motion) - 1, MOMENTS - 1)):
            scene().frame_set(first + int(frame))
            moments.append(read_subject(subjects))
        swept, facing = np.vstack([swept, *(moment.outline for moment in moments)]), stance_in(motion, telling).heading
        away = np.linalg.norm(swept[:, :2] - motion.root[telling, :2], axis=1)
        for reach in REACHES:
            subject = replace(moments[0], outline=outermost(np.vstack([swept[away < reach], moments[0].outline])))
            light_and_aim(subjects, subject, facing, moments if np.isinf(reach) else moments[:1])
            if hidden_from_camera(subject) < HIDDEN:
                break
        if np.isinf(reach) or max(map(hidden_from_camera, moments)) < HIDDEN:
            follow(around)
    scene().frame_set(first)
