"""Checks a sample's labels against Cycles, which shares nothing with the rays that made them."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from PIL import Image
from scipy.ndimage import binary_dilation

from ..learning.arrays import Bools
from .judged import quiet


class Agreement(NamedTuple):
    overlap: float  # of the people's mask and their rendered pixels, as intersection over union
    labelled: int  # keypoints in the picture, hidden ones too
    on_body: int  # within a pixel of the bodies, rendered with nothing before them


def agreement(sample: Path, camera: str) -> Agreement:
    """The job must have kept its .blend files."""
    record = json.loads((sample / "sample.json").read_text())
    with quiet():
        bpy.ops.wm.open_mainfile(filepath=str(sample.parents[2] / "scenes" / f"{record['scene']}.blend"))
    scene: Any = bpy.context.scene
    scene.camera, scene.render.engine, scene.render.film_transparent = scene.objects[camera], "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 4, False, 0.01
    scene.render.image_settings.color_mode = "RGBA"
    others = [each for each in scene.objects if each.type == "MESH" and not each.find_armature()]
    for each in others:
        each.is_holdout = True
    seen = _rendered()
    for each in others:
        each.hide_render = True
    whole = binary_dilation(_rendered(), np.ones((3, 3)))
    mask = np.isin(np.array(Image.open(sample / "instances.png")), [each["object"] for each in record["people"]])
    points = np.reshape([each["keypoints"] for each in record["people"]], (-1, 3))
    x, y = np.minimum(points[points[:, 2] > 0, :2], np.array(mask.shape[::-1]) - 1).astype(int).T
    return Agreement(float((mask & seen).sum() / (mask | seen).sum()), len(x), int(whole[y, x].sum()))


def _rendered() -> Bools:
    scene: Any = bpy.context.scene
    with tempfile.TemporaryDirectory() as scratch, quiet():
        scene.render.filepath = f"{scratch}/alpha.png"
        bpy.ops.render.render(write_still=True)
        return np.array(Image.open(scene.render.filepath))[..., 3] > 127
