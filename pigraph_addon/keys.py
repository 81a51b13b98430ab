"""Actions, slots and keyframes, written in bulk."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from ..learning.arrays import Floats
from . import tags

LINEAR = 1  # Blender's number for that interpolation


def write_action(owner: Object, name: str, frames: Floats, channels: Mapping[str, Floats]) -> None:
    """Give an object a new action. `channels` holds values (T, n) by data path; one that never changes gets one key."""
    action: Any = bpy.data.actions.new(name)
    action[tags.KEYED] = len(frames)
    slot = action.slots.new("OBJECT", owner.name)
    bag = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)
    for path, columns in channels.items():
        heading = path.partition('["')[2].rpartition('"]')[0] or "Object Transforms"
        group = bag.groups.get(heading) or bag.groups.new(heading)
        for index, column in enumerate(columns.astype(np.float32).T):
            count = len(frames) if np.ptp(column) > 1e-6 else 1
            curve = bag.fcurves.new(path, index=index)
            curve.group = group
            curve.keyframe_points.add(count)
            curve.keyframe_points.foreach_set("co", np.stack([frames, column], 1)[:count].astype(np.float32).ravel())
            curve.keyframe_points.foreach_set("interpolation", np.full(count, LINEAR, np.int32))
            curve.update()
    animation: Any = owner.animation_data_create()
    animation.action, animation.action_slot = action, slot


def action_of(owner: Object) -> Action | None:
    return owner.animation_data.action if owner.animation_data else None


def retire(action: Action) -> str | None:
    """Delete a replaced action that is only an earlier take. Keep any other from being lost on saving, and say so."""
    first, last = action.curve_frame_range[:]
    if action.get(tags.KEYED) == 1 and last == first and not action.users:
        bpy.data.actions.remove(action)
        return None
    action.use_fake_user = True
    return f"The pose has an action of its own. The action {action.name!r} is kept in the file."


def curves_of(owner: Object) -> list[Any]:
    """The F-curves of an object's active action."""
    animation: Any = owner.animation_data
    if not animation or not animation.action or not animation.action_slot:
        return []
    strips = [strip for layer in animation.action.layers for strip in layer.strips]
    return [curve for strip in strips if (bag := strip.channelbag(animation.action_slot)) for curve in bag.fcurves]


def is_animated(owner: Object) -> bool:
    """Whether keys, in its action or in its strips, overwrite a pose at the next change of frame."""
    animation = owner.animation_data
    return bool(animation and (curves_of(owner) or any(track.strips for track in animation.nla_tracks)))
