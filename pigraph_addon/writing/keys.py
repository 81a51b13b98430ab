"""Actions, slots and keyframes, written in bulk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Camera, FCurve, Key, Object

from ...learning.arrays import Bools, Floats
from .. import tags
from .thinning import needed_of_each, tolerance

CONSTANT, LINEAR, BEZIER = 0, 1, 2  # Blender's numbers for those interpolations


def write_action(
    owner: Object, name: str, frames: Floats, channels: Mapping[str, Floats], metres: float | None = None
) -> None:
    """Give an object a new action. `channels` holds values (T, n) by data path; one that never changes gets one key.

    With `metres`, the length of one unit of its locations, keys that a straight line stands in for are left out.
    """
    bag = _new_action(owner, "OBJECT", name, len(frames))
    varied = {path: np.ptp(columns.astype(np.float32), axis=0) > 1e-6 for path, columns in channels.items()}
    limits = {path: tolerance(path, metres) for path in channels if metres and varied[path].any()}
    thinned = dict(zip(limits, needed_of_each([channels[path] for path in limits], [*limits.values()]), strict=True))
    for path, columns in channels.items():
        group = bag.groups.get(group_of(path)) or bag.groups.new(group_of(path))
        kept = thinned.get(path, slice(None))
        for index, column in enumerate(columns[kept].T):
            curve = bag.fcurves.new(path, index=index)
            curve.group = group
            _fill(curve, np.stack([frames[kept], column], 1)[: None if varied[path][index] else 1])


def write_blends(shapes: Key, name: str, frames: Floats) -> None:
    """Key a mesh's shapes, so that it has each at its frame and passes from one to the next."""
    bag = _new_action(shapes, "KEY", name, len(frames))
    for number, block in enumerate(shapes.key_blocks[1:], 1):
        around = frames[number - 1 : number + 2]
        block.value = 0
        _fill(bag.fcurves.new(block.path_from_id("value")), np.stack([around, around == frames[number]], 1))


def write_eased(owner: Object | Camera, name: str, path: str, frames: Floats, values: Floats) -> None:
    """A new action with one channel (T, n), as smooth curves through its keys."""
    bag = _new_action(owner, owner.id_type, name, len(frames))
    for index, column in enumerate(values.T):
        _fill(
            bag.fcurves.new(path, index=index), np.stack([frames, column], 1)[: None if np.ptp(column) else 1], BEZIER
        )


def _new_action(owner: Object | Key | Camera, kind: str, name: str, frames: int) -> Any:  # noqa: ANN401 (not in the stubs)
    """Returns what holds its curves."""
    action: Any = bpy.data.actions.new(name)
    action[tags.KEYED] = frames
    slot = action.slots.new(kind, owner.name)
    animation: Any = owner.animation_data_create()
    animation.action, animation.action_slot = action, slot
    return action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)


def key_switch(owner: Object, path: str, frames: Floats, values: Bools) -> None:
    """Key a property that is on or off, in the object's action or else in a new one."""
    animation: Any = owner.animation_data
    if action := action_of(owner):
        bag = action.layers[0].strips[0].channelbag(animation.action_slot)  # type: ignore[attr-defined]
    else:
        bag = _new_action(owner, "OBJECT", f"{owner.name} (PiGraph)", len(frames))
    _fill(bag.fcurves.new(path), np.stack([frames, values], 1), CONSTANT)


def step_keys(owner: Object | Key | None, old: Floats, new: Floats) -> None:
    """What the curves have at the old frames stands from each new one until the next."""
    for curve in curves_of(owner) if owner else ():
        keys = np.stack([new, [curve.evaluate(frame) for frame in old]], 1)
        curve.keyframe_points.clear()
        _fill(curve, keys[: None if np.ptp(keys[:, 1]) else 1], CONSTANT)


def _fill(curve: FCurve, keys: Floats, interpolation: int = LINEAR) -> None:
    curve.keyframe_points.add(len(keys))
    curve.keyframe_points.foreach_set("co", keys.astype(np.float32).ravel())
    curve.keyframe_points.foreach_set("interpolation", np.full(len(keys), interpolation, np.int32))
    curve.update()


def group_of(path: str) -> str:
    """The heading of a channel's curves: its bone."""
    return path.partition('["')[2].partition('"]')[0] or "Object Transforms"


def values_of(owner: Object, path: str) -> list[float]:
    """Of a channel, or the one of a custom property."""
    found = owner.path_resolve(path)
    return [found] if path.endswith('"]') else list(found)


def set_values(owner: Object, path: str, row: Sequence[float]) -> None:
    if not path.endswith('"]'):
        owner.path_resolve(path)[:] = row
        return
    holder, _, key = path[:-2].rpartition('["')
    owner.path_resolve(holder)[key] = type(owner.path_resolve(path))(row[0])
    owner.update_tag()  # Blender does not notice by itself that a custom property has changed


def rotation_channel(mode: str) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")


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


def curves_of(owner: Object | Key) -> list[Any]:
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
