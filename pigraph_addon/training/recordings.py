"""Learning from the open scene: its animated people, its markers, its scans and its furniture."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.retarget.pose import sole_height
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.room import PERSON, Room
from ...learning.model import Model, learn_model
from ...learning.progress import Steps, within
from ...learning.recording import ActionRange, Capture, Recording
from .. import tags
from ..characters.animation import read_motion, read_moves
from ..characters.rigs import is_person, read_rig
from ..reading.labels import has_labels
from ..reading.rooms import Set, read_set
from ..reading.shapes import lineage
from ..scene import frame_rate, object_mode, scene
from ..writing.keys import is_animated
from .markers import HOW, MarkedRange, read_ranges
from .track_records import TrackRecord, frame_span, read_track, restored_capture, tracked_people

READING = 0.4  # the share of the work that is done once the scene has been read


@dataclass
class _Source:
    """People who were recorded together, and the ranges that are theirs."""

    people: tuple[Object, ...]
    track: TrackRecord | None  # None for people animated in Blender
    ranges: list[MarkedRange] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.track.name if self.track else ", ".join(armature.name for armature in self.people)


def learn_from_scene() -> Steps[Model]:
    recordings = yield from within(scene_recordings(), 0, READING)
    return (yield from within(learn_model(recordings, len(recordings)), READING, 1))


def scene_recordings() -> Steps[list[Recording]]:
    """One for each imported track that has ranges, and others for the people animated in Blender."""
    ranges = read_ranges()
    if not ranges:
        raise PiGraphError(f"The scene has no action ranges. {HOW}")
    sources, recordings = _sources(ranges), []
    for number, source in enumerate(sources):
        recordings.append((yield from within(_recording(source), number / len(sources), (number + 1) / len(sources))))
    return recordings


def _sources(ranges: list[MarkedRange]) -> list[_Source]:
    tracks: dict[str, list[Object]] = {}
    for armature in tracked_people():
        tracks.setdefault(read_track(armature).recording, []).append(armature)
    others = [o for o in scene().objects if o.type == "ARMATURE" and not tags.has(o, tags.TRACK) and is_person(o)]
    sources: dict[tuple[Object, ...], _Source] = {}
    for span in ranges:
        people = tuple(_whose(span, list(tracks.values()), others))
        track = read_track(people[0]) if tags.has(people[0], tags.TRACK) else None
        sources.setdefault(people, _Source(people, track)).ranges.append(span)
    return sorted(sources.values(), key=lambda source: source.name)


def _whose(span: MarkedRange, tracks: list[list[Object]], others: list[Object]) -> list[Object]:
    """Whoever is named; or the track that plays then; or those animated in Blender; or someone only posed."""
    if span.who:
        everyone = {armature.name: armature for people in (*tracks, others) for armature in people}
        if span.who not in everyone:
            raise PiGraphError(f"The range {span}: {unknown('person', span.who, everyone)}")
        return [everyone[span.who]]
    playing = [people for people in tracks if (at := frame_span(people[0]))[0] <= span.end and span.start <= at[1] + 1]
    if len(playing) > 1:
        names = " and ".join(repr(people[0].name) for people in playing)
        raise PiGraphError(f"The range {span} covers {names}. End its markers' names with '@{playing[0][0].name}'.")
    animated = [armature for armature in others if any(map(is_animated, lineage(armature)))]
    found = playing[0] if playing else animated or ([] if tracks else others)
    if not found:
        raise PiGraphError(f"No one is recorded during the range {span}. Import a track, or animate a character.")
    return found


def _recording(source: _Source) -> Steps[Recording]:
    with object_mode():
        rigs, found = [read_rig(armature) for armature in source.people], _set(source)
    if track := source.track:
        (first, last), step, fps, edges = frame_span(source.people[0]), track.step, track.fps, track.edges
    else:
        first, last = min(span.start for span in source.ranges), max(span.end for span in source.ranges)
        step, fps, edges = 1.0, frame_rate(), {}
    frames, people = first + step * np.arange(round((last - first) / step) + 1), []
    for number, rig in enumerate(rigs):
        motion = yield from within(read_motion(rig, frames, fps), number / len(rigs), (number + 1) / len(rigs))
        boned = np.array([name is not None for name in rig.character.bones])
        by_hand = Capture(rig.character, motion, np.ones(len(motion), bool), boned)
        people.append(restored_capture(rig.armature, rig.character, motion) if track else by_hand)

    def seconds(edge: str, frame: int) -> float:
        return edges.get(f"{edge} {frame - first:g}", max(frame - first, 0) / step / fps)

    ranges = tuple(ActionRange(seconds("start", s.start), seconds("end", s.end), s.actions) for s in source.ranges)
    if found is None:
        floor = min(sole_height(person.motion, person.character, person.present) for person in people)
        return Recording(source.name, tuple(people), Room(floor=floor), ranges)
    props = yield from within(_props(found, frames), 1, 1)
    return Recording(source.name, tuple(people), found.room, ranges, props)


def _props(found: Set, frames: Floats) -> Steps[dict[int, Floats]]:
    """The tracks of the known things that are keyed, constrained or carried by something that is."""
    things = found.room.things
    objects = {n: found.objects.get(thing.part.name) for n, thing in enumerate(things) if thing.part.category}
    moving = {n: o for n, o in objects.items() if o and any(is_animated(up) or up.constraints for up in lineage(o))}
    if not moving:
        return {}
    moves = yield from read_moves(list(moving.values()), frames)
    return {number: move @ things[number].transform for number, move in zip(moving, moves, strict=True)}


def _set(source: _Source) -> Set | None:
    """What the people moved among. None if there is nothing, not even a floor."""
    nouns = {action.noun for span in source.ranges for action in span.actions}
    scans = _own_scans(source.track.name) if source.track else []

    def keep(owner: Object, category: str | None) -> bool:
        # A track was not recorded among what has been staged since, nor beside Blender's default cube.
        return category != PERSON and not (scans and (category is None or has_labels(owner)))

    found = read_set(nouns, keep, scans or None, by_shape=False)
    if source.track and not scans and len(found.scans) > 1:
        names = ", ".join(repr(scan.name) for scan in found.scans)
        raise PiGraphError(f"{source.name!r} is named after none of the scans {names}. Hide all but its own.")
    return found if found.room.things or found.has_floor else None


def _own_scans(track: str) -> list[Object]:
    """The scan that a track is named after, as in a folder: `room_take1` was recorded in `room`."""
    wanted = track.partition("_")[0].casefold()
    scans = [source for source in scene().objects if source.type == "MESH" and tags.has(source, tags.SCAN)]
    own = [scan for scan in scans if str(scan[tags.SCAN]).casefold().partition("_")[0] in (wanted, f"{wanted}d")]
    return sorted(own, key=lambda scan: (not has_labels(scan), not scan.visible_get()))[:1]
