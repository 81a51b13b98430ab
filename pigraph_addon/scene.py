"""The open scene: its units, and changes to it that either finish or leave no trace."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import (
    ID,
    Armature,
    ArmatureBones,
    Collection,
    Object,
    Pose,
    PoseBone,
    Scene,
    ViewLayer,
    bpy_prop_collection,
)
from mathutils import Matrix
from numpy.typing import NDArray

from ..learning.arrays import Floats
from ..learning.blas import one_thread

_ADDED_KINDS = ("objects", "meshes", "armatures", "actions", "materials", "collections", "images", "node_groups")
LAST_FRAME = 1_048_574  # that a Blender scene can have
LONGEST_NAME = 63  # bytes of a marker's name; Blender cuts off the rest


def scene() -> Scene:
    return cast(Scene, bpy.context.scene)


def view_layer() -> ViewLayer:
    """With its selection up to date: a removed object stays in it, as None, until the active one is read."""
    layer = cast(ViewLayer, bpy.context.view_layer)
    _ = layer.objects.active  # `update` would do too, but evaluates the scene
    return layer


def armature_data(armature: Object) -> Armature:
    return cast(Armature, armature.data)


def bones_of(armature: Object) -> ArmatureBones:
    return armature_data(armature).bones


def pose_bones(armature: Object) -> bpy_prop_collection[PoseBone]:
    return cast(Pose, armature.pose).bones


def metres_per_unit() -> float:
    units = scene().unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def frame_rate() -> float:
    return scene().render.fps / scene().render.fps_base


def in_metres(matrix: Matrix | Floats) -> Floats:
    """A world matrix (4, 4) that gives metres in place of the scene's units."""
    scaled: Floats = np.diag([metres_per_unit()] * 3 + [1.0]) @ np.array(matrix, float)
    return scaled


def in_units(transform: Floats) -> Matrix:
    """The world matrix of an object whose data is in metres, from its transform (4, 4) in metres."""
    return Matrix((np.diag([1 / metres_per_unit()] * 3 + [1.0]) @ transform).tolist())


def values(items: bpy_prop_collection[Any], name: str, width: int = 1, kind: type = np.float32) -> NDArray[Any]:
    """One property of every item of a Blender collection, as an array (n, width), or (n,) if the width is one."""
    flat: NDArray[Any] = np.empty(len(items) * width, kind)
    items.foreach_get(name, flat)
    return flat if width == 1 else flat.reshape(-1, width)


def new_collection(name: str) -> Collection:
    collection = bpy.data.collections.new(name)
    scene().collection.children.link(collection)
    return collection


def new_object(name: str, data: ID | None, collection: Collection) -> Object:
    added = bpy.data.objects.new(name, data)
    collection.objects.link(added)
    return added


def select_only(objects: list[Object], active: Object | None) -> None:
    layer = view_layer()
    layer.update()
    for selected in list(layer.objects.selected):
        selected.select_set(False)
    for chosen in objects:
        chosen.select_set(True)
    layer.objects.active = active


@contextmanager
def object_mode() -> Iterator[None]:
    """Work in Object Mode, where edits in hand are part of the data, then give back the mode and the selection.

    All work on the scene passes through here, so this is also where its arithmetic is held to one thread.
    """
    objects = view_layer().objects
    active, selected = objects.active, list(objects.selected)
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        with one_thread():
            yield
    finally:
        # Some may have been deleted or put on a shelf, and what took their place selected.
        view_layer().update()
        present = list(objects)
        if all(chosen in present for chosen in (*selected, *filter(None, [active]))):
            select_only(selected, active)
        if mode != "OBJECT" and objects.active:
            bpy.ops.object.mode_set(mode=mode)


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Remove whatever the block added to the file if it fails."""
    before = {block.session_uid for block in _blocks()}
    with object_mode():
        try:
            yield
        except BaseException:
            bpy.data.batch_remove([block for block in _blocks() if block.session_uid not in before])
            raise


def on_failure(stack: ExitStack, undo: Callable[..., object], *arguments: object) -> None:
    """Call this when the stack closes, if that is because of an exception."""

    def close(failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            undo(*arguments)

    stack.push(close)


@contextmanager
def undone_after() -> Iterator[ExitStack]:
    """A stack that closes as if the block had failed, so that the scene can be changed only to be looked at."""
    with suppress(_OnlyLookedError), ExitStack() as undo:
        yield undo
        raise _OnlyLookedError


class _OnlyLookedError(Exception):
    pass


def _blocks() -> list[ID]:
    return [block for kind in _ADDED_KINDS for block in getattr(bpy.data, kind)]
