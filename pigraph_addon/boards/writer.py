"""A planned scene written into a Blender scene: set, cast, keys, cameras and the record."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...learning.arrays import Bools, Ints
from ...learning.boarding.key_poses import only_at, steps_of
from ...learning.geometry.room import FLOOR
from .. import tags
from ..camera.set_lamps import add_lamps
from ..characters.posing import Rig
from ..characters.skins import armature_of
from ..scene import on_failure, scene
from ..staging.shelf import delete
from ..staging.stances import stance_of
from ..writing.belongings import body_of, find, handle_of, is_untouched, stamp
from ..writing.dismantling import places_of
from ..writing.keys import action_of, key_switch, step_keys
from ..writing.moving import Own
from ..writing.writer import Written, write_take
from .cameras import write_shot
from .planning import Planned
from .records import SavedBeat, SavedRole, SavedShot, save_role, save_scene
from .scenes import HIDING, Struck

COLLECTION = "PiGraph storyboard"
SEATS = ("chair", "stool")  # which have keys if they are drawn out, and are still part of the set
PARTS = ("set", "cast", "props", "cameras")


def write_keys(
    planned: Planned, own: Own, rigs: Mapping[str, Rig], has_floor: bool, struck: Struck
) -> tuple[Written, dict[str, SavedRole], list[str]]:
    """All that can fail. Returns, with notes, what `keep` is to note once the earlier storyboard is gone."""
    directed, first = planned.directed, scene().frame_start
    take, frames = directed.take, None
    if planned.saved.options.motion == "keys":
        take = only_at(take, frames := np.array([0, *(moment.height for moment in directed.moments)]))
    stood = places_of(source for track in take.tracks for source in own.get(track.name, ()))
    roles = {name: _role(name, rig.armature) for name, rig in rigs.items()}
    homes = _collections(struck)
    written = write_take(take, directed.room.floor, rigs, not has_floor, homes["cast"], own=own)
    things, name, notes = written.things[0], uuid.uuid4().hex, list(written.notes)
    moving = {track.name for track in take.tracks} - {
        t.part.name for t in directed.room.things if t.part.category in SEATS
    }
    lamps = (
        add_lamps(planned.setting.lamps, homes["set"]) if not any(o.type == "LIGHT" for o in scene().objects) else ()
    )
    floors = [
        each for each in homes["cast"].objects if each.get(tags.CATEGORY) == FLOOR and each not in things.values()
    ]
    for part, thing in (*things.items(), *(("", each) for each in (*floors, *lamps))):
        thing[tags.BOARD], home = name, homes["props" if part in moving else "set"]
        if part not in {track.name for track in take.tracks}:
            thing[tags.FURNITURE] = True
            stamp(thing)
        if home not in thing.users_collection:
            homes["cast"].objects.unlink(thing)
            home.objects.link(thing)
    people = {each.beat.actor: person for each, person in zip(take.performances, written.people, strict=True)}
    for made in (each for actor, person in people.items() if actor not in rigs for each in (person, *body_of(person))):
        made[tags.BOARD] = name
    keyed = [*written.people, *written.keyed, *things.values()]
    if frames is not None:
        for owner in (*keyed, *(getattr(thing.data, "shape_keys", None) for thing in things.values())):
            step_keys(owner, first + 1.0 + np.arange(len(frames) - 1), first + 0.0 + _steps(planned))
    for part, hidden in directed.hidden.items():
        meshes = (
            [o for o in scene().objects if armature_of(o) == people[part] or o.parent == people[part]]
            if part in people
            else []
        )
        for source in meshes or ([things[part]] if part in things else own.get(part, ())):
            stood |= {} if tags.has(source, tags.BOARD) or source in stood else places_of([source])
            notes += _hide(source, hidden, frames, planned, keyed)
    for source in keyed:
        if keys := action_of(source):
            keys[tags.BOARD] = name
            if source in stood:
                tags.write_record(keys, tags.STOOD, stood[source])
    return written, roles, notes


def _role(name: str, armature: Object) -> SavedRole:
    action = action_of(armature)
    return SavedRole(name, {key: tuple(row) for key, row in stance_of(armature).items()}, action.name if action else "")


def _steps(planned: Planned) -> Ints:
    return steps_of(planned.directed.moments, len(planned.directed.take.performances[0].motion), planned.seen.fps)


def _hide(source: Object, hidden: Bools, frames: Ints | None, planned: Planned, keyed: list[Object]) -> list[str]:
    if action_of(source) and source not in keyed:
        return [f"{source.name!r} has keys of its own, so it is not hidden while it is off the set."]
    times = np.arange(len(hidden)) if frames is None else _steps(planned)
    hidden = hidden if frames is None else hidden[frames[1:]]
    changes = np.flatnonzero(np.diff(hidden, prepend=~hidden[0]))
    for name in HIDING[: 1 if tags.has(source, tags.CATEGORY) or source in keyed else None]:
        key_switch(source, name, scene().frame_start + times[changes] + 0.0, hidden[changes])
    keyed.append(source)
    return []


def _collections(struck: Struck) -> dict[str, Collection]:
    def child(parent: Collection, name: str) -> Collection:
        if (found := next((each for each in parent.children if each.name.startswith(name)), None)) is None:
            parent.children.link(found := bpy.data.collections.new(name))
            on_failure(struck.undo, bpy.data.collections.remove, found)
        return found

    top = child(scene().collection, COLLECTION)
    homes = {part: child(top, f"PiGraph {part}") for part in PARTS}
    struck.homes -= set(homes.values())
    return homes


def keep(planned: Planned, written: Written, roles: Mapping[str, SavedRole]) -> None:
    """The cameras, the frame range and the records."""
    directed, saved, first = planned.directed, planned.saved, scene().frame_start
    count = len(directed.take.performances[0].motion)
    for performance, person in zip(directed.take.performances, written.people, strict=True):
        save_role(person, roles.get(performance.beat.actor) or SavedRole(performance.beat.actor))
        if tags.has(person, tags.BOARD):
            person.name = performance.beat.actor
    spans = {moment.id: (moment.first, moment.height, moment.last) for moment in directed.moments}
    if saved.options.motion == "keys":
        steps = [*_steps(planned).tolist(), count]
        spans = {m.id: (steps[n], steps[n], steps[n + 1] - 1) for n, m in enumerate(directed.moments)}
    cuts = [spans[s.moments[0]][0] if saved.options.motion == "keys" else s.first for s in planned.shots]
    shots = _cameras(planned, cuts)
    doubts = {shot.moments[0]: (shot.doubt,) for shot in planned.shots if shot.doubt}
    beats = {
        name: SavedBeat(
            first + start,
            first + height,
            first + last,
            next(moment.subject for moment in directed.moments if moment.id == name),
            (*directed.places[name].place.tolist(), directed.places[name].heading),
            (*dict.fromkeys(directed.doubts.get(name, ())), *doubts.get(name, ())),
            tuple(dict.fromkeys(directed.implied.get(name, ()))),
        )
        for name, (start, height, last) in spans.items()
    }
    scene().frame_end = first + count - 1
    save_scene(scene(), replace(saved, beats=beats, shots=shots))
    scene().frame_set(first)


def remove_cameras(shots: Sequence[SavedShot], but: Sequence[SavedShot] = ()) -> None:
    """With their markers. One that the artist has changed stays in the scene."""
    cameras, markers = find(shot.camera for shot in shots), scene().timeline_markers
    for marker in [marker for marker in markers if marker.camera in cameras.values()]:
        markers.remove(marker)
    spared = {shot.camera for shot in but}
    delete([camera for handle, camera in cameras.items() if handle not in spared and is_untouched(camera)])


def _cameras(planned: Planned, cuts: Sequence[int]) -> tuple[SavedShot, ...]:
    """With the shots that are gone."""
    remove_cameras(planned.saved.shots, planned.records)
    top = next(each for each in scene().collection.children if each.name.startswith(COLLECTION))
    home, shots = next(each for each in top.children if each.name.startswith("PiGraph cameras")), list[SavedShot]()
    for record, shot, cut in zip(planned.records, planned.shots, cuts, strict=True):
        if (camera := find([record.camera]).get(record.camera)) is None:
            stamp(camera := write_shot(replace(shot, first=cut), record.label, scene().frame_start, home))
        else:
            marker = scene().timeline_markers.new(record.label, frame=scene().frame_start + cut)
            marker.camera, marker.select = camera, False
        scene().camera = scene().camera if shots else camera
        shots.append(replace(record, camera=handle_of(camera)))
    labels = {shot.label for shot in shots}
    return (*shots, *(SavedShot(old.label, old.beats) for old in planned.saved.shots if old.label not in labels))
