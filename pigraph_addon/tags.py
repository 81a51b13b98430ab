"""The custom properties and attributes that PiGraph keeps in a .blend. Saved files depend on these names."""

from __future__ import annotations

import json
from dataclasses import fields
from typing import TYPE_CHECKING, Any, cast

from ..learning.errors import PiGraphError

if TYPE_CHECKING:
    from bpy.types import ID

CATEGORY = "pigraph_category"  # on an object: the noun of it and its children
FRONT_BY_SHAPE = "pigraph_front_by_shape"  # beside it: its -Y is not known to be its front
ADDED = "pigraph_added"  # on an object that PiGraph added: its id, and a digest of how PiGraph left it
OUTFIT = "pigraph_outfit"  # on a built-in person: the number of the colour of their clothes
BODY = "pigraph_body"  # on armature data that PiGraph built: the name of the body
BONES = "pigraph_bones"  # on an armature: which of its bones the artist says are which standard joints
BEAT = "pigraph_beat"  # on an armature: what it was staged to do
TAKES = "pigraph_takes"  # beside it: every take of that person
LINKS = "pigraph_links"  # beside it: the artist's objects that those two name
SHELF = "pigraph_shelf"  # beside it: the objects of the takes that are not shown, which are in no scene
SHELVED = "pigraph_shelved"  # on one of those: its name, and the bone that carried it
PIN = "pigraph_pin"  # on an empty: the part of a person that is kept there
PINNED = "pigraph_pinned"  # beside it: that person's armature
PLOT = "pigraph_plot"  # on an armature: the plot, the options and the table of its tabletop animation
PLAY = "pigraph_play"  # on it, and on each object and action made for it: the id of that animation
DEEDS = "pigraph_deeds"  # on an armature: the text and the markers of the animation that it walks in
STORY = "pigraph_story"  # on it, and on each object and action made for it: the id of that animation
PAN = "pigraph_pan"  # on the camera that follows that animation: its view without the keys, and a digest of them
SCRIPT = "pigraph_script"  # on a scene: the beats, the shots and the options of its storyboard
ROLE = "pigraph_role"  # on an armature: whom it plays there, and how an artist's rig was before
BOARD = "pigraph_board"  # on each object and action made for it: the id of that staging
FURNITURE = "pigraph_furniture"  # beside one of those ids, on what was added and is not handled
STOOD = "pigraph_stood"  # on an action that moves an artist's object: its location and rotation before
GESTURES = "pigraph_gestures"  # on an action: the gestures that are keyed in it, and the keys that each replaced
BENEATH = "pigraph_beneath"  # beside it: the action that it is a copy of, as that was before any gesture
TRACK = "pigraph_track"  # on an armature: what is known of the recording that it plays
BONE_LENGTHS = "pigraph_bone_lengths"  # beside it: those lengths as they were tracked in each frame
KEYED = "pigraph_frames"  # on an action that PiGraph wrote: how many frames it keyed
SCAN = "pigraph_scan"  # on an object: the name of the scan that it was imported from
FLOOR = "pigraph_floor"  # beside it: the height of its floor in its own space, where the user gave one
OVERLAY = "pigraph_overlay"  # on an object or image that shows what was learned, and is no part of the room
HANDS_ONLY = "Hands only"  # the modifier that hides the rest of a built-in body
LABELS = "pigraph_labels"  # on a mesh: the names of its labelled pieces
PIECE = "pigraph_piece"  # a mesh attribute: each vertex's piece, counted from one; zero for none

VERSION = 1  # of the records below


def has(owner: ID, key: str) -> bool:
    return owner.get(key) is not None


def write_record(owner: ID, key: str, record: object) -> None:
    """Keep a dict or a dataclass on a data-block, as JSON with a version."""
    named = record if isinstance(record, dict) else _fields_of(record)
    owner[key] = json.dumps({"version": VERSION, **named}, ensure_ascii=False, default=_fields_of)


def _fields_of(record: object) -> dict[str, Any]:
    """`asdict` would copy every number of every take."""
    return {field.name: getattr(record, field.name) for field in fields(cast(Any, record))}


def read_record(owner: ID, key: str) -> dict[str, Any]:
    """What `write_record` kept."""
    try:
        record: dict[str, Any] = json.loads(owner[key])
        newer = record.pop("version") > VERSION
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(owner, key) from error
    if newer:
        raise PiGraphError(f"{owner.name!r}: its {key} was saved by a newer PiGraph. Update the add-on.")
    return record


def damaged(owner: ID, key: str) -> PiGraphError:
    """The refusal of a record that cannot be understood."""
    return PiGraphError(f"{owner.name!r}: its {key} property is damaged.")
