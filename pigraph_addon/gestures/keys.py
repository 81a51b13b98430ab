"""The action that plays a person's gestures: keys spliced into a copy of their own, which is kept as it was."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, TypeAlias

import bpy
import numpy as np
from bpy.types import Action, Object
from mathutils import Euler

from ...learning.arrays import Floats
from ...learning.body.rotations import to_quaternions
from ...learning.errors import PiGraphError
from .. import tags
from ..characters.animation import sampled
from ..characters.posing import channels_of, restored_on_failure
from ..characters.rigify import is_rigify, keyable_bones, switches_of
from ..display.overlays import overlays, remove_overlays
from ..reading.shapes import world_matrix
from ..scene import in_metres, on_failure, pose_bones, scene, values, view_layer
from ..writing.keys import action_of, curves_of, group_of, rotation_channel, set_values, values_of
from ..writing.moving import eulers_near
from ..writing.splicing import Curve, add_keys, channel_at, live_curves, splice, turns_of
from ..writing.thinning import needed, tolerance
from .records import Layers, SavedGesture, gesturers, gestures_on, gesturing_action, read_layers, save_layers

Under: TypeAlias = dict[str, list[list[float]]]  # by data path, the keys that each curve had: frame, value, frame ...
PATH = "gesture path"  # the key of the overlay, which goes when the gestures change
LOOSER = 2.5  # times what other keys are thinned to: 0.05 degrees, since no foot stands on these bones


class Draft:
    """The person plays it at once. A failure in `undo` gives them back what they had, and `finish` makes it theirs."""

    def __init__(self, person: Object, undo: ExitStack) -> None:
        if person.library:
            raise PiGraphError(f"{person.name!r} is linked from another file. Make a library override of it first.")
        if person.animation_data and person.animation_data.use_tweak_mode:
            raise PiGraphError(f"A strip of {person.name!r} is being tweaked. Leave Tweak Mode first.")
        self.person, self.earlier = person, gesturing_action(person)
        self.metres = float(np.linalg.norm(in_metres(world_matrix(person))[:3, :3], axis=0).max())  # in a bone's unit
        own, slot, end = action_of(person), _slot_of(person), scene().frame_end
        if self.earlier:
            self.layers = read_layers(self.earlier)
            self.edited = self.layers.digest != _digest(person)
        else:
            breathed = scene().frame_start if _is_still(person) else None
            self.layers, self.edited = Layers((), slot, not person.animation_data, {}, breathed, (end, end)), False
        if not person.animation_data:
            on_failure(undo, person.animation_data_clear)
        undo.enter_context(restored_on_failure(person))
        self.action: Any = own.copy() if own else bpy.data.actions.new(person.name)
        self.action.use_fake_user = False
        on_failure(undo, bpy.data.actions.remove, self.action)
        if own and not self.earlier:
            self.action[tags.BENEATH] = own
        _assign(person, self.action, slot)
        self.bag, self.curves = _bag_of(person), live_curves(person)
        if _has_strips(person) and not self.earlier:
            self._trace_strips()

    def turns_at(self, name: str, frames: Floats) -> Floats:
        """(T, 3, 3): a bone's rotations from its rest."""
        mode = pose_bones(self.person)[name].rotation_mode
        return turns_of(channel_at(self.person, self.curves, self._path(name), frames), mode)

    def bases_at(self, name: str, frames: Floats) -> Floats:
        """(T, 4, 4): a bone's transforms from its rest, without their scale."""
        bases = np.tile(np.eye(4), (len(frames), 1, 1))
        bases[:, :3, :3] = self.turns_at(name, frames)
        bases[:, :3, 3] = channel_at(self.person, self.curves, self._path(name, "location"), frames)
        return bases

    def turn(self, turns: Mapping[str, Floats], frames: Floats, thin: bool = True) -> Under:
        """Turn bones further by rotations (T, 3, 3) that are none at either end. Returns what was under them."""
        return self._turn_to({name: self.turns_at(name, frames) @ each for name, each in turns.items()}, frames, thin)

    def place(self, bases: Mapping[str, Floats], frames: Floats, thin: bool = True) -> Under:
        """Give bones transforms (T, 4, 4) from their rest, at all frames but the first and the last."""
        under = self._turn_to({name: each[:, :3, :3] for name, each in bases.items()}, frames, thin)
        for name, each in bases.items():
            under |= self._shift(self._path(name, "location"), each[:, :3, 3], frames, thin)
        return under

    def switch(self, path: str, value: float, frames: Floats) -> Under:
        """Likewise for a custom property."""
        return self._shift(path, np.full((len(frames), 1), value), frames, thin=True)

    def add(self, gesture: SavedGesture) -> None:
        gestures = sorted((*self.layers.gestures, gesture), key=lambda each: each.frame)
        self.layers = replace(self.layers, gestures=tuple(gestures))

    def take_off(self, gesture: SavedGesture) -> None:
        try:
            for path, columns in gesture.under.items():
                for index, keys in enumerate(columns):
                    if curve := self.curves.get((path, index)):
                        splice(curve, np.array(keys, float).reshape(-1, 2))
        except (IndexError, TypeError, ValueError) as error:
            raise tags.damaged(self.person, tags.GESTURES) from error
        self.layers = replace(self.layers, gestures=tuple(each for each in self.layers.gestures if each is not gesture))

    def finish(self) -> None:
        """With no gesture left they have their own action back, unless the artist has worked on this one since."""
        name = self.earlier.name if self.earlier else f"{self.person.name} (PiGraph gestures)"
        if self.earlier and not self.earlier.users:
            bpy.data.actions.remove(self.earlier)
        self.action.name = name
        save_layers(self.action, self.layers)
        ends, digest = _fit_range(self.layers), "" if self.edited else _digest(self.person)
        save_layers(self.action, replace(self.layers, ends=ends, digest=digest))
        if not self.layers.gestures and not self.edited:
            _put_back(self.person, self.action, self.layers)
            bpy.data.actions.remove(self.action)
        elif not self.layers.gestures:
            if isinstance(beneath := self.action.get(tags.BENEATH), Action):
                beneath.use_fake_user = True
            _forget(self.action)
        remove_overlays(overlays(PATH))
        _refresh(self.person)

    def _turn_to(self, turns: Mapping[str, Floats], frames: Floats, thin: bool) -> Under:
        under: Under = {}
        for name, each in turns.items():
            mode, path = pose_bones(self.person)[name].rotation_mode, self._path(name)
            rows = _rows_near(each, mode, channel_at(self.person, self.curves, path, frames))
            under |= self._splice(path, rows, frames, thin)
        return under

    def _shift(self, path: str, rows: Floats, frames: Floats, thin: bool) -> Under:
        old = channel_at(self.person, self.curves, path, frames)
        rows = np.vstack([old[:1], rows[1:-1], old[-1:]])
        return self._splice(path, rows, frames, thin) if np.abs(rows - old).max() > tolerance(path, self.metres) else {}

    def _splice(self, path: str, rows: Floats, frames: Floats, thin: bool) -> Under:
        kept = needed(rows, LOOSER * tolerance(path, self.metres)) if thin else slice(None)
        keys = (np.c_[frames[kept], column] for column in rows[kept].T)
        return {path: [splice(self._curve(path, n), each).round(7).ravel().tolist() for n, each in enumerate(keys)]}

    def _path(self, name: str, channel: str = "") -> str:
        """By default of the bone's rotation."""
        bone = pose_bones(self.person)[name]
        return str(bone.path_from_id(channel or rotation_channel(bone.rotation_mode)))

    def _curve(self, path: str, index: int) -> Curve:
        """One that is new holds the value that the bone has."""
        if (key := (path, index)) not in self.curves:
            self.layers.posed.setdefault(path, values_of(self.person, path))
            if idle := self.bag.fcurves.find(path, index=index):
                self.bag.fcurves.remove(idle)
            curve = self.curves[key] = self.bag.fcurves.new(path, index=index)
            curve.group = self.bag.groups.get(group_of(path)) or self.bag.groups.new(group_of(path))
            add_keys(curve, np.array([[scene().frame_start, self.layers.posed[path][index]]]))
        return self.curves[key]

    def _trace_strips(self) -> None:
        """A key of the action hides the strips at every frame, so what they do to the bones is keyed first."""
        names, kinds = keyable_bones(self.person), ("", "location") if is_rigify(self.person) else ("",)
        paths = [*(self._path(name, kind) for name in names for kind in kinds), *switches_of(self.person)]
        widths = [len(values_of(self.person, path)) for path in paths]
        strips = [strip for track in _animation(self.person).nla_tracks for strip in track.strips]
        frames = np.arange(scene().frame_start, max(scene().frame_end, *(s.frame_end for s in strips)) + 1.0)
        table = sampled(lambda: np.array([value for path in paths for value in values_of(self.person, path)]), frames)
        for path, rows in zip(paths, np.split(table, np.cumsum(widths)[:-1], axis=1), strict=True):
            kept = needed(rows, tolerance(path, self.metres))
            for index in (n for n in range(rows.shape[1]) if (path, n) not in self.curves and np.ptp(rows[:, n])):
                (curve := self._curve(path, index)).keyframe_points.clear()
                add_keys(curve, np.c_[frames, rows[:, index]][kept])


