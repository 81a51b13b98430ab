"""From a recording to what each of its action ranges shows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..beat import Action
from ..body import joints, regions
from ..body.pose import Pose, Posed
from ..geometry.room import FLOOR, PERSON, Placed, Room
from ..geometry.transforms import wrapped
from ..recording import ActionRange, Capture, Recording
from .activation import BEARING, GAZE, Activations, borne_share, touching_distance
from .frames import Frames
from .grasps import Handling, Moment, read_handling
from .igraph import IGraphs, extract, on_floor
from .naming import name_things
from .posture import NOISY, bone_lengths, length_shares
from .settled import arrived, frames_at, still_frames
from .spots import at_spots
from .supports import support_of
from .touches import Touch, touches_of_room, touches_of_self

LANDMARKS = joints.named("head", "calf", "foot", "lowerarm", "hand")  # postures are told apart by where these are
INCIDENTAL = 0.05  # of the body's mass; an object that bears less, such as a hand, does not say who has arrived
AT_REST = 0.005  # m, and radians, by which a prop may move and count as still
HANDLED_FRAMES = 5  # of a range, in which the hands are read closely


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
    objects: dict[str, Floats]  # by noun, (F, 4): the object's base in the body's frame, and the heading to it
    measured: Bools  # (J,)
    noise: float
    leg_length: float
    borne: float  # the share of the body that the action's objects bear
    assumed: str  # a sentence for the user, or nothing
    handlings: dict[int, Handling]  # of a few frames
    standpoints: dict[str, tuple[Floats, str, float]]  # by noun: a Bearing's size, parent and height
    manner: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.angles)


def observe_moving(capture: Capture, recording: Recording, span: ActionRange) -> list[Observation]:
    """One Observation; or, if a prop moves during the range, one for each of a few still frames."""
    if not recording.props or not len(numbers := still_frames(capture, span)):
        return [found] if (found := observe(capture, recording.room, span)) else []
    tracks = (track[np.minimum(numbers, len(track) - 1)] for track in recording.props.values())
    if all(np.ptp(track, axis=0).max() < AT_REST for track in tracks):
        return [found] if (found := observe(capture, recording.room_at(numbers[0]), span)) else []
    frames = [some[len(some) // 2] for some in np.array_split(numbers, min(len(numbers), HANDLED_FRAMES))]
    moments = (
        (recording.room_at(n), span._replace(start=n / capture.motion.fps, end=n / capture.motion.fps)) for n in frames
    )
    return [found for room, moment in moments if (found := observe(capture, room, moment))]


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
    borne = borne * (borne.max() > INCIDENTAL)
    keep = arrived(borne)
    frames, every = frames if keep.all() else frames.where(keep), np.arange(keep.sum())
    graphs = extract(frames, scenery, nouns, found.of_frames(keep))
    landmarks = [frames.seen(every, frames.positions[:, joint]) for joint in np.flatnonzero(LANDMARKS)]
    handlings = _handlings(frames, graphs.links, scenery.room, nouns, named)
    objects = _involved(graphs.links, scenery.room, nouns, named, handlings)
    held = {hold.noun for handling in handlings.values() for hold in handling.holds}
    return Observation(
        span.actions,
        graphs,
        (*touches_of_room(frames, graphs, scenery.room), *touches_of_self(frames)),
        frames.angles.astype(np.float32),
        np.stack(landmarks, axis=1) / capture.character.skeleton.leg_length,
        frames.turned_in(every, frames.gazes),
        frames.standing,
        _lengths(capture, numbers[keep]),
        {noun: _bearings(frames, scenery.room.things[number]) for noun, number in objects.items()},
        capture.measured,
        capture.noise,
        capture.character.skeleton.leg_length,
        float(borne[keep].mean()),
        assumed,
        handlings,
        {noun: _standpoint(scenery.room, number, nouns, noun in held) for noun, number in objects.items()},
        span.manner,
    )


def _handlings(
    frames: Frames, links: Activations, room: Room, nouns: dict[int, str], named: set[str]
) -> dict[int, Handling]:
    """Nothing for a noisy track, whose hands are guesses."""
    if frames.noise > NOISY:
        return {}
    carrying = regions.named(*(("heel", "calf") if frames.standing.mean() > 0.5 else ("hips",)))
    under = links.thing[np.append(carrying, False)[links.node] & (links.normal[:, 2] > BEARING)]
    others = {n: noun for n, noun in nouns.items() if _has_frame(room, n) and n not in under}
    leant_on = links.thing[np.append(regions.named("hips", "chest", "upperarm"), False)[links.node]].tolist()
    handlings = {}
    for frame in np.unique(np.linspace(0, len(frames) - 1, HANDLED_FRAMES).round().astype(int)).tolist() * bool(others):
        posed = Posed(frames.character, Pose(frames.root[frame], float(frames.headings[frame]), frames.angles[frame]))
        handling = read_handling(Moment(posed, room, others, named, touching_distance(frames.noise), leant_on))
        handlings[frame] = handling if frames.measured[joints.named("hand")].any() else Handling(things=handling.things)
    return handlings


def _has_frame(room: Room, number: int) -> bool:
    part = room.things[number].part if number >= 0 else None
    return part is not None and part.category not in (None, FLOOR, PERSON) and len(part.mesh.vertices) > 0


def _involved(
    links: Activations, room: Room, nouns: dict[int, str], named: set[str], handlings: dict[int, Handling]
) -> dict[str, int]:
    """One thing of each kind that is linked or handled, with what it stands on. Of several, the one linked most."""
    things = on_floor(room, links)
    weights = np.bincount(things[things >= 0], np.where(links.node == GAZE, 1, 3)[things >= 0], len(room.things))
    weights[[number for handling in handlings.values() for number in handling.things]] += 3 * len(things) + 1
    numbers = [n for n in np.argsort(weights, kind="stable").tolist() if weights[n] and _has_frame(room, n)]
    objects = {nouns[number]: number for number in numbers}
    for number in [n for noun, n in objects.items() if handlings or noun in named]:
        parent = number
        for _ in range(2):
            if (support := support_of(room, parent)) and _has_frame(room, support.parent):
                parent = objects.setdefault(nouns[support.parent], support.parent)
    return objects


def _bearings(frames: Frames, thing: Placed) -> Floats:
    base = np.tile(at_spots(thing, np.array([0.5, 0.5, 0])), (len(frames), 1))
    return np.column_stack([frames.seen(np.arange(len(frames)), base), wrapped(frames.headings - thing.heading)])


def _standpoint(room: Room, number: int, nouns: dict[int, str], held: bool) -> tuple[Floats, str, float]:
    size = np.ptp(room.things[number].part.mesh.bounds, axis=0)
    if held:
        return size, PERSON, 0.0
    support = support_of(room, number)
    if support is None or not _has_frame(room, support.parent):
        return size, FLOOR, 0.0
    return size, nouns[support.parent], support.hung


def _lengths(capture: Capture, numbers: Ints) -> Floats:
    rigid = np.tile(bone_lengths(capture.character.skeleton), (len(numbers), 1))
    tracked = rigid if capture.bone_lengths is None else capture.bone_lengths[numbers]
    return length_shares(np.where(np.isfinite(tracked), tracked, rigid)).astype(np.float32)
