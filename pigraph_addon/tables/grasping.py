"""A hand that the artist has posed on a prop, saved as a grasp of their own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Object
from scipy.spatial import KDTree

from ...learning.action_plots.actions import NOUNS, facts_of, kind_of
from ...learning.body import joints
from ...learning.body.hand import hand_of
from ...learning.body.rotations import to_angles
from ...learning.errors import PiGraphError
from ...learning.geometry.room import Placed
from ...learning.geometry.transforms import to_local
from ...learning.manipulation.grasp_files import read_grasps, write_grasps
from ...learning.manipulation.grasps import grasp_from
from ..characters.animation import read_pose
from ..characters.armatures import armature_called, object_called
from ..characters.rigs import is_person, read_rig
from ..outputs import checked_output
from ..results import Learned
from ..scene import object_mode, scene, view_layer
from ..staging.beats import latest_person
from .plays import player
from .table_set import read_table_set


def save_grasp(path: Path | str, person: Object | str | None = None, on: Object | str | None = None) -> Learned:
    """Add to a JSON file how a hand holds a prop just now, for the `grasps` of `tabletop`.

    `on` is the prop, by default the one nearest to a hand. The hand is the one nearer to it.
    """
    full = checked_output(path, ".json")
    known = read_grasps(full) if full.exists() else ()
    with object_mode():
        rig = read_rig(armature_called(_someone() if person is None else person, "person"))
        pose, found = read_pose(rig), read_table_set(rig.armature)
    names = None if on is None else found.names_of(source := object_called(on))
    props = [t for t in found.room.things if _is_handled(t) and (names is None or t.part.name in names)]
    if not props:
        what = "Nothing in the scene is" if on is None else f"{source.name!r} is not"
        raise PiGraphError(f"{what} known as a {', '.join(noun for noun in NOUNS if _moves(noun))}.")
    (positions,), (turns,) = pose.joints(rig.character.skeleton)

    def gap(thing: Placed, side: str) -> float:
        fingers = to_local(thing.transform, positions[joints.named(*joints.FINGERS, side=side)])
        return float(KDTree(thing.part.mesh.vertices).query(fingers)[0].mean())

    thing, side = min(((thing, side) for thing in props for side in joints.SIDES), key=lambda pair: gap(*pair))
    hand, frame, noun = hand_of(rig.character, side), np.eye(4), kind_of(str(thing.part.category))
    frame[:3, :3], frame[:3, 3] = turns[hand.joint], positions[hand.joint]
    shape = to_angles(pose.rotations[0, hand.fingers])
    grasp = grasp_from(noun, side, np.linalg.inv(thing.transform) @ frame, shape, thing.part, hand)
    grasps = (*known, replace(grasp, name=f"{noun} {1 + sum(noun in each.on for each in known)}"))
    write_grasps(full, grasps)
    said = f"Saved how the {'left' if side == 'l' else 'right'} hand holds {thing.part.name!r}, for any {noun}."
    return Learned(full, tuple(each.name for each in grasps), (said,))


def _moves(noun: str) -> bool:
    return noun in NOUNS and 0 not in facts_of(noun).stays_in


def _is_handled(thing: Placed) -> bool:
    return _moves(kind_of(thing.part.category or ""))


def _someone() -> Object:
    people, active = [o for o in scene().objects if o.type == "ARMATURE" and is_person(o)], view_layer().objects.active
    if chosen := (active if active in people else player() or latest_person() or next(iter(people), None)):
        return chosen
    raise PiGraphError("The scene has no one whose hand could be saved.")
