"""Reads every real BVH file with PiGraph and with Blender's own importer, and compares their joints and their time."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..learning.body.retarget.space import in_world
from ..learning.io.tracks import read_track_file
from ..pigraph_addon.scene import values
from .outside import outside_folder

MOST_MISS, LEAST_RATIO = 0.001, 3.0  # m, and times as fast


def compared(path: Path) -> tuple[float, float, float]:
    """Our seconds of CPU, Blender's, and the metres between the two at the worst joint of any frame."""
    blender: Any = bpy
    blender.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    start = time.process_time()
    (track,) = read_track_file(path).tracks
    middle = time.process_time()
    blender.ops.import_anim.bvh(filepath=str(path), axis_forward="Y", axis_up="Z")
    end = time.process_time()
    bones, heads = blender.context.object.pose.bones, []
    for frame in range(len(track.times)):
        blender.context.scene.frame_set(frame + 1)
        heads.append(values(bones, "head", 3))
    misses = np.array(heads) - track.positions[:, [track.names.index(bone.name) for bone in bones]]
    metres, units = (np.linalg.norm(each.positions[0].std(axis=0)) for each in (*in_world([track]), track))
    return middle - start, end - middle, float(np.linalg.norm(misses, axis=2).max() * metres / units)


def main() -> None:
    paths = sorted((outside_folder("PIGRAPH_TEST_DATA") / "mocap").rglob("*.bvh"))
    compared(paths[0])  # so that neither is charged for loading its modules
    ours, theirs, misses = np.array([compared(path) for path in paths]).T
    ratio, ratios = theirs.sum() / ours.sum(), theirs / ours
    print(f"{len(paths)} files: {ours.sum():.2f} s of CPU, and Blender {theirs.sum():.2f} s")
    print(f"{ratio:.1f} times as fast; by file {ratios.min():.1f} to {ratios.max():.1f}")
    print(f"Joints agree within {1000 * misses.max():.3f} mm; the worst is in {paths[misses.argmax()].name}")
    sys.exit(int(misses.max() > MOST_MISS or ratio < LEAST_RATIO))


if __name__ == "__main__":
    main()
