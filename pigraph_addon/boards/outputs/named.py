"""A storyboard's scenes and cameras by name, since its outputs are made in steps that may not hold Blender's data."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Object, Scene

from ....learning.errors import PiGraphError


def scene_called(name: str) -> Scene:
    if name not in bpy.data.scenes:
        raise PiGraphError(f"The storyboard's scene {name!r} is no longer in this file.")
    return bpy.data.scenes[name]


def camera_called(name: str) -> Object:
    if (camera := bpy.data.objects.get(name)) is None or camera.type != "CAMERA":
        raise PiGraphError(f"The storyboard's camera {name!r} is no longer in this file.")
    return camera


@contextmanager
def in_scene(name: str) -> Iterator[Scene]:
    """Make a scene the context's, without showing it. A step must leave this before it yields."""
    scene = scene_called(name)
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        yield scene


@contextmanager
def frame_kept(name: str) -> Iterator[None]:
    """Put back a scene's frame, and its camera, which markers change."""
    scene = scene_called(name)
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera.name if scene.camera else ""
    try:
        yield
    finally:
        if name in bpy.data.scenes:
            with in_scene(name) as scene:
                scene.frame_set(frame, subframe=subframe)
                scene.camera = bpy.data.objects.get(camera)
