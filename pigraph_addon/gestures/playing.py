"""One gesture layered over what a person does in the open scene, among those that they have."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.body.motion import Motion
from ...learning.body.rotations import from_quaternions, to_quaternions
from ...learning.errors import PiGraphError
from ...learning.gestures import layering
from ...learning.gestures.files import schema_from_json, schema_to_json
from ...learning.gestures.places import Setting
from ...learning.gestures.schema import Schema
from ...learning.locomotion.joining import cut
from ...learning.settling.breathing import breath
from ...learning.settling.waiting import BREATH, blinks
from .. import tags
from ..characters.animation import read_pose
from ..characters.eyes import following
from ..characters.people import is_built_in
from ..characters.posing import MOST_MISS, Rig, tracked_by, turning_rows
from ..reading.rooms import read_set
from ..results import Gestured, Met
from ..scene import LAST_FRAME, armature_data, frame_rate, pose_bones, scene
from ..staging.beats import read_beat
from .bodies import known_rig, motion_at
from .controls import key_change
from .hands import full_hands
from .keys import Draft, Under
from .places import objects_in, things_in
from .records import SavedGesture

SPARE = 1.3  # times the frames that it would take from the first one's pose, which are read
BREATH_KEYS = 12
HANDS = {"l": "left", "r": "right"}


class Played(NamedTuple):
    result: Gestured
    paths: dict[str, Floats]  # by side, (len(frames), 3) in metres: where the working part of the hand goes


def play(person: Object, schema: Schema, frame: int, hand: str | None, instead_of: int | None = None) -> Played:
    """It replaces one gesture: that of the frame `instead_of`, or under way at `frame`, or the first that it meets.

    Any others that it would run into are put off.
    """
    rig = known_rig(person)
    if armature_data(person).pose_position == "REST":
        raise PiGraphError(f"{person.name!r} is shown in its Rest Position. Turn that off.")
    with ExitStack() as undo:
        draft = Draft(person, undo)
        gone = [each for each in draft.layers.gestures if each.frame == instead_of or each.frame <= frame < each.last]
        for each in gone:
            draft.take_off(each)
        later = [each for each in draft.layers.gestures if each.frame > frame]
        played, met = _put(draft, rig, schema, frame, hand, later)
        gone, waiting, last, notes = gone or met[:1], met[not gone :], played.result.frames[-1], []
        while waiting:
            moved, later = waiting.pop(0), [each for each in draft.layers.gestures if each.frame >= last]
            again, met = _put(draft, rig, schema_from_json(moved.schema), max(last, moved.frame), moved.hand, later)
            notes.append(f"{moved.name!r} is put off to frame {max(last, moved.frame)}.")
            waiting, last = waiting + met, again.result.frames[-1]
    draft.finish()
    notes += [f"It takes the place of {each.name!r}." for each in gone if each.name != schema.name]
    return played._replace(result=replace(played.result, report=(*played.result.report, *notes)))


def _put(
    draft: Draft, rig: Rig, schema: Schema, frame: int, hand: str | None, later: list[SavedGesture]
) -> tuple[Played, list[SavedGesture]]:
    """With those of the `later` gestures that were in its way, and have been taken off."""
    person, character, met = rig.armature, rig.character, list[SavedGesture]()
    with _at_frame(frame):
        room, first = read_set(keep=lambda owner, _: owner != person, by_shape=False).room, np.array([float(frame)])
        left = tags.has(person, tags.BEAT) and read_beat(person).beat.left_handed
        setting = Setting(room, things_in(schema, first), left_handed=left)
        count = layering.span_of(schema, character, replace(read_pose(rig), fps=frame_rate()), setting, 0, hand).stop
        while True:
            frames = frame + np.arange(np.ceil(SPARE * count), dtype=float)
            if frames[-1] > LAST_FRAME:
                raise PiGraphError(f"The gesture would end past Blender's last frame, {LAST_FRAME:,}.")
            for each in [each for each in later if each not in met and each.frame < frame + count - 1]:
                draft.take_off(each)
                met.append(each)
            _breathe(draft, rig, max(int(frames[-1]), scene().frame_end))
            base = motion_at(rig, frames)
            holding = full_hands(rig, cut(base, slice(count)), frames[:count])
            setting = replace(setting, things=things_in(schema, frames), holding=holding)
            made = layering.layered(schema, character, base, setting, 0, hand)
            count = made.frames.stop
            if count <= len(base) and all(each in met or each.frame >= frame + count - 1 for each in later):
                break
        own = slice(made.frames.start, count)
        before, after = cut(base, own), cut(made.motion, own)
        under = key_change(draft, rig, before, after, frames[own]) | _glance(draft, rig, made, frames[own])
        _check_obeyed(rig, before, after, frames[own])
    draft.add(SavedGesture(schema.name, schema_to_json(schema), hand, frame, frame + count - 1, under))
    return Played(_result(person, schema, made, frame), made.paths), met


@contextmanager
def _at_frame(frame: int) -> Iterator[None]:
    now, part = scene().frame_current, scene().frame_subframe
    if (now, part) == (frame, 0):
        yield
        return
    scene().frame_set(frame)
    try:
        yield
    finally:
        scene().frame_set(now, subframe=part)


def _breathe(draft: Draft, rig: Rig, until: int) -> None:
    """In whole breaths, each of which ends in the pose. People breathe at rates of their own."""
    if (start := draft.layers.breathed) is None or start >= until or draft.edited:
        return
    seconds = float(np.interp(zlib.crc32(rig.armature.name.encode()), (0, 2**32), BREATH))
    period = max(round(seconds * frame_rate()), 2)
    offsets = np.unique(np.linspace(0, period, BREATH_KEYS + 1).round())
    pose, count = motion_at(rig, np.array([float(start)])), -((start - until) // period)
    breaths, steps = np.divmod(np.arange(count * (len(offsets) - 1) + 1), len(offsets) - 1)
    still, breathing = cut(pose, 0 * steps), cut(breath(rig.character, pose, offsets / period), steps)
    key_change(draft, rig, still, breathing, start + breaths * period + offsets[steps], slight=True)
    draft.layers = replace(draft.layers, breathed=start + count * period)


def _glance(draft: Draft, rig: Rig, made: layering.Gestured, frames: Floats) -> Under:
    """Turn the eyes and the lids further."""
    if not made.gaze.shares.any():
        return {}
    motion, shares = cut(made.motion, slice(made.frames.start, made.frames.stop)), made.gaze.shares[:, None]
    closed, turns, placed = blinks(len(frames), motion.fps, np.random.default_rng(abs(int(frames[0])))), {}, {}
    for name, wanted in following(rig, motion, made.gaze.points, closed).items():
        if target := tracked_by(rig.armature, name):
            bases = placed[target] = draft.bases_at(target, frames)
            bases[:, :3, 3] += shares * (turning_rows(rig.armature, name, wanted)[1][:, :3] - bases[:, :3, 3])
            continue
        whole = to_quaternions(draft.turns_at(name, frames).swapaxes(1, 2) @ wanted)
        turns[name] = from_quaternions(unit(shares * whole * np.sign(whole[:, :1]) + (1 - shares) * np.eye(4)[0]))
    return draft.turn(turns, frames) | draft.place(placed, frames)


def _check_obeyed(rig: Rig, before: Motion, after: Motion, frames: Floats) -> None:
    """Refuse a rig whose bones do not go where the gesture takes them furthest."""
    person, skeleton = rig.armature, rig.character.skeleton
    if is_built_in(person) and not any(bone.constraints for bone in pose_bones(person)):
        return
    wanted = after.joints(skeleton)[0]
    most = int(np.linalg.norm(wanted - before.joints(skeleton)[0], axis=2).max(axis=1).argmax())
    misses = np.linalg.norm(motion_at(rig, frames[[most]]).joints(skeleton)[0][0] - wanted[most], axis=1)
    if (astray := (misses > 2 * MOST_MISS) & [bool(name) for name in rig.character.bones]).any():
        raise PiGraphError(
            f"{person.name!r} does not follow the gesture: bone {rig.character.bones[astray.argmax()]!r} ends up "
            f"{100 * misses[astray.argmax()]:.0f} cm away. Mute its constraints and drivers."
        )


def _result(person: Object, schema: Schema, made: layering.Gestured, frame: int) -> Gestured:
    frames, fps = range(frame + made.frames.start, frame + made.frames.stop), made.motion.fps
    segments = tuple((n, frame + round(span.start * fps), frame + round(span.end * fps)) for n, span in made.segments)
    touches, aims = (
        tuple(Met(met.label, HANDS[met.side], frame + met.frame, met.miss) for met in each)
        for each in (made.touches, made.aims)
    )
    hands = " with both hands" if len(made.paths) > 1 else "".join(f" with the {HANDS[s]} hand" for s in made.paths)
    at = f" at {', '.join(names)}" if (names := objects_in(schema)) else ""
    told = f"{person.name}: {schema.name}{at}{hands}, from frame {frames[0]} to {frames[-1]}."
    return Gestured(person, frames, segments, touches, aims, (told, *made.notes))
