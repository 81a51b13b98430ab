"""Reads the action plot off a video of a hand at a table, and performs it.

blender --background --python-exit-code 1 --python examples/video.py -- VIDEO OUTPUT_FOLDER

PIGRAPH_VIDEO_PYTHON names the environment that watches video: see docs/video.md.
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

video, output = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

# Without `until`, all of it. With `corners` and `table`, or a `checkerboard`, positions are exact.
watched = pigraph.video(video, output, until=4)
print(*watched.report, sep="\n")

pigraph.tabletop(plot=watched.plots[0])
bpy.ops.wm.save_as_mainfile(filepath=str(output / "scene.blend"))
