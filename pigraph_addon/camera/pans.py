"""The keys of a pan on the camera that PiGraph added: setting them, and taking them off while they are its own."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...learning.errors import PiGraphError
from .. import tags
from ..scene import frame_rate, scene, view_layer
from ..writing.belongings import handle_of
from ..writing.keys import action_of, curves_of, write_eased
from .following import Pan

KEY_STEP = 0.5  # s between keys, which are then few enough to edit


def key_pan(camera: Object, pan: Pan) -> None:
    """From the scene's first frame. The view that the camera has now is the one that it returns to."""
    data: Any = camera.data
    still = {"mount": _mount(camera), "rotation": camera.rotation_euler[:], "lens": data.lens}
    count = len(pan.lenses)
    kept = np.unique(np.linspace(0, count - 1, round(count / frame_rate() / KEY_STEP) + 2).round().astype(int))
    frames = scene().frame_start + kept.astype(float)
    write_eased(camera, f"{camera.name} pan (PiGraph)", "rotation_euler", frames, pan.rotations[kept])
    write_eased(data, f"{camera.name} zoom (PiGraph)", "lens", frames, pan.lenses[kept, None])
    tags.write_record(camera, tags.PAN, still | {"keys": _digest(camera)})


def remove_pans() -> None:
    """Of an animation that is gone. Keys that the artist has edited are theirs, and stay."""
    for camera in [each for each in scene().objects if each.type == "CAMERA"]:
        if still := _before_the_pan(camera):
            _unkey(camera, still)


def stop_pan(camera: Object) -> None:
    """So that it can be aimed anew; but not if the artist has made it their own in another way than by its keys."""
    still = _before_the_pan(camera)
    if still and still["mount"] == _mount(camera):
        _unkey(camera, still)


def _before_the_pan(camera: Object) -> dict[str, Any]:
    """Empty unless it has a pan that is as it was keyed. A copy that the artist has made has no handle but its name."""
    with suppress(PiGraphError):
        if tags.has(camera, tags.PAN) and handle_of(camera) != camera.name:
            record = tags.read_record(camera, tags.PAN)
            if record.keys() >= {"mount", "rotation", "lens"} and record.get("keys") == _digest(camera):
                return record
    return {}


def _unkey(camera: Object, still: dict[str, Any]) -> None:
    data: Any = camera.data
    actions = [action for owner in (camera, data) if (action := action_of(owner))]
    for owner in (camera, data):
        owner.animation_data_clear()
    bpy.data.batch_remove([action for action in actions if not action.users])
    camera.rotation_euler, data.lens = still["rotation"], still["lens"]
    del camera[tags.PAN]
    view_layer().update()


def _mount(camera: Object) -> str:
    """What of it the keys do not set."""
    data: Any = camera.data
    tied = bool(camera.parent or camera.constraints)
    return repr((camera.name, camera.location[:], tied, data.type, data.shift_x, data.shift_y))


def _digest(camera: Object) -> str:
    """Of all that animates it."""
    facts: list[object] = []
    owners: list[Any] = [camera, camera.data]
    for owner in (each for each in owners if each.animation_data):
        facts += [len(owner.animation_data.drivers), len(owner.animation_data.nla_tracks)]
        for curve in curves_of(owner):
            keys = [(key.co[:], key.interpolation, key.handle_left_type) for key in curve.keyframe_points]
            facts += [curve.data_path, curve.array_index, len(curve.modifiers), keys]
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
