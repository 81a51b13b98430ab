"""The scenes one after another as an MP4, cut by their markers and drawn as the panels are."""

from __future__ import annotations

import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ....learning.progress import Progress, Steps, within
from ...drawing.easel import Easel, picture_size
from .jobs import making
from .named import camera_called, frame_kept, in_scene, scene_called
from .panels import Board, Panel
from .subtitles import Subtitle, subtitled, subtitles_of

PIXELS = 640 * 360
DRAWINGS = 8.0  # a second: on threes, at 24 frames
DRAWN = 0.88  # the share of the work that is done before the encoding


def writing_animatic(board: Board, path: Path, tints: dict[str, int]) -> Steps[None]:
    """At the size and frame rate of the first scene."""
    scenes = [scene_called(name) for name in dict.fromkeys(panel.scene for panel in board.panels)]
    size, fps, base = picture_size(scenes[0], PIXELS), scenes[0].render.fps, scenes[0].render.fps_base
    rates = {scene.name: scene.render.fps / scene.render.fps_base / (fps / base) for scene in scenes}
    shares = np.cumsum([0, *(scene.frame_end - scene.frame_start + 1 for scene in scenes)])
    with tempfile.TemporaryDirectory(prefix="pigraph-") as scratch:
        files: list[str] = []
        for name, (low, high) in zip(rates, itertools.pairwise(DRAWN * shares / shares[-1]), strict=True):
            panels = [panel for panel in board.panels if panel.scene == name]
            own = yield from within(_drawing(panels, size, Path(scratch, f"{len(files)}"), tints), low, high)
            files += [own[int(n * rates[name])] for n in range(max(int(len(own) / rates[name]), 1))]
        job = {"task": "encode", "files": files, "size": size, "fps": fps, "fps_base": base}
        yield from making(job, Path(scratch), path, Progress(DRAWN, "Encoding the animatic"))


def _drawing(panels: Sequence[Panel], size: tuple[int, int], stem: Path, tints: dict[str, int]) -> Steps[list[str]]:
    """The name of the picture of each frame of one scene."""
    name, scene = panels[0].scene, scene_called(panels[0].scene)
    frames, hold = range(scene.frame_start, scene.frame_end + 1), scene.render.fps / scene.render.fps_base / DRAWINGS
    cuts = sorted((marker.frame, marker.camera.name) for marker in scene.timeline_markers if marker.camera)
    cuts = cuts or sorted((panel.first, panel.camera) for panel in panels)
    exact = {frame for frame, _ in cuts} | {panel.frame for panel in panels}
    subtitles, easel, files = subtitles_of(panels, size), Easel(tints), list[str]()
    picture, drawn = Image.new("RGB", size), -np.inf
    saved = picture, list[Subtitle]()
    with frame_kept(name):
        for frame in frames:
            if frame in exact or frame - drawn >= round(hold):
                yield Progress(len(files) / len(frames), f"Animatic, frame {frame}")
                camera = next((camera for cut, camera in reversed(cuts) if cut <= frame), cuts[0][1])
                with in_scene(name) as scene:
                    scene.frame_set(frame)
                    picture, drawn = easel.draw(camera_called(camera), picture_size(scene, PIXELS)), frame
            shown = [subtitle for subtitle in subtitles if subtitle.first <= frame <= subtitle.last]
            if picture is saved[0] and shown == saved[1]:
                files.append(files[-1])
                continue
            files.append(f"{stem.name}-{len(files)}.png")
            subtitled(ImageOps.pad(picture, size), shown).save(stem.with_name(files[-1]), compress_level=1)
            saved = picture, shown
    return files
