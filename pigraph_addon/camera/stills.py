"""A still picture of the open scene, under the studio's camera and lamps if it lacks its own."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from ..outputs import checked_output
from ..scene import scene as open_scene
from .studio import SIZE, STUDIO, add_studio, camera_of

SAMPLES = 6  # a pixel; enough for the denoiser under lamps this large


def render_still(
    path: Path,
    subjects: Sequence[bpy.types.Object],
    facing: float,
    size: tuple[int, int] = SIZE,
    samples: int = SAMPLES,
) -> None:
    """Render the current frame to a PNG, with Cycles on the CPU. The scene is left as it was.

    A camera or light that the scene lacks is there for this picture only: call `add_studio` first to keep it.
    """
    path = checked_output(path, ".png")
    if min(size) < 4 or samples < 1:
        raise PiGraphError(f"{path}: a picture needs at least 4 x 4 pixels and one sample.")
    scene = open_scene()
    with drafts() as pending, ExitStack() as undo:
        _override(undo, scene.render, resolution_x=size[0], resolution_y=size[1], resolution_percentage=100)
        _borrow_studio(undo, scene, subjects, facing, size[0] / size[1])
        _set_up_render(undo, samples)
        try:
            bpy.ops.render.render()
            result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(pending.of(path)))
        except RuntimeError as error:
            raise PiGraphError(f"{path}: cannot be rendered: {' '.join(str(error).split())}") from error


def _borrow_studio(
    undo: ExitStack, scene: bpy.types.Scene, subjects: Sequence[bpy.types.Object], facing: float, aspect: float
) -> None:
    world = scene.world
    _override(undo, scene, camera=camera_of(scene))
    borrowed: list[Any] = add_studio(scene.collection, subjects, facing, aspect)
    borrowed += [obj.data for obj in borrowed]
    if scene.world != world:
        borrowed.append(scene.world)
    undo.callback(bpy.data.batch_remove, borrowed)


def _set_up_render(undo: ExitStack, samples: int) -> None:
    scene: Any = open_scene()
    _override(undo, scene.render, engine="CYCLES", use_border=False, use_sequencer=False)
    _override(undo, scene.cycles, device="CPU", samples=samples, use_adaptive_sampling=False, time_limit=0)
    _override(undo, scene.cycles, use_denoising=True, denoiser="OPENIMAGEDENOISE")
    _override(undo, scene.cycles, denoising_prefilter="FAST", denoising_quality="BALANCED")
    _override(undo, scene.cycles, diffuse_bounces=2, glossy_bounces=2, use_light_tree=False)
    image = scene.render.image_settings
    # Blender changes these by itself when the format does, so all are put back, the format first.
    _override(undo, image, color_mode=image.color_mode, color_depth=image.color_depth)
    _override(undo, image, file_format=image.file_format)
    if hasattr(image, "media_type"):
        _override(undo, image, media_type="IMAGE")
    image.file_format = "PNG"
    lamps = [obj for obj in scene.objects if obj.type == "LIGHT"]
    if lamps and all(STUDIO in lamp for lamp in lamps):
        # Under our own light no one has chosen a view transform, and this one keeps the colours of cloth and skin.
        _override(undo, scene.view_settings, look="None")
        _override(undo, scene.view_settings, view_transform="Standard")


def _override(undo: ExitStack, owner: object, **values: object) -> None:
    """Set properties until `undo` closes."""
    for name, value in values.items():
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)
