"""One scene of a batch, from a fresh file to the samples of its cameras."""

from __future__ import annotations

import tempfile
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from PIL import Image

from ...learning.batches.job import located
from ...learning.batches.orders import Delivery, Failure, Order, failed
from ...learning.batches.samples import Labelled, files_of, png
from ...learning.body.builtin import builtin
from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from .. import tags
from ..camera.stills import render_still
from ..camera.subjects import Subject, read_subject
from ..camera.viewpoint import subjects_of
from ..characters.outfits import change_outfit
from ..saving import blamed_on, save_blend
from ..scene import armature_data, scene, view_layer
from ..scene_files import open_scene
from ..staging.snapshots import snapshot
from .cameras import drawn_camera, look_through, named_camera
from .labels import labelled
from .sets import build_set

OUTFITS = 20  # colours of a top, among which each scene draws


def fulfilled(order: Order, threads: int) -> Delivery:
    """Whatever goes wrong is part of the result. No `threads` is one for each core."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return _staged(order, threads, Path(scratch))
    except Exception as error:
        return failed(order, _failure(error))


def _staged(order: Order, threads: int, scratch: Path) -> Delivery:
    asked, job = order.scene, order.job
    notes = open_scene(located(order.home, asked.room.file), asked.room.flags)
    _prepare(job.cameras.size, threads)
    model, library, words = (located(order.home, name) for name in (job.model, asked.library, job.words))
    if asked.room.place is not None:
        build_set(asked, model, library, words)
    staged = snapshot(asked.sentence, asked.seed, model, library, asked.body or None, words=words)
    outfits = np.random.default_rng(int(asked.id, 16)).permutation(max(OUTFITS, len(staged.people))).tolist()
    for person, outfit in zip(staged.people, outfits, strict=False):
        change_outfit(person, builtin(armature_data(person)[tags.BODY]), outfit)
    subjects, facing = subjects_of(staged.people)
    subject = read_subject(subjects)
    labels, samples = labelled(staged, notes, subject.centre), dict[int, dict[str, bytes] | Failure]()
    for number in order.cameras:
        try:
            samples[number] = _sample(order, number, labels, subject, facing, scratch / "image.png")
        except Exception as error:
            samples[number] = _failure(error)
    if not job.keep_blend:
        return Delivery(asked, samples)
    scene().render.threads_mode = "AUTO"
    with drafts() as pending:
        if bpy.data.filepath:
            with blamed_on(scratch):
                bpy.ops.file.make_paths_absolute()
        save_blend(pending, scratch / "scene.blend")
    return Delivery(asked, samples, (scratch / "scene.blend").read_bytes())


def _sample(
    order: Order, number: int, labels: Labelled, subject: Subject, facing: float, path: Path
) -> dict[str, bytes]:
    asked, wish = order.scene, order.job.cameras
    if number < len(wish.named):
        source = named_camera(wish.named[number])
    else:
        source = drawn_camera(wish, subject, facing, labels, np.random.default_rng([int(asked.id, 16), number]))
        source.name = f"Sample {number}"
    view_layer().update()
    camera = look_through(source, subject, facing)
    with blamed_on(path):
        render_still(path, [], facing, camera.size, order.job.render_samples)
    with Image.open(path) as rendered:
        image = png(rendered.convert("RGB"))  # without Blender's notes of the date and the time taken
    facts = {
        "id": asked.sample(number),
        "scene": asked.id,
        **asdict(asked),
        "room": asked.room.place or asked.room.file,
    }
    return {"image.png": image, **files_of(labels, camera, facts)}


def _prepare(size: tuple[int, ...], threads: int) -> None:
    """Have the render show just what the labels are read from: the viewport's geometry, through a pinhole."""
    opened: Any = scene()
    render = opened.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1
    render.use_compositing = render.use_motion_blur = render.use_stamp = render.film_transparent = False
    render.use_multiview = render.use_freestyle = False
    render.simplify_subdivision_render = render.simplify_subdivision
    render.threads_mode, render.threads = "FIXED" if threads else "AUTO", threads or 1
    for marker in opened.timeline_markers:
        marker.camera = None
    for layer in opened.view_layers:
        layer.use = layer == view_layer()
    for source in opened.objects:
        if source.type not in ("LIGHT", "CAMERA") and not source.visible_get() and not source.library:
            source.hide_render = True
        for modifier in source.modifiers:
            modifier.show_render = modifier.show_viewport
            if hasattr(modifier, "render_levels"):
                modifier.render_levels = modifier.levels


def _failure(error: Exception) -> Failure:
    if isinstance(error, PiGraphError):
        return Failure(str(error), refused=True)
    return Failure(f"{type(error).__name__}: {error}", trace="".join(traceback.format_exception(error)))
