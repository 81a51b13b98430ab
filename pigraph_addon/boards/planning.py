"""One scene of a script, from what a Blender scene holds to its set, its Take and its shots. Nothing is changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...learning.boarding.directing import Directed, directing
from ...learning.boarding.merging import numbered
from ...learning.boarding.opening import with_props_in_hand
from ...learning.body.builtin import builtin
from ...learning.body.character import Character
from ...learning.coverage.planning import covering
from ...learning.coverage.shots import Shot
from ...learning.errors import PiGraphError
from ...learning.geometry.room import FLOOR, Room
from ...learning.locomotion.stance import Stance
from ...learning.progress import Progress, Steps, within
from ...learning.screenplay.script import noun_of
from ...learning.sets.dressing import dress
from ...learning.sets.setting import Setting
from .. import tags
from ..characters.armatures import armature_called
from ..characters.rigs import read_rig
from ..library.opening import open_catalog
from ..model_files import open_model
from ..reading.rooms import Set, read_set
from ..scene import frame_rate, scene
from ..texts import aliases
from ..writing.belongings import find, is_untouched
from ..writing.dismantling import looks_of
from .cameras import read_shot
from .records import SavedScene, SavedShot
from .scenes import Struck, inside, looked_at

DRESSED, DIRECTED = 0.08, 0.8  # shares of the work


class Seen(NamedTuple):
    """A Blender scene, as it is without its storyboard."""

    room: Room
    looks: object
    notes: tuple[str, ...]
    fps: float
    aspect: float

    @property
    def is_empty(self) -> bool:
        return not any(thing.part.category != FLOOR for thing in self.room.things)


@dataclass(frozen=True, eq=False)
class Planned:
    saved: SavedScene
    seen: Seen
    setting: Setting
    directed: Directed
    shots: tuple[Shot, ...]
    records: tuple[SavedShot, ...]  # of the shots; those that are kept have a camera
    notes: tuple[str, ...]


def set_of(struck: Struck, saved: SavedScene) -> Set:
    """The cast's rigs are no part of it."""
    keys = {key for beat in saved.edited.beats for key in (beat.object, beat.second)} | set(saved.edited.mentioned)
    keys |= {key for beat in saved.edited.beats if beat.gesture for key in beat.gesture.targets}
    nouns, options = {noun_of(key) for key in keys} - {"", *(role.name for role in saved.edited.cast)}, saved.options
    text = " ".join(beat.source for beat in saved.edited.beats if not beat.speech)
    others = aliases(text, nouns, options.model, options.library, options.words)
    found = read_set({*nouns, "door"}, keep=lambda owner, _: owner.name not in options.rigs.values(), aliases=others)
    return struck.bare(found, saved.generated)


def seen_in(target: Scene, saved: SavedScene) -> Seen:
    with looked_at(target) as struck:
        found, render = set_of(struck, saved), scene().render
        aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
        return Seen(found.room, looks_of(found), found.notes, frame_rate(), aspect)


def characters_of(first: Scene, rigs: Mapping[str, str]) -> dict[str, Character]:
    """By role, of the artist's rigs."""
    with looked_at(first) as struck:
        return {name: read_rig(struck.posable(castable(rig))).character for name, rig in rigs.items()}


def castable(rig: Object | str) -> Object:
    armature = armature_called(rig)
    if any(tags.has(armature, key) for key in (tags.BEAT, tags.DEEDS, tags.PLOT)):
        raise PiGraphError(f"{armature.name!r} is staged or animated already. Remove that first.")
    return armature


def planning(target: str | None, saved: SavedScene, seen: Seen, rigs: Mapping[str, Character]) -> Steps[Planned]:
    """`target` names the Blender scene that has its earlier cameras, if any."""
    options, edited = saved.options, with_props_in_hand(saved.edited)
    model, catalog = None if options.model is None else open_model(options.model), open_catalog(options.library)
    kept = _kept(bpy.data.scenes[target], saved) if target else {}
    yield Progress(0, "Building the set")
    door = Stance(np.array(options.door[:2]), (*options.door, np.nan)[2]) if options.door else None
    setting = dress(edited, seen.room, catalog, model, options.seed, door)
    cast = {role.name: rigs.get(role.name) or builtin(options.bodies.get(role.name, role.body)) for role in edited.cast}
    locked = (beat.id for beat in edited.beats if beat.locked and beat.id in saved.beats)
    pinned = {name: Stance(np.array(at[:2]), at[2]) for name in locked if (at := saved.beats[name].place)}
    work = directing(edited, setting, cast, model, catalog, options.seed, seen.fps, pinned, options.motion == "keys")
    directed = yield from within(work, DRESSED, DIRECTED)
    shooting = directed.moments, directed.take, directed.room, seen.aspect, seen.fps
    shots = yield from within(covering(*shooting, list(kept.values()), directed.hidden, options.seed), DIRECTED, 1)
    notes = (*seen.notes, *catalog.notes, *setting.notes, *directed.take.report)
    generated = seen.is_empty or saved.generated
    records = _labelled(shots, kept, saved)
    return Planned(replace(saved, generated=generated), seen, setting, directed, tuple(shots), records, notes)


def _kept(target: Scene, saved: SavedScene) -> dict[SavedShot, Shot]:
    """The shots that are locked, or whose cameras the artist has moved, and that still have a beat."""
    kept, ids = {}, [beat.id for beat in saved.edited.beats]
    locked = {beat.id for beat in saved.edited.beats if beat.locked}
    with inside(target):
        cameras = find(shot.camera for shot in saved.shots)
        for shot in (shot for shot in saved.shots if shot.camera in cameras):
            own = [name for name in ids if name in shot.beats]
            if not (shot.locked or not is_untouched(cameras[shot.camera])):
                own = [name for name in own if name in locked]
            if own:
                kept[shot] = read_shot(cameras[shot.camera], tuple(own), shot.size, shot.subject)
    return kept


def _labelled(shots: list[Shot], kept: Mapping[SavedShot, Shot], saved: SavedScene) -> tuple[SavedShot, ...]:
    old = {
        number: record
        for number, shot in enumerate(shots)
        for record, own in kept.items()
        if set(own.moments) & set(shot.moments) and np.allclose(own.transform, shot.transform)
    }
    firsts = {record.label: number for number, record in reversed(old.items())}
    earlier = {shot.label: shot.beats for shot in saved.shots}
    labels = numbered([shot.moments for shot in shots], earlier, {number: label for label, number in firsts.items()})
    return tuple(
        SavedShot(label, shot.moments, "", shot.size, shot.subject)
        if number not in old
        else replace(old[number], label=label, beats=shot.moments)
        for number, (label, shot) in enumerate(zip(labels, shots, strict=True))
    )
