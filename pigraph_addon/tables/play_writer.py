"""Writes a performed plot into the scene: its keys, its record and its markers."""

from __future__ import annotations

import uuid
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...learning.action_plots.actions import text_of
from ...learning.action_plots.documents import plot_to_json
from ...learning.tabletop import Played
from .. import tags
from ..characters.posing import Rig
from ..reading.rooms import Set
from ..scene import LONGEST_NAME, new_collection, on_failure, scene
from ..staging.beats import home_named
from ..staging.stances import stance_of
from ..writing.belongings import body_of
from ..writing.dismantling import places_of
from ..writing.keys import action_of
from ..writing.writer import Written, write_take
from .plays import SavedPlay, save_play
from .striking import Strike

BEAT = "tabletop"
COLLECTION = "PiGraph tabletop"


def record_of(played: Played, options: dict[str, Any], armature: Object | None) -> SavedPlay:
    table, first, action = played.table, scene().frame_start, armature and action_of(armature)
    grids = {name: np.packbits(getattr(table, name)).tobytes().hex() for name in ("free", "within_reach")}
    boxes = {name: box.tolist() for name, box in table.boxes.items()}
    opened = {name: each.box.tolist() for name, each in table.opened.items()}
    return SavedPlay(
        uuid.uuid4().hex,
        plot_to_json(played.plot),
        [first + int(start) for start in played.starts],
        first + len(played.take.performances[0].motion) - 1,
        options,
        played.frame.ravel().tolist(),
        grids | {"side": float(table.side), "boxes": boxes, "opened": opened},
        before=stance_of(armature) if armature else None,
        action=action.name if action else "",
    )


def write_play(played: Played, found: Set, rig: Rig | None, saved: SavedPlay, strike: Strike) -> Written:
    own = found.members
    stood = places_of(source for track in played.take.tracks for source in own.get(track.name, ()))
    if (home := home_named(strike.saved.collection if strike.saved else COLLECTION)) is None:
        home = new_collection(COLLECTION)
        on_failure(strike.undo, bpy.data.collections.remove, home)
    strike.homes.add(home)
    written = write_take(played.take, found.room.floor, {BEAT: rig} if rig else {}, not found.has_floor, home, own=own)
    for source in (*written.keyed, *written.people):
        if action := action_of(source):
            action[tags.PLAY] = saved.id
            if source in stood:
                tags.write_record(action, tags.STOOD, stood[source])
    return written if home.all_objects else replace(written, collection=None)


def keep_play(person: Object, saved: SavedPlay, played: Played, written: Written) -> None:
    """Note what belongs to the animation, and lay it out on the timeline."""
    tracked = {track.name for track in played.take.tracks}
    for name, thing in written.things[0].items():
        thing[tags.PLAY] = saved.id
        if name not in tracked:
            thing[tags.FURNITURE] = True
    for mesh in body_of(person) if saved.before is None else ():
        mesh[tags.PLAY] = saved.id
    save_play(person, saved)
    scene().frame_end = saved.end
    for number, (step, frame) in enumerate(zip(played.plot.steps, saved.starts, strict=True), 1):
        text = text_of(step).encode()[: LONGEST_NAME - 8].decode(errors="ignore")
        # The brackets keep a step from being read as the start or the end of an action's range.
        scene().timeline_markers.new(f"{number} ({text})", frame=frame).select = False
