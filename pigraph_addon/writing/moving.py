"""A Take's tracks as keys: on what was added, on its moving pieces, and on the artist's own objects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Euler, Matrix

from ...learning.arrays import Floats, unit
from ...learning.body.rotations import to_quaternions
from ...learning.errors import PiGraphError
from ...learning.take import Morph, Track
from ..characters.posing import channels_of
from ..reading.shapes import lineage, world_matrix
from ..scene import in_metres, in_units, metres_per_unit, on_failure
from .keys import is_animated, write_action, write_blends

STILL = 1e-6  # of any number of a matrix
SHEAR = 2e-3  # the most by which a turn, seen from a stretched parent, may differ from a turn
Own = Mapping[str, Sequence[Object]]  # by the name of a part of the room, the objects that it is made of


def moved_objects(tracks: Iterable[Track], added: Iterable[str], own: Own) -> dict[Object, Floats]:
    """The artist's objects that move, each with how (T, 4, 4) from where it stood. Refuses those that cannot."""
    moves, new = dict[Object, Floats](), set(added)
    for track in tracks:
        if track.name in new or np.ptp(track.transforms, axis=0).max() < STILL:
            continue
        if not own.get(track.name):
            raise PiGraphError(f"{track.name!r} cannot be moved: it is no object of its own.")
        moves |= dict.fromkeys(own[track.name], track.transforms @ np.linalg.inv(track.transforms[0]))
    for source in moves:
        if reason := _hindrance(source):
            raise PiGraphError(f"{source.name!r} cannot be moved: {reason}.")
    return moves


def _hindrance(source: Object) -> str | None:
    if source.library:
        return "it is linked from another file. Make it local first"
    for above in lineage(source):
        who = "it" if above == source else f"its parent {above.name!r}"
        if is_animated(above) or (above.animation_data and above.animation_data.drivers):
            return f"{who} is animated already. Clear that animation, or move it out of reach"
        if above.constraints or above.rigid_body:
            return f"{who} has constraints or physics. Remove them, or move it out of reach"
    if any(source.delta_rotation_euler[:]) or source.delta_rotation_quaternion.angle:
        return "it has a delta rotation. Apply that first"
    return None


def key_own(moves: Mapping[Object, Floats], frames: Floats, undo: ExitStack) -> None:
    """Each keeps its scale, its parent and its rotation mode. A failure in `undo` takes the keys off."""
    keys = {source: _own_channels(source, moves) for source in moves}
    for source, (channels, metres) in keys.items():
        on_failure(
            undo, _unkey, source, {name: getattr(source, name)[:] for name in channels}, bool(source.animation_data)
        )
        write_action(source, f"{source.name} (PiGraph)", frames, channels, metres)


def _unkey(source: Object, values: Mapping[str, Sequence[float]], had_data: bool) -> None:
    if had_data and source.animation_data:
        source.animation_data.action = None
    else:
        source.animation_data_clear()
    for name, value in values.items():
        setattr(source, name, value)


def _own_channels(source: Object, moves: Mapping[Object, Floats]) -> tuple[dict[str, Floats], float]:
    """Its location and rotation, and the metres to one unit of that location."""
    basis = np.array(source.matrix_basis, float)
    space = in_metres(world_matrix(source)) @ np.linalg.pinv(basis)
    carried = next((moves[above] for above in lineage(source.parent) if above in moves), np.eye(4))
    local = np.linalg.pinv(carried @ space) @ moves[source] @ space
    turns = local[:, :3, :3]
    if np.abs(turns @ turns.swapaxes(1, 2) - np.eye(3)).max() > SHEAR:
        raise PiGraphError(
            f"{source.name!r} cannot be turned: its parent is stretched. Apply the parent's scale first."
        )
    turns = turns @ (unit(basis[:3, :3].T) * np.sign(np.array(source.scale) * np.array(source.delta_scale))[:, None]).T
    places = (local @ basis)[:, :3, 3] - np.array(source.delta_location)
    channels = channels_of(np.c_[places, to_quaternions(turns)], source.rotation_mode)
    del channels["scale"]
    if "rotation_euler" in channels:
        channels["rotation_euler"] = eulers_near(turns, source.rotation_euler)
    elif "rotation_quaternion" in channels and channels["rotation_quaternion"][0] @ source.rotation_quaternion[:] < 0:
        channels["rotation_quaternion"] *= -1
    return channels, float(np.linalg.norm(space[:3, :3], axis=0).max())


def eulers_near(turns: Floats, start: Euler) -> Floats:
    """(T, 3): of the angles that give each turn, those nearest to the frame before."""
    angles = [start]
    for turn in turns.tolist():
        angles.append(Matrix(turn).to_euler(start.order, angles[-1]))
    return np.array(angles[1:], float)


def key_added(tracks: Sequence[Track], added: Mapping[str, Object], own: Own, frames: Floats) -> None:
    """Pieces become children of their prop. Call it while the artist's objects are where they stood."""
    starts = {track.name: track.transforms[0] for track in tracks}
    for track in (track for track in tracks if track.name in added):
        thing = added[track.name]
        if track.parent is None:
            thing.name = track.name[:1].upper() + track.name[1:]
            in_frame = np.array(in_units(track.transforms[0]), float)
            # A copy of the artist's prop has a frame and a scale of its own.
            offset = np.linalg.inv(in_frame) @ np.array(thing.matrix_basis, float)
            _key(thing, np.array(in_units(np.eye(4)), float) @ track.transforms @ offset, frames, metres_per_unit())
        else:
            parent = added.get(track.parent) or own[track.parent][0]
            world = np.array(parent.matrix_basis, float) if track.parent in added else world_matrix(parent)
            thing.parent, thing.name = parent, parent.name + track.name.removeprefix(track.parent)
            inverse = np.linalg.pinv(in_metres(world)) @ starts[track.parent]
            thing.matrix_parent_inverse = Matrix(inverse.tolist())
            _key(thing, track.transforms, frames, 1.0)
        if track.morph:
            _morph(thing, track.morph, frames)


def _key(thing: Object, matrices: Floats, frames: Floats, metres: float) -> None:
    scales = np.linalg.norm(matrices[:, :3, :3], axis=1)
    solid = scales.min(axis=1) > STILL
    scales[np.linalg.det(matrices[:, :3, :3]) < 0] *= -1
    # What is scaled to nothing has no rotation, and keeps the one that it had.
    turns = np.where(
        solid[:, None, None], matrices[:, :3, :3] / np.where(solid[:, None], scales, 1)[:, None], np.eye(3)
    )
    turns = turns[np.maximum.accumulate(np.where(solid, np.arange(len(solid)), solid.argmax()))]
    thing.rotation_mode = "QUATERNION"
    channels = channels_of(np.c_[matrices[:, :3, 3], to_quaternions(turns)], "QUATERNION") | {"scale": scales.round(6)}
    for name, rows in channels.items():
        setattr(thing, name, rows[0])
    if any(np.ptp(rows, axis=0).max() > STILL for rows in channels.values()):
        write_action(thing, f"{thing.name} (PiGraph)", frames, channels, metres)


def _morph(thing: Object, morph: Morph, frames: Floats) -> None:
    data: Any = thing.data
    for number, shape in enumerate(morph.shapes):
        key = thing.shape_key_add(
            name=f"Frame {frames[morph.frames[number]]:.0f}" if number else "Basis", from_mix=False
        )
        key.data.foreach_set("co", shape.astype(np.float32).ravel())
    write_blends(data.shape_keys, f"{thing.name} shapes (PiGraph)", frames[morph.frames])
