"""Synthetic films of tabletop animations, each from a camera of its own, with what truly happens in them."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

import pigraph
from pigraph.learning.action_plots.files import write_plot
from pigraph.learning.action_plots.labels import labelled_steps, write_labels
from pigraph.learning.action_plots.plot import Plot
from pigraph.learning.arrays import Floats
from pigraph.pigraph_addon.tables.plays import play_in_hand

from .judged import empty_scene, quiet

SIZE, FPS, EVERY = (640, 360), 12, 2  # the paper's; every second frame of the animation
STEPS = 14  # the last is cut off, as it has the way to rest in it
MARKS = np.array([(-0.35, 0.0), (0.35, 0.0), (0.35, 0.5), (-0.35, 0.5)])  # m: stand in for the table's corners
CLICK = 1.0  # pixels by which a user misses them
AROUND, DOWN, AWAY = (-55, 55), (25, 45), (1.0, 1.25)  # degrees from opposite the person; degrees; m
THINGS = (
    {"bottle": 1, "cup": 2},
    {"bottle": 1, "cup": 1, "bowl": 1, "orange": 1},
    {"bottle": 1, "cup": 1, "book": 1},
    {"bottle": 1, "cup": 1, "phone": 1, "banana": 1},
)


def film(seed: int, folder: Path) -> Path:
    """Writes `SEED.mp4`, its labels as `SEED.csv`, its plot, and the camera's marks, unless they are there."""
    path = folder / f"{seed}.mp4"
    if path.with_suffix(".marks").exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    empty_scene()
    rng = np.random.default_rng(seed)
    scene: Any = bpy.context.scene
    with quiet():
        played = pigraph.tabletop(STEPS, seed, objects=THINGS[seed % len(THINGS)])
        frame = np.reshape(play_in_hand()[1].frame, (4, 4))
        _aim(frame, rng)
        scene.frame_end = played.starts[-1] - 1
        _render(path)
    seconds = (np.diff([scene.frame_start, *played.starts[1:]]) / (FPS * EVERY)).tolist()
    plot = Plot(
        played.plot.items, tuple(replace(s, duration=d) for s, d in zip(played.plot.steps, seconds, strict=False))
    )
    write_labels(labelled_steps(plot), path.with_suffix(".csv"))
    write_plot(plot, path.with_suffix(".plot"))
    seen = [world_to_camera_view(scene, scene.camera, Vector((frame @ (*mark, 0, 1))[:3])) for mark in MARKS]
    pixels = np.array([(each.x, 1 - each.y) for each in seen]) * SIZE
    marks = {"true": pixels.tolist(), "clicked": (pixels + rng.normal(0, CLICK, pixels.shape)).round(1).tolist()}
    path.with_suffix(".marks").write_text(json.dumps(marks))
    return path


def _aim(frame: Floats, rng: np.random.Generator) -> None:
    around, down = np.radians([rng.uniform(*AROUND), rng.uniform(*DOWN)])
    back = np.array([np.sin(around) * np.cos(down), np.cos(around) * np.cos(down), np.sin(down)])
    middle, scene = np.array([0, 0.2, 0.15]), bpy.context.scene
    assert scene is not None
    camera: Any = bpy.data.objects.new("Phone", bpy.data.cameras.new("Phone"))
    camera.data.lens = rng.uniform(28, 34)
    camera.location = (frame @ (*(middle + rng.uniform(*AWAY) * back), 1))[:3]
    camera.rotation_euler = Vector(frame[:3, :3] @ back).to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(camera)
    scene.camera = camera


def _render(path: Path) -> None:
    """In the solid view, which is the only one quick enough. The film's own rate is set only for the file."""
    scene: Any = bpy.context.scene
    render, shading = scene.render, scene.display.shading
    render.engine, scene.display.render_aa, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "FXAA", "Standard"
    shading.light, shading.color_type, scene.view_settings.exposure = "STUDIO", "MATERIAL", 0.6
    (render.resolution_x, render.resolution_y), render.resolution_percentage = SIZE, 100
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format, render.ffmpeg.format, render.ffmpeg.codec = "FFMPEG", "MPEG4", "H264"
    render.fps, scene.frame_step, render.filepath = FPS, EVERY, str(path)
    bpy.ops.render.render(animation=True)
