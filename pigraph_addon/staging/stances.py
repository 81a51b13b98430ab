"""The values of all of an armature's channels: noting them, and putting them back."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from ..characters.people import is_built_in
from ..characters.rigify import keyable_bones, switches_of
from ..scene import pose_bones, scene
from ..writing.keys import action_of, is_animated, retire, rotation_channel, set_values, values_of, write_action

_CHANNELS = {"location": 3, "rotation_quaternion": 4, "rotation_euler": 3, "rotation_axis_angle": 4, "scale": 3}
_OBJECT = ""  # among the bones of a Stance, the armature object itself
Stance = dict[str, list[float]]  # by bone, the values of all its channels; by data path, that of a switch


def stance_of(person: Object) -> Stance:
    owners = {_OBJECT: person} | {name: pose_bones(person)[name] for name in keyable_bones(person)}
    stance = {name: [v for channel in _CHANNELS for v in getattr(owner, channel)] for name, owner in owners.items()}
    return stance | {path: values_of(person, path) for path in switches_of(person)}


def stance_from(rows: dict[str, list[float]]) -> Stance:
    """Of a record. Raises what numpy does if it is damaged."""
    widths = {name: 1 if name.startswith("pose.bones[") else sum(_CHANNELS.values()) for name in rows}
    return {name: np.array(row, float).reshape(widths[name]).tolist() for name, row in rows.items()}


def take_stance(person: Object, stance: Stance, keyed: bool = True) -> list[str]:
    """As with any pose, an artist's armature object stays where it is, and an animated one gets keys."""
    owners = ({_OBJECT: person} if is_built_in(person) else {}) | dict(pose_bones(person).items())
    channels = {}
    for name in (name for name in owners if name in stance):
        rows = np.split(np.array(stance[name]), np.cumsum([*_CHANNELS.values()])[:-1])
        for channel, row in zip(_CHANNELS, rows, strict=True):
            setattr(owners[name], channel, row)
            if name != _OBJECT and channel in ("location", "scale", rotation_channel(owners[name].rotation_mode)):
                channels[owners[name].path_from_id(channel)] = row[None]
    for path in (path for path in switches_of(person) if path in stance):
        set_values(person, path, stance[path])
        channels[path] = np.array([stance[path]])
    if not (keyed and is_animated(person)):
        return []
    earlier = action_of(person)
    write_action(person, f"{person.name} (PiGraph)", np.array([scene().frame_current]), channels)
    return [note] if earlier and (note := retire(earlier)) else []
