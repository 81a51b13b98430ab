"""Has someone who sits wave, and then point at a thing.

blender --background --python-exit-code 1 --python examples/gestures.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

(man,) = pigraph.snapshot("A man sits on a stool").people
bpy.ops.mesh.primitive_uv_sphere_add(location=(1.0, -2.0, 1.5), radius=0.1)
ball = bpy.context.object

wave = pigraph.gesture("wave", man, count=3, hand="left", frame=1)
point = pigraph.gesture("point", man, at=ball, frame=wave.frames.stop)
print(*wave.report, *point.report, sep="\n")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "gestures.blend"))
