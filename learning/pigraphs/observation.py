"""From a recording to what each of its action ranges shows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..beat import Action
from ..body import joints
from ..geometry.room import FLOOR, Room
from ..geometry.transforms import wrapped
from ..recording import ActionRange, Capture
from .activation import Activations, borne_share
from .frames import Frames
from .igraph import IGraphs, extract, on_floor
from .naming import name_things
from .posture import bone_lengths, length_shares
from .settled import arrived, frames_at, still_frames
from .touches import Touch, touches_of_room, touches_of_self

LANDMARKS = joints.named("head", "calf", "foot", "lowerarm", "hand")  # postures are told apart by where these are


@dataclass(frozen=True, eq=False)
class Observation:
    """The F settled frames of one range."""

    actions: tuple[Action, ...]
    graphs: IGraphs
    touches: tuple[Touch, ...]
    angles: Floats  # (F, J, 3)
    landmarks: Floats  # (F, L, 3), in leg lengths in the body's frame
    gazes: Floats  # (F, 3), in the body's frame
    standing: Bools  # (F,)
    lengths: Floats  # (F, J): bone lengths as shares
    objects: dict[str, Floats]  # by noun, (F, 4): the object's origin in the body's frame, and the heading to it
    measured: Bools  # (J,)
    noise: float
    leg_length: float
    borne: float  # the share of the body that the action's objects bear
    assumed: str  # a sentence for the user, or nothing

    def __len__(self) -> int:
        return len(self.angles)


def observe(capture: Capture, room: Room, span: ActionRange) -> Observation | None:
    """None if the person is not seen in the range, or if their legs are not and the action needs them."""
    numbers = still_frames(capture, span)
    legless = not capture.measured[joints.named("thigh")].any() and all(a.noun != FLOOR for a in span.actions)
    if legless or not len(numbers):
        return None
    frames = frames_at(capture, numbers)
    scenery, found, nouns, assumed = name_things(frames, room, span.actions)
    named = {action.noun for action in span.actions}
    things = [number for number, noun in nouns.items() if noun in named]
    borne = borne_share(found.where(np.isin(on_floor(scenery.room, found), things)), len(frames))
    keep = arrived(borne)
    frames, every = frames if keep.all() else frames.where(keep), np.arange(keep.sum())
    graphs = extract(frames, scenery, nouns, found.of_frames(keep))
    landmarks = [frames.seen(every, frames.positions[:, joint]) for joint in np.flatnonzero(LANDMARKS)]
    return Observation(
        span.actions,
        graphs,
        (*touches_of_room(frames, graphs, scenery.room), *touches_of_self(frames)),
        frames.angles.astype(np.float32),
        np.stack(landmarks, axis=1) / capture.character.skeleton.leg_length,
        frames.turned_in(every, frames.gazes),
        frames.standing,
        _lengths(capture, numbers[keep]),
        _objects(frames, graphs.links, scenery.room, nouns),
        capture.measured,
        capture.noise,
        capture.character.skeleton.leg_length,
        float(borne[keep].mean()),
        assumed,
    )


def _objects(frames: Frames, links: Activations, room: Room, nouns: dict[int, str]) -> dict[str, Floats]:
    """Of each kind of object that has a frame of its own, the one that is linked most."""
    things, every = on_floor(room, links), np.arange(len(frames))
    objects = {}
    for number in np.argsort(np.bincount(things[things >= 0]), kind="stable").tolist():
        thing = room.things[number]
        if thing.part.category and number in things:
            origin = frames.seen(every, np.tile(thing.transform[:3, 3], (len(frames), 1)))
            objects[nouns[number]] = np.column_stack([origin, wrapped(frames.headings - thing.heading)])
    return objects


def _lengths(capture: Capture, numbers: Ints) -> Floats:
    rigid = np.tile(bone_lengths(capture.character.skeleton), (len(numbers), 1))
    tracked = rigid if capture.bone_lengths is None else capture.bone_lengths[numbers]
    return length_shares(np.where(np.isfinite(tracked), tracked, rigid)).astype(np.float32)
