"""Has someone walk to a couch, sit down and get up, and exports the motion.

blender --background --python-exit-code 1 --python examples/walking.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

acted = pigraph.animate("A girl walks to the couch, sits down, and gets up", start=(3.0, -3.0))
print(*acted.report, sep="\n")
for deed, frame in acted.deeds[0]:
    print(f"Frame {frame}: {deed}")

pigraph.export_bvh(output / "walk.bvh", acted.people[0])
bpy.ops.wm.save_as_mainfile(filepath=str(output / "walk.blend"))