class Lifted:
    """A person's gestures, out of the way while they are posed or animated anew. A failure in `undo` puts them back."""

    def __init__(self, person: Object, undo: ExitStack) -> None:
        self.action = action = gesturing_action(person)
        self.layers = read_layers(action) if action else Layers()
        if action:
            self.edited = self.layers.digest != _digest(person)
            on_failure(undo, _refresh, person)
            on_failure(undo, _assign, person, action, _slot_of(person))
            _put_back(person, action, self.layers)
            if isinstance(beneath := action.get(tags.BENEATH), Action):  # or it would seem to be in use
                on_failure(undo, action.__setitem__, tags.BENEATH, beneath)
                del action[tags.BENEATH]
            _refresh(person)

    def finish(self) -> list[str]:
        """There is no way back after this."""
        if not (action := self.action):
            return []
        self.action = None
        _fit_range(self.layers)
        remove_overlays(overlays(PATH))
        if self.edited:
            action.use_fake_user = True
            _forget(action)
            return [f"The action {action.name!r}, whose keys you changed, is kept in the file."]
        if not action.users:
            bpy.data.actions.remove(action)
        return []


def _forget(action: Action) -> None:
    for key in (tags.GESTURES, tags.BENEATH, tags.LINKS):
        action.pop(key, None)


