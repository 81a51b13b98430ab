"""Run by a second Blender: does the task of job.json, and writes answer.txt, which is empty or says what failed.

It imports nothing of PiGraph, which that Blender has not installed.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import bpy

Job = dict[str, Any]
GONE = 1e-3  # of its size
HIDING = ("hide_render", "hide_viewport")


def encode(folder: Path, job: Job) -> None:
    if not bpy.app.build_options.codec_ffmpeg:
        raise RuntimeError("this Blender was built without FFmpeg")
    scene: Any = bpy.context.scene
    render, files = scene.render, job["files"]
    (render.resolution_x, render.resolution_y), render.resolution_percentage = job["size"], 100
    render.fps, render.fps_base, render.dither_intensity = job["fps"], job["fps_base"], 0
    scene.frame_start, scene.frame_end, scene.view_settings.view_transform = 1, len(files), "Standard"
    strip = scene.sequence_editor_create().strips.new_image("Film", str(folder / files[0]), 1, 1)
    for name in files[1:]:
        strip.elements.append(name)
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format, render.ffmpeg.format, render.ffmpeg.codec = "FFMPEG", "MPEG4", "H264"
    render.ffmpeg.constant_rate_factor, render.ffmpeg.gopsize = "HIGH", 48
    render.filepath, render.use_file_extension = str(folder / job["made"]), False
    bpy.ops.render.render(animation=True)


def export(folder: Path, job: Job) -> None:
    bpy.ops.wm.open_mainfile(filepath=job["blend"], load_ui=False, use_scripts=False)
    scene: Any = bpy.data.scenes[job["scene"]]
    for window in bpy.data.window_managers[0].windows:
        window.scene = scene
    for source in scene.objects:
        _hide_by_size(source)
        source.hide_render |= source.name in job["left_out"]
    exporters: Any = bpy.ops.export_scene
    with bpy.context.temp_override(scene=scene):
        exporters.gltf(
            filepath=str(folder / job["made"]),
            export_format="GLB",
            use_active_scene=True,
            use_renderable=True,
            export_cameras=True,
            export_apply=True,
            export_animation_mode="SCENE",
            export_anim_scene_split_object=False,
            export_anim_slide_to_zero=True,
            export_frame_range=True,
            use_mesh_vertices=True,
        )


def _hide_by_size(source: Any) -> None:  # noqa: ANN401 (the stubs leave every link optional)
    """glTF has no keys of visibility, so what is hidden for a while shrinks to nothing. A skin goes with its rig."""
    animation = source.animation_data
    if not (animation and animation.action and animation.action_slot):
        return
    bags = [strip.channelbag(animation.action_slot) for layer in animation.action.layers for strip in layer.strips]
    for bag, curve in [(each, curve) for each in bags if each for curve in each.fcurves if curve.data_path in HIDING]:
        path, keys = curve.data_path, [tuple(key.co) for key in curve.keyframe_points]
        bag.fcurves.remove(curve)
        setattr(source, path, False)
        if path == "hide_render":
            _key_size(source.find_armature() or source, keys)


def _key_size(source: Any, keys: list[tuple[float, float]]) -> None:  # noqa: ANN401
    for (frame, hidden), (until, _) in zip(keys, [*keys[1:], (keys[-1][0] + 1, 0)] if keys else [], strict=True):
        source.delta_scale = (GONE if hidden else 1.0,) * 3
        for each in (frame, until - 1):
            source.keyframe_insert("delta_scale", frame=each)
    source.delta_scale = 1, 1, 1


if __name__ == "__main__":
    scratch, failure = Path(sys.argv[-1]), ""
    try:
        asked = json.loads((scratch / "job.json").read_text("ascii"))
        {"encode": encode, "export": export}[asked["task"]](scratch, asked)
    except Exception as error:  # whatever it is, the user is told
        failure = str(error).strip().rpartition("\n")[2] or type(error).__name__
    (scratch / "answer.txt").write_text(failure, "utf-8")
    os._exit(0)  # Blender's module hangs as it shuts down after an export
