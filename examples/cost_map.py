"""Maps how long two people take to each place round a wall, and races them to a goal.

blender --background --python-exit-code 1 --python examples/cost_map.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

bpy.ops.mesh.primitive_plane_add(size=12)
bpy.ops.mesh.primitive_cube_add(location=(0, -1.5, 1), scale=(1.5, 0.1, 1))

runner = {"name": "Runner", "start": (3.0, 2.0), "behaviour": "run"}
found = pigraph.cost_map(start=(0.0, 0.0), name="Walker", rival=runner, goal=(0.0, -3.0), reach=4.0, exemplars=12)
print(*found.report, sep="\n")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "costs.blend"))