def _put_back(person: Object, action: Action, layers: Layers) -> None:
    beneath, animation = action.get(tags.BENEATH), _animation(person)
    _assign(person, beneath if isinstance(beneath, Action) else None, layers.slot)
    if layers.bare and not (animation.drivers or animation.nla_tracks):
        person.animation_data_clear()
    for path, row in layers.posed.items():
        with suppress(TypeError, ValueError):  # the bone has been deleted
            set_values(person, path, row)


def _fit_range(layers: Layers) -> tuple[int, int]:
    """The range holds every gesture. It shrinks again, unless the artist has set it since."""
    least = layers.ends[0] if scene().frame_end == layers.ends[1] else scene().frame_end
    ends = [least]
    for person in gesturers():
        with suppress(PiGraphError):
            ends += [each.last for each in gestures_on(person)]
    scene().frame_end = max(ends)
    return least, max(ends)


def _rows_near(turns: Floats, mode: str, old: Floats) -> Floats:
    """Of the values that give each rotation, those that carry on from the old ones."""
    if mode in ("QUATERNION", "AXIS_ANGLE"):
        rows = channels_of(np.c_[np.zeros((len(turns), 3)), to_quaternions(turns)], mode)[rotation_channel(mode)]
        rows = -rows if mode == "QUATERNION" and rows[0] @ old[0] < 0 else rows
    else:
        rows = eulers_near(turns, Euler(old[0].tolist(), mode))
    rows[[0, -1]] = old[[0, -1]]
    return rows


def _animation(person: Object) -> Any:  # noqa: ANN401 (the stubs know no slots)
    return person.animation_data or person.animation_data_create()


def _slot_of(person: Object) -> str:
    slot = _animation(person).action_slot if person.animation_data else None
    return str(slot.identifier) if slot else ""


def _assign(person: Object, action: Any, slot: str) -> None:  # noqa: ANN401 (likewise)
    _animation(person).action = action
    if action:
        _animation(person).action_slot = action.slots.get(slot)


def _bag_of(person: Object) -> Any:  # noqa: ANN401 (likewise)
    animation = _animation(person)
    action = animation.action
    animation.action_slot = animation.action_slot or action.slots.new("OBJECT", person.name)
    layer = next(iter(action.layers), None) or action.layers.new("Layer")
    strip = next(iter(layer.strips), None) or layer.strips.new(type="KEYFRAME")
    return strip.channelbag(animation.action_slot, ensure=True)


def _has_strips(person: Object) -> bool:
    animation = person.animation_data
    return bool(animation and animation.use_nla and any(t.strips and not t.mute for t in animation.nla_tracks))


def _is_still(person: Object) -> bool:
    curves = live_curves(person).values()
    moves = (curve.modifiers or np.ptp(values(curve.keyframe_points, "co", 2)[:, 1]) for curve in curves)
    return not _has_strips(person) and not any(moves)


def _digest(person: Object) -> str:
    keys = (values(curve.keyframe_points, "co", 2).tobytes() for curve in curves_of(person))
    return hashlib.blake2b(b"|".join(keys), digest_size=8).hexdigest()


def _refresh(person: Object) -> None:
    if action := action_of(person):
        action.update_tag()
    person.update_tag(refresh={"OBJECT", "DATA", "TIME"})
    view_layer().update()
